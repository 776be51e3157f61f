"""Networks into model folders, and out again."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.numpy import save
from torch import Tensor

from yakusu.models import build
from yakusu.models.base import Network, Rows, Tensors
from yakusu.models.calibration import Ranges, calibrate
from yakusu.runtime.folder import (
    ENCODER_GRAPH,
    STEP_GRAPH,
    WEIGHTS,
    ModelFolder,
    write_lexicon,
    write_manifest,
)
from yakusu.runtime.stepper import MEMORY
from yakusu.runtime.weights import SCALE, load_weights, quantise
from yakusu.search.types import Request
from yakusu.text.lexicon import Lexicon
from yakusu.text.vocabulary import EOS, Vocabularies

Named = dict[str, Tensor]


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
    lexicon: Lexicon | None = None,
) -> None:
    """Write a new model folder. Translating the `samples` sets the scales of int8 activations."""
    from yakusu.models.graph import Graph, stored_tensors
    from yakusu.models.lowering import trace

    network = network.cpu().eval()
    folder.mkdir()
    vocabularies.write(folder)
    write_lexicon(folder, lexicon)
    (folder / WEIGHTS).write_bytes(save(_arrays(network, int8)))
    # An imported model's activations have outliers, which no fixed scale would suit.
    fixed = int8 and not vocabularies.imported
    ranges = calibrate(network, vocabularies, samples) if fixed else Ranges()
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


@torch.no_grad()
def _methods(network: Network) -> dict[str, tuple[Callable[[], Named], Named]]:
    """For each graph: the call to record, and its example inputs."""
    source = torch.full((2, 3), EOS)
    memory, state = ([part.clone() for part in group] for group in network.encode(source))
    tokens, parents, places = (torch.arange(2) for _ in range(3))
    position, grid = torch.zeros(1, dtype=torch.long), torch.arange(2)[:, None]
    indices = dict(tokens=tokens, position=position, parents=parents, grid=grid, places=places)  # noqa: C408

    def carried(memory: Tensors, state: Tensors) -> Named:
        return _numbered(MEMORY, memory) | _numbered("state", state)

    def advance() -> Named:
        rows = Rows(grid, places)
        return _numbered("result", network.advance(tokens, position, parents, rows, memory, state))

    return {
        ENCODER_GRAPH: (lambda: carried(*network.encode(source)), {"source": source}),
        STEP_GRAPH: (advance, indices | carried(memory, state)),
    }


def _numbered(name: str, tensors: Tensors) -> Named:
    return {f"{name}{index}": tensor for index, tensor in enumerate(tensors)}
