"""Searching with a PyTorch network, for validation and for the GPU."""

from collections.abc import Sequence

import torch
from torch import Tensor

from yakusu.engine import Engine
from yakusu.models.base import Network, Rows
from yakusu.runtime.stepper import NetworkStepper, Tensors
from yakusu.search.types import Floats, Ints
from yakusu.text.lexicon import Lexicon
from yakusu.text.vocabulary import Vocabularies


class TorchStepper(NetworkStepper):
    def __init__(self, network: Network) -> None:
        self._network = network
        self._device = network.output.weight.device

    @torch.no_grad()
    def encode(self, source: Ints) -> tuple[Tensors, Tensors]:
        return self._network.encode(self._tensor(source))

    @torch.no_grad()
    def advance(self, indices: Sequence[Ints], memory: Tensors, state: Tensors) -> Tensors:
        tokens, position, parents, grid, places = map(self._tensor, indices)
        return self._network.advance(tokens, position, parents, Rows(grid, places), memory, state)

    def to_numpy(self, tensor: Tensor) -> Floats:
        return tensor.float().cpu().numpy()

    def _tensor(self, indices: Ints) -> Tensor:
        return torch.from_numpy(indices).to(self._device)


def torch_engine(
    network: Network, vocabularies: Vocabularies, lexicon: Lexicon | None, threads: int = 1
) -> Engine:
    """One thread suits it, since PyTorch spreads each step over the cores or the GPU."""
    on_gpu = network.output.weight.is_cuda
    return Engine(TorchStepper(network), vocabularies, threads, lexicon, on_gpu)
