"""Marian's shape as settings of our Transformer, and its weights under our names."""

import re
from dataclasses import replace

import torch
from safetensors.torch import load_file
from torch import Tensor

from yakusu.config import ModelConfig
from yakusu.errors import YakusuError
from yakusu.models.marian.checkpoint import Checkpoint
from yakusu.models.marian.pieces import Rows
from yakusu.models.transformer import ACTIVATIONS, Transformer
from yakusu.text.vocabulary import PAD

_NEVER = -1e4  # the output bias of a row that we add, which keeps it out of the softmax
_RENAMED = {
    r"\.(\d)": r".layers.\1",
    r"\.attention\.norm": ".self_attn_layer_norm",
    r"\.cross_attention\.norm": ".encoder_attn_layer_norm",
    r"\.attention": ".self_attn",
    r"\.cross_attention": ".encoder_attn",
    r"feed_forward\.norm": "final_layer_norm",
    r"feed_forward\.inner": "fc1",
    r"feed_forward\.out": "fc2",
    r"\b(?:(q)uery|(k)ey|(v)alue|(out))\b": r"\1\2\3\4_proj",
}


def read_shape(checkpoint: Checkpoint) -> ModelConfig:
    config, name = checkpoint.config, checkpoint.name
    if (kind := config.get("model_type")) != "marian":
        raise YakusuError(f"{name} is not a Marian model: its model_type is {kind!r}")
    with checkpoint.reading("config.json"):
        for size in ("attention_heads", "ffn_dim"):
            if config[f"encoder_{size}"] != config[f"decoder_{size}"]:
                raise YakusuError(f"{name} is unsupported: its two stacks differ in {size}")
        # The defaults are those of transformers' MarianConfig.
        activation = config.get("activation_function", "gelu").replace("swish", "silu")
        if activation not in ACTIVATIONS:
            raise YakusuError(f"{name} is unsupported: its activation is {activation}")
        return ModelConfig(
            width=config["d_model"],
            inner_width=config["encoder_ffn_dim"],
            encoder_layers=config["encoder_layers"],
            decoder_layers=config["decoder_layers"],
            heads=config["encoder_attention_heads"],
            cache_heads=config["encoder_attention_heads"],
            post_norm=True,
            activation=activation,
            scaled_embeddings=bool(config.get("scale_embedding")),
            starts_with_pad=True,
        )


def read_network(checkpoint: Checkpoint, shape: ModelConfig, rows: Rows) -> Transformer:
    shape = replace(shape, source_vocabulary=len(rows.source), target_vocabulary=len(rows.target))
    with checkpoint.reading("model.safetensors", "pytorch_model.bin") as path:
        safe = path.suffix == ".safetensors"
        stored = load_file(path) if safe else torch.load(path, "cpu", weights_only=True)
        theirs = {name.removeprefix("model."): tensor for name, tensor in stored.items()}
        network = Transformer(shape)
        ours = {
            name: theirs[_their_name(name)]
            for name in network.state_dict()
            if name.startswith(("encoder.", "decoder."))
        }
        ours |= _embeddings(checkpoint, theirs, rows)
        network.load_state_dict(ours | {"positions": network.positions})
    return network


def _their_name(name: str) -> str:
    for ours, theirs in _RENAMED.items():
        name = re.sub(ours, theirs, name)
    return name


def _embeddings(checkpoint: Checkpoint, theirs: dict[str, Tensor], rows: Rows) -> dict[str, Tensor]:
    def table(*names: str) -> Tensor:
        """Safetensors keeps a tied weight under just one of its names."""
        return theirs[next((name for name in names if name in theirs), names[0])]

    tied = ("shared.weight", "lm_head.weight")
    source = table("encoder.embed_tokens.weight", *tied)
    target = table("decoder.embed_tokens.weight", *tied, "encoder.embed_tokens.weight")
    if not torch.equal(theirs.get("lm_head.weight", target), target):
        raise YakusuError(f"{checkpoint.name} is unsupported: its output layer is not tied")
    bias = theirs.get("final_logits_bias", torch.zeros(1, len(target)))[0]
    known = torch.tensor([row is not None for row in rows.target])
    order = [row or 0 for row in rows.target]
    order[PAD] = checkpoint.config["decoder_start_token_id"]
    return {
        "source_embedding.weight": source[rows.source],
        **dict.fromkeys(["target_embedding.weight", "output.weight"], target[order]),
        "output.bias": bias[order].float().where(known, _NEVER),
    }
