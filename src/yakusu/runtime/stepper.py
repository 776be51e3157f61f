"""The adapter between the search and a network, whichever library runs it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from yakusu.search.types import Floats, Ints
from yakusu.text.vocabulary import PAD

# Arrays of the library that runs the network. They can be indexed by NumPy arrays.
Tensors = list[Any]

MEMORY = "memory"  # the graphs number the parts of the memory after this name

# Dropping finished sentences copies the memory of the rest, so it waits for a share of them.
_LIVE_SHARE = 0.75


class NetworkStepper:
    """Subclasses run `Network.encode` and `Network.advance`."""

    def encode(self, source: Ints) -> tuple[Tensors, Tensors]:
        raise NotImplementedError

    def advance(self, indices: Sequence[Ints], memory: Tensors, state: Tensors) -> Tensors:
        """`indices` are the tokens, position, parents, grid and places."""
        raise NotImplementedError

    def to_numpy(self, tensor: Any) -> Floats:
        return tensor

    def start(self, sources: Sequence[Sequence[int]]) -> "NetworkDecoding":
        longest = max(map(len, sources))
        padded = np.array([[*source, *[PAD] * (longest - len(source))] for source in sources])
        return NetworkDecoding(self, *self.encode(padded), len(sources))


class NetworkDecoding:
    def __init__(
        self, stepper: NetworkStepper, memory: Tensors, state: Tensors, count: int
    ) -> None:
        self._stepper, self._memory, self._state = stepper, memory, state
        self._held = {
            index: index for index in range(count)
        }  # where each sentence is in the memory
        self._position = 0
        self._attention: Tensors = []

    def step(self, sentences: list[int], parents: list[int], tokens: list[int]) -> Floats:
        grid, self._places = self._lay_out(sentences)
        indices = list(map(np.asarray, (tokens, [self._position], parents, grid, self._places)))
        logp, *rest = self._stepper.advance(indices, self._memory, self._state)
        self._state, self._attention = rest[: len(self._state)], rest[len(self._state) :]
        self._position += 1
        return self._stepper.to_numpy(logp)

    def attention(self) -> Floats | None:
        if not self._attention:
            return None
        weights = self._stepper.to_numpy(self._attention[0]).mean(1)  # [B, W, S]
        return weights.reshape(-1, weights.shape[2])[self._places]

    def _lay_out(self, sentences: list[int]) -> tuple[Ints, list[int]]:
        """The `grid` and `places` of `models.base.Rows`."""
        if len(self._held) == 1:
            rows = list(range(len(sentences)))
            return np.array([rows]), rows
        counts = Counter(sentences)
        if len(counts) <= _LIVE_SHARE * len(self._held):
            kept = np.array([self._held[sentence] for sentence in counts])
            self._memory = [part[kept] for part in self._memory]
            self._held = {sentence: index for index, sentence in enumerate(counts)}
        held, width = self._held, max(counts.values())
        places = [
            held[own] * width + rank for own, count in counts.items() for rank in range(count)
        ]
        grid = np.zeros(len(held) * width, np.int64)
        grid[places] = np.arange(len(places))
        return grid.reshape(-1, width), places
