"""Marian checkpoints in Hugging Face's form, made with transformers. The benchmarks use it too."""

import io
import json
import random
import warnings

import torch
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer
from transformers import MarianConfig, MarianMTModel, MarianTokenizer


def write_tokenizer(folder, pairs, size, *, separate=False, total=0):
    """As OPUS-MT's: </s> first, <pad> last, and ids that are not the SentencePiece models'."""
    folder.mkdir(parents=True)
    sides = []
    for name, lines in zip(("source", "target"), zip(*pairs, strict=True), strict=True):
        proto = io.BytesIO()
        SentencePieceTrainer.train(
            sentence_iterator=iter(lines), model_writer=proto, vocab_size=size,
            hard_vocab_limit=False, minloglevel=2,
        )  # fmt: skip
        (folder / f"{name}.spm").write_bytes(proto.getvalue())
        model = SentencePieceProcessor(model_proto=proto.getvalue())
        sides.append([model.id_to_piece(index) for index in range(3, len(model))])
    files = {"vocab.json": sides[0] + sides[1] * (not separate)}
    files |= {"target_vocab.json": sides[1]} if separate else {}
    # transformers has one id for padding on both sides, so the two must be of a size.
    total = max(total, *(len(set(pieces)) + 3 for pieces in files.values()))
    for name, pieces in files.items():
        pieces = sorted(set(pieces))
        pieces += [f"▁spare{index}" for index in range(total - 3 - len(pieces))]
        random.Random(0).shuffle(pieces)
        ids = {piece: index for index, piece in enumerate(["</s>", "<unk>", *pieces, "<pad>"])}
        (folder / name).write_text(json.dumps(ids))
    settings = {"source_lang": "ja", "target_lang": "en", "separate_vocabs": separate}
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    (folder / "README.md").write_text("---\nlicense: apache-2.0\n---\n# A test model\n")
    return read_tokenizer(folder)


def read_tokenizer(folder):
    with warnings.catch_warnings(action="ignore"):  # it recommends a package that it never calls
        return MarianTokenizer.from_pretrained(folder)


def new_model(tokenizer, width, layers, heads, **changes):
    size = len(tokenizer.encoder)
    stack = {"layers": layers, "attention_heads": heads, "ffn_dim": 4 * width}
    settings = {f"{side}_{key}": stack[key] for side in ("encoder", "decoder") for key in stack}
    settings |= {"activation_function": "swish", "scale_embedding": True, "dropout": 0.0}
    config = MarianConfig(
        vocab_size=size, d_model=width, pad_token_id=size - 1, decoder_start_token_id=size - 1,
        share_encoder_decoder_embeddings=not tokenizer.separate_vocabs,
        max_position_embeddings=512, forced_eos_token_id=None, **settings | changes,
    )  # fmt: skip
    torch.manual_seed(0)
    return MarianMTModel(config).eval()


def train(model, tokenizer, batches, rate):
    optimiser = torch.optim.Adam(model.train().parameters(), rate, (0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rate, len(batches), anneal_strategy="linear", cycle_momentum=False
    )
    for batch in batches:
        sources, targets = map(list, zip(*batch, strict=True))
        inputs = tokenizer(sources, text_target=targets, padding=True, return_tensors="pt")
        inputs["labels"][inputs["labels"] == model.config.pad_token_id] = -100
        model(**inputs).loss.backward()
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    model.eval()


@torch.no_grad()
def generate(model, tokenizer, sources, **options):
    inputs = tokenizer(list(sources), padding=True, return_tensors="pt")
    options = {"num_beams": 1, "max_length": 60, **options}
    ids = model.generate(**inputs, suppress_tokens=[model.config.pad_token_id], **options)
    return tokenizer.batch_decode(ids, skip_special_tokens=True)
