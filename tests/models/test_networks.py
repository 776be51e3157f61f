"""Paths that must agree: full pass and cached steps, PyTorch and the exported graphs."""

import numpy as np
import pytest
import torch
from toy import toy_pairs

from yakusu.config import ModelConfig
from yakusu.models import build
from yakusu.models.base import padding_bias
from yakusu.models.stepper import TorchStepper
from yakusu.models.storage import load_network, save_model
from yakusu.models.transformer import Attention, fused_context, split_heads
from yakusu.runtime.folder import ModelFolder
from yakusu.runtime.onnx import OnnxStepper
from yakusu.search.types import Request
from yakusu.text.vocabulary import EOS, Vocabularies, Vocabulary

SOURCES = [[300, 301, 302, 303, 304, EOS], [305, EOS], [306, 307, 300, EOS], [301, 301, EOS]]
# (sentences, parents, tokens) for each step: rows fork, reorder and die, and so do sentences.
STEPS = [
    ([0, 1, 2, 3], [0, 1, 2, 3], [EOS] * 4),
    ([0, 0, 0, 1, 2, 2, 3], [0, 0, 0, 1, 2, 2, 3], [300, 301, 302, 303, 304, 305, 306]),
    ([0, 0, 2, 2, 2], [2, 0, 5, 5, 4], [307, 300, 301, 302, 303]),
    ([2, 2], [4, 2], [304, 305]),
]
SHAPES = [("transformer", 1), ("transformer", 4), ("lstm", 1), ("lstm-attention", 1)]


@pytest.fixture(scope="module")
def vocabularies():
    sides = zip(*toy_pairs(300), strict=True)
    return Vocabularies(*(Vocabulary.learn(s, 320, spaced=True, threads=1) for s in sides))


@pytest.fixture(scope="module", params=SHAPES, ids=str)
def network(request, vocabularies):
    architecture, cache_heads = request.param
    torch.manual_seed(0)
    config = ModelConfig(architecture, *map(len, vocabularies), 32, 48, 2, 2, 4, cache_heads)
    network = build(config).eval()
    # A new network's branches are all zero, which would hide any fault in them.
    with torch.no_grad():
        for weight in network.parameters():
            weight += torch.randn_like(weight) * 0.1
    return network


def walk(stepper):
    decoding = stepper.start(SOURCES)
    return [(decoding.step(*step), decoding.attention()) for step in STEPS]


def saved(network, vocabularies, folder, **options):
    samples = [Request(source, 12) for source in SOURCES]
    save_model(folder, network, vocabularies, samples, {}, **options)
    return folder


@torch.no_grad()
def test_cached_steps_in_a_padded_batch_agree_with_a_lone_full_pass(network):
    prefixes = [[]] * len(SOURCES)
    for (sentences, parents, tokens), (logp, _) in zip(
        STEPS, walk(TorchStepper(network)), strict=True
    ):
        prefixes = [[*prefixes[p], token] for p, token in zip(parents, tokens, strict=True)]
        for row, (sentence, prefix) in enumerate(zip(sentences, prefixes, strict=True)):
            hidden = network(torch.tensor([SOURCES[sentence]]), torch.tensor([prefix]))
            expected = network.output(hidden)[0, -1].log_softmax(0)
            np.testing.assert_allclose(logp[row], expected, atol=1e-4)


def test_attention_never_falls_on_padding(network):
    for (sentences, _, _), (_, attention) in zip(STEPS, walk(TorchStepper(network)), strict=True):
        assert (attention is None) == (network.config.architecture == "lstm")
        for sentence, weights in zip(
            sentences, [] if attention is None else attention, strict=False
        ):
            assert weights[: len(SOURCES[sentence])].sum() == pytest.approx(1, abs=1e-5)


def test_fp32_graphs_agree_with_pytorch(network, vocabularies, tmp_path):
    graphs = OnnxStepper(saved(network, vocabularies, tmp_path / "m", int8=False))
    for ours, theirs in zip(walk(graphs), walk(TorchStepper(network)), strict=True):
        np.testing.assert_allclose(ours[0], theirs[0], atol=1e-4)
        if theirs[1] is not None:
            np.testing.assert_allclose(ours[1], theirs[1], atol=1e-5)


def test_int8_graphs_and_their_dequantised_weights_stay_close(network, vocabularies, tmp_path):
    folder = saved(network, vocabularies, tmp_path / "m")
    expected = np.concatenate([logp for logp, _ in walk(TorchStepper(network))])
    for stepper in (OnnxStepper(folder), TorchStepper(load_network(ModelFolder.open(folder)))):
        found = np.concatenate([logp for logp, _ in walk(stepper)])
        assert np.abs(found - expected).mean() < 0.1 * expected.std()


def test_an_int8_encoder_hands_over_keys_and_values_that_use_their_range(
    network, vocabularies, tmp_path
):
    stepper = OnnxStepper(saved(network, vocabularies, tmp_path / "m"))
    memories = [stepper.encode(np.array([source]))[0][1:] for source in SOURCES]
    assert bool(memories[0]) == (network.config.architecture != "lstm")
    for parts in zip(*memories, strict=True):
        assert {part.dtype.name for part in parts} == {"int8"}
        assert max(np.abs(part.astype(int)).max() for part in parts) > 100


@pytest.mark.parametrize("key_heads", [1, 4])
def test_the_fused_attention_of_a_gpu_agrees_with_the_plain_one(key_heads):
    torch.manual_seed(0)
    layer, x = Attention(ModelConfig(width=32), key_heads, 0.0), torch.randn(2, 5, 32)
    bias = padding_bias(torch.tensor([[4, 4, 4, 4, 4], [4, 4, 0, 0, 0]]), x)
    fused = fused_context(split_heads(x, 4), *layer.remember(x), bias)
    torch.testing.assert_close(fused, layer.context(x, layer.remember(x), bias))
