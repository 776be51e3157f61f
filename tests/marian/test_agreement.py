"""An imported model against transformers' own."""

import numpy as np
import pytest
import torch
from marian_checkpoints import generate, new_model, read_tokenizer, write_tokenizer
from sacrebleu import corpus_bleu
from transformers import MarianMTModel

from yakusu import Translator
from yakusu.models.marian import import_model
from yakusu.models.storage import load_network
from yakusu.runtime.folder import ModelFolder
from yakusu.search.types import Request, Strategy
from yakusu.text.vocabulary import EOS, UNKNOWN

VARIANTS = {
    "shared": {},
    "separate": {"separate": True},
    "pickled": {"pickled": True},
    "the library's defaults": {"activation_function": "gelu", "scale_embedding": False},
    "relu": {"activation_function": "relu", "decoder_layers": 1},
}


def random_checkpoint(folder, pairs, separate=False, pickled=False, **changes):
    tokenizer = write_tokenizer(folder, pairs, 150, separate=separate)
    model = new_model(tokenizer, width=32, layers=2, heads=4, **changes)
    with torch.no_grad():
        for weight in (*model.parameters(), model.final_logits_bias):
            if weight.requires_grad or weight is model.final_logits_bias:
                weight += torch.randn_like(weight) * 0.2
    model.save_pretrained(folder)
    if pickled:
        (folder / "model.safetensors").unlink()
        torch.save(model.state_dict(), folder / "pytorch_model.bin")
    return model, tokenizer


@pytest.mark.parametrize("variant", VARIANTS)
@torch.no_grad()
def test_in_fp32_logits_match_and_greedy_tokens_are_identical(unseen_pairs, tmp_path, variant):
    model, tokenizer = random_checkpoint(tmp_path / "hf", unseen_pairs, **VARIANTS[variant])
    import_model(str(tmp_path / "hf"), tmp_path / "m", int8=False)
    network, engine = (
        load_network(ModelFolder.open(tmp_path / "m")),
        Translator(tmp_path / "m").engine,
    )
    source, target = engine.vocabularies
    pieces = [tokenizer.decoder[index] for index in range(len(tokenizer.decoder))]
    our_ids = np.array([target.token(piece) for piece in pieces])
    never = [model.config.pad_token_id, pieces.index("<unk>")]
    for text in [ja for ja, _ in unseen_pairs[:4]] + ["鱻と ｶﾞ 😀"]:
        inputs = tokenizer([text], return_tensors="pt")
        assert (UNKNOWN in source.encode(text)) == ("鱻" in text)
        theirs = model.generate(
            **inputs, max_new_tokens=12, min_new_tokens=1, num_beams=1, suppress_tokens=never
        )
        written = our_ids[theirs[0, 1:]].tolist()
        expected = model(**inputs, decoder_input_ids=theirs[:, :-1]).logits[0]
        previous = [EOS, *written[:-1]]
        hidden = network(torch.tensor([source.encode(text)]), torch.tensor([previous]))
        np.testing.assert_allclose(network.output(hidden)[0][:, our_ids], expected, atol=1e-4)
        decoding = engine.stepper.start([source.encode(text)])
        steps = np.concatenate([decoding.step([0], [0], [t]) for t in previous])
        np.testing.assert_allclose(steps[:, our_ids], expected.log_softmax(1), atol=1e-4)
        (result,) = engine.search([Request(source.encode(text), 20)], Strategy(width=1))
        assert [*result.hypotheses[0].tokens, EOS][: len(written)] == written


def test_a_trained_model_gives_the_same_text_and_loses_little_in_int8(
    checkpoint, imported, unseen_pairs, tmp_path
):
    sources, references = zip(*unseen_pairs, strict=True)
    model = MarianMTModel.from_pretrained(checkpoint)
    theirs = generate(model, read_tokenizer(checkpoint), sources)
    import_model(str(checkpoint), tmp_path / "fp32", int8=False)
    whole, small = (Translator(m, beam=1).translate(sources) for m in (tmp_path / "fp32", imported))
    right = [index for index, text in enumerate(theirs) if text == references[index]]
    assert len(right) > 0.95 * len(sources)
    assert [whole[index] for index in right] == [theirs[index] for index in right]
    bleu = [corpus_bleu(outputs, [references]).score for outputs in (whole, small)]
    assert bleu[1] > bleu[0] - 0.3


def test_int8_does_not_depend_on_the_batch(imported, unseen_pairs):
    translator, sources = Translator(imported), [ja for ja, _ in unseen_pairs[:30]]
    alone = [translator.details(source).logprob for source in sources]
    assert [r.logprob for r in translator.details(sources)] == pytest.approx(alone, abs=0.02)
