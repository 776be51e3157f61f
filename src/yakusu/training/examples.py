"""Tokenised pairs, and the order in which training meets them."""

import itertools
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.numpy import load_file, save
from torch import Tensor

from yakusu.text.vocabulary import EOS, PAD

Indices = NDArray[np.int64]


class Batch(NamedTuple):
    source: Tensor  # [B, S]
    target: Tensor  # [B, T], ending in EOS

    @property
    def previous(self) -> Tensor:
        """What the decoder reads: EOS, then the target one step late."""
        return torch.nn.functional.pad(self.target[:, :-1], (1, 0), value=EOS)

    @property
    def tokens(self) -> int:
        return int((self.target != PAD).sum())

    def to(self, device: torch.device) -> "Batch":
        # From pinned memory the copy does not wait for the card to finish the last batch.
        parts = [part.pin_memory() for part in self] if device.type == "cuda" else self
        return Batch(*(part.to(device, non_blocking=True) for part in parts))


@dataclass
class Examples:
    """Flat arrays, which take a tenth of the memory of lists of lists."""

    tokens: NDArray[np.int32]  # source 0, target 0, source 1, ...
    lengths: NDArray[np.int32]  # [examples, 2]
    corpus: NDArray[np.int32]  # [examples]: which corpus each came from

    def __post_init__(self) -> None:
        self._starts = (self.lengths.cumsum() - self.lengths.ravel()).reshape(-1, 2)

    @classmethod
    def collect(cls, parts: Iterable[tuple[int, Sequence[int], Sequence[int]]]) -> Self:
        """From stretches of a corpus: its number, their tokens and their lengths, both flat."""
        tokens, lengths, corpora = array("i"), array("i"), array("i")
        for corpus, more_tokens, more_lengths in parts:
            tokens.extend(more_tokens)
            lengths.extend(more_lengths)
            corpora.extend(itertools.repeat(corpus, len(more_lengths) // 2))
        return cls(np.asarray(tokens), np.asarray(lengths).reshape(-1, 2), np.asarray(corpora))

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**load_file(path))

    def save(self, path: Path) -> None:
        path.write_bytes(save({field.name: getattr(self, field.name) for field in fields(self)}))

    def __len__(self) -> int:
        return len(self.corpus)

    def batch(self, indices: Indices) -> Batch:
        sides = []
        for side in (0, 1):
            lengths = self.lengths[indices, side, None]
            offsets = np.arange(lengths.max())
            tokens = self.tokens.take(self._starts[indices, side, None] + offsets, mode="clip")
            sides.append(torch.from_numpy(np.where(offsets < lengths, tokens, PAD)).long())
        return Batch(*sides)

    def target_counts(self, weights: Sequence[float], vocabulary: int) -> Tensor:
        """About how often training meets each target token, from a sample."""
        indices = np.arange(0, len(self), len(self) // 50_000 + 1)
        target = self.batch(indices).target
        shares = torch.tensor(weights)[self.corpus[indices], None] * (target != PAD)
        return torch.bincount(target.ravel(), shares.ravel(), vocabulary)

    def group(self, indices: Indices, tokens: int) -> list[Indices]:
        """Batches of like lengths, with about `tokens` on the longer side, padding included."""
        source, target = self.lengths[indices].T
        longer = np.maximum(source, target)
        order = np.lexsort((source - target, longer))
        batch_of = longer[order].cumsum() // tokens
        return np.split(indices[order], np.flatnonzero(np.diff(batch_of)) + 1)

    def stream(self, weights: Sequence[float], tokens: int, seed: int) -> Iterator[Indices]:
        """Batches without end. Each round meets a corpus's examples `weight` times on average."""
        shuffle = np.random.default_rng(seed).permutation
        members = [shuffle(np.flatnonzero(self.corpus == c)) for c in range(len(weights))]
        for round_ in itertools.count():
            # A round carries on where the last one stopped, so a light corpus does not repeat.
            drawn = [
                own.take(np.arange(round_ * share, (round_ + 1) * share), mode="wrap")
                for own, weight in zip(members, weights, strict=True)
                if (share := int(np.ceil(len(own) * weight)))
            ]
            batches = self.group(shuffle(np.concatenate(drawn)), tokens)
            yield from (batches[index] for index in shuffle(len(batches)))
