"""Networks into model folders, and out again."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.numpy import save
from torch import Tensor, nn

from yakusu.engine import Engine
from yakusu.models import build
from yakusu.models.base import Network, Rows
from yakusu.models.stepper import TorchStepper
from yakusu.runtime.folder import ENCODER_GRAPH, STEP_GRAPH, WEIGHTS, ModelFolder, write_manifest
from yakusu.runtime.weights import SCALE, load_weights, quantise
from yakusu.search.types import Request, Strategy
from yakusu.text.vocabulary import EOS, Vocabularies


def load_network(folder: ModelFolder, dropout: float = 0.0) -> Network:
    network = build(folder.config, dropout)
    weights = load_weights(folder.path)
    network.load_state_dict({name: torch.from_numpy(array) for name, array in weights.items()})
    return network.eval()


def save_model(
    folder: Path,
    network: Network,
    vocabularies: Vocabularies,
    samples: Sequence[Request],
    about: dict[str, Any],
    *,
    int8: bool = True,
) -> None:
    """Write a new model folder. Translating the `samples` sets the scales of int8 activations."""
    from yakusu.models.graph import Graph, stored_tensors
    from yakusu.models.lowering import trace

    network = network.cpu().eval()
    folder.mkdir()
    vocabularies.write(folder)
    (folder / WEIGHTS).write_bytes(save(_arrays(network, int8)))
    # An imported model's activations have outliers, which no fixed scale would suit.
    ranges = {} if vocabularies.imported else _calibrate(network, vocabularies, samples)
    stored = stored_tensors(folder / WEIGHTS)
    for name, (method, inputs) in _methods(network).items():
        graph = trace(network, method, inputs, Graph(stored), ranges)
        (folder / name).write_bytes(graph.SerializeToString())
    write_manifest(folder, network.config, about)


def _arrays(network: Network, int8: bool) -> dict[str, np.ndarray]:
    arrays = {name: buffer.numpy() for name, buffer in network.named_buffers()}
    for name, weight in network.named_parameters():  # which names a tied weight once
        arrays[name] = weight.detach().numpy()
        if int8 and weight.ndim == 2:
            arrays[name], arrays[name + SCALE] = quantise(arrays[name])
    return arrays


def _calibrate(
    network: Network, vocabularies: Vocabularies, samples: Sequence[Request]
) -> dict[str, tuple[float, float]]:
    ranges: dict[str, tuple[float, float]] = {}

    def widen(name: str, _: nn.Module, inputs: tuple[Tensor]) -> None:
        low, high = ranges.get(name, (0.0, 0.0))
        ranges[name] = min(low, float(inputs[0].min())), max(high, float(inputs[0].max()))

    names: dict[Tensor, str] = {weight: name for name, weight in network.named_parameters()}
    hooks = [
        layer.register_forward_pre_hook(partial(widen, names[layer.weight]))
        for layer in network.modules()
        if isinstance(layer, nn.Linear)
    ]
    Engine(TorchStepper(network), vocabularies).search(samples, Strategy(width=1, margin=0))
    for hook in hooks:
        hook.remove()
    return ranges


@torch.no_grad()
def _methods(network: Network) -> dict[str, tuple[Callable[[], list[Tensor]], dict[str, Tensor]]]:
    """For each graph: the call to record, and its named example inputs."""
    source = torch.full((2, 3), EOS)
    memory, state = ([part.clone() for part in group] for group in network.encode(source))
    tokens, parents, places = (torch.arange(2) for _ in range(3))
    position, grid = torch.zeros(1, dtype=torch.long), torch.arange(2)[:, None]
    inputs = dict(tokens=tokens, position=position, parents=parents, grid=grid, places=places)  # noqa: C408
    inputs |= {f"memory{index}": part for index, part in enumerate(memory)}
    inputs |= {f"state{index}": part for index, part in enumerate(state)}
    advance = partial(network.advance, tokens, position, parents, Rows(grid, places), memory, state)
    return {
        ENCODER_GRAPH: (lambda: [*chain(*network.encode(source))], {"source": source}),
        STEP_GRAPH: (advance, inputs),
    }
