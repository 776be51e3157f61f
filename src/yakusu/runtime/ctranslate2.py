"""A model folder's Transformer, in CTranslate2's format."""

from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import Activation, TransformerSpec
from ctranslate2.specs.attention_spec import MultiHeadAttentionSpec

from yakusu.errors import YakusuError
from yakusu.files import new_folder
from yakusu.runtime.folder import ModelFolder, read_lexicon, write_lexicon
from yakusu.runtime.weights import load_weights
from yakusu.text.vocabulary import EOS, PAD, UNKNOWN, Vocabularies

_ACTIVATIONS = {"relu": Activation.RELU, "silu": Activation.SWISH, "gelu": Activation.GELU}


def export_ctranslate2(folder: ModelFolder, out: Path) -> None:
    config, vocabularies = folder.config, folder.vocabularies()
    if config.architecture != "transformer":
        raise YakusuError(f"CTranslate2 runs Transformers, and this model is {config.architecture}")
    with new_folder(out) as draft:
        draft.mkdir()
        _specify(folder, vocabularies).save(str(draft))
        vocabularies.write(draft)
        write_lexicon(draft, read_lexicon(folder.path))


def _specify(folder: ModelFolder, vocabularies: Vocabularies) -> TransformerSpec:
    config = folder.config
    spec = TransformerSpec.from_config(
        (config.encoder_layers, config.decoder_layers),
        config.heads,
        pre_norm=not config.post_norm,
        activation=_ACTIVATIONS[config.activation],
    )
    spec.encoder.scale_embeddings = spec.decoder.scale_embeddings = config.scaled_embeddings
    for layer in spec.decoder.layer:
        # Asked of the whole decoder, this would apply to its cross-attention too.
        layer.self_attention = MultiHeadAttentionSpec(True, num_heads_kv=config.cache_heads)
    _Filler(load_weights(folder.path)).fill(spec)
    source, target = ([side.piece(i) for i in range(len(side))] for side in vocabularies)
    spec.register_source_vocabulary(source)
    spec.register_target_vocabulary(target)
    spec.config.unk_token = target[UNKNOWN]
    spec.config.bos_token = spec.config.eos_token = target[EOS]
    spec.config.decoder_start_token = target[PAD if config.starts_with_pad else EOS]
    spec.config.add_source_eos = True
    spec.config.layer_norm_epsilon = 1e-5
    spec.validate()
    spec.optimize(quantization="int8")
    return spec


class _Filler:
    def __init__(self, weights: dict[str, Any]) -> None:
        self._weights = weights

    def fill(self, spec: TransformerSpec) -> None:
        spec.encoder.embeddings[0].weight = self._weights["source_embedding.weight"]
        spec.decoder.embeddings.weight = self._weights["target_embedding.weight"]
        self._linear(spec.decoder.projection, "output")
        for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
            stack.position_encodings.encodings = self._weights["positions"]
            if stack.pre_norm:
                self._norm(stack.layer_norm, f"{side}_norm")
            for index, layer in enumerate(stack.layer):
                name = f"{side}.{index}"
                self._attention(layer.self_attention, f"{name}.attention", "query key value")
                self._norm(layer.ffn.layer_norm, f"{name}.feed_forward.norm")
                self._linear(layer.ffn.linear_0, f"{name}.feed_forward.inner")
                self._linear(layer.ffn.linear_1, f"{name}.feed_forward.out")
                if side == "decoder":
                    self._attention(
                        layer.attention, f"{name}.cross_attention", "query", "key value"
                    )

    def _attention(self, spec: Any, name: str, *fused: str) -> None:
        self._norm(spec.layer_norm, f"{name}.norm")
        for linear, parts in zip(spec.linear, (*fused, "out"), strict=True):
            self._linear(linear, *(f"{name}.{part}" for part in parts.split()))

    def _linear(self, spec: Any, *names: str) -> None:
        spec.weight = np.concatenate([self._weights[f"{name}.weight"] for name in names])
        spec.bias = np.concatenate([self._weights[f"{name}.bias"] for name in names])

    def _norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
