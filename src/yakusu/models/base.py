"""What every network offers to training, search and export."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from yakusu.config import ModelConfig
from yakusu.models.dropout import Dropout
from yakusu.text.vocabulary import PAD

Tensors = list[Tensor]


class Rows(NamedTuple):
    """How N live hypotheses map onto a grid of B sentences by W places.

    Attending through the grid lets a sentence's hypotheses share one copy of its keys.
    """

    grid: Tensor  # [B, W]: the row in each place; an empty place holds any row
    places: Tensor  # [N]: each row's place in the flattened grid

    def spread(self, x: Tensor) -> Tensor:
        return x[self.grid]  # [N, D] -> [B, W, D]

    def collect(self, x: Tensor) -> Tensor:
        return x.flatten(0, 1)[self.places]  # [B, W, D] -> [N, D]


class Step(NamedTuple):
    hidden: Tensor  # [N, D], ready for the output layer
    state: Tensors  # each [N, ...]
    attention: Tensor | None  # [B, heads, W, S]


class Network(nn.Module):
    """An encoder-decoder whose output layer is its target embedding.

    `encode` and `step` are traced into ONNX graphs, so they keep to the operations that
    `models.lowering` knows, and never read a size that varies.
    """

    def __init__(self, config: ModelConfig, dropout: float = 0.0) -> None:
        super().__init__()
        self.config = config
        self.source_embedding = nn.Embedding(config.source_vocabulary, config.width)
        self.target_embedding = nn.Embedding(config.target_vocabulary, config.width)
        self.output = nn.Linear(config.width, config.target_vocabulary)
        self.output.weight = self.target_embedding.weight
        self.dropout = Dropout(dropout)
        for embedding in (self.source_embedding, self.target_embedding):
            nn.init.normal_(embedding.weight, std=0.5 * config.width**-0.5)
        nn.init.zeros_(self.output.bias)

    @torch.no_grad()
    def expect(self, counts: Tensor) -> None:
        """Start the output at the tokens' frequencies, which would take many steps to learn."""
        logs = (counts + 0.5).log()
        self.output.bias.copy_(logs - logs.mean())

    def forward(self, source: Tensor, previous: Tensor) -> Tensor:
        """Teacher forcing: source [B, S] and the shifted target [B, T] -> hidden [B, T, D]."""
        raise NotImplementedError

    def encode(self, source: Tensor) -> tuple[Tensors, Tensors]:
        """Source [B, S] -> memory and the decoder's first state, each tensor [B, ...]."""
        raise NotImplementedError

    def step(
        self, tokens: Tensor, position: Tensor, rows: Rows, memory: Tensors, state: Tensors
    ) -> Step:
        """Feed each row its last token [N], at `position` [1]."""
        raise NotImplementedError

    def advance(
        self,
        tokens: Tensor,
        position: Tensor,
        parents: Tensor,
        rows: Rows,
        memory: Tensors,
        state: Tensors,
    ) -> Tensors:
        """One step of a search: log-probabilities [N, V], the new state, and any attention."""
        step = self.step(tokens, position, rows, memory, [part[parents] for part in state])
        attention = [] if step.attention is None else [step.attention]
        return [self.output(step.hidden).log_softmax(-1), *step.state, *attention]


def padding_bias(source: Tensor, like: Tensor) -> Tensor:
    """[B, S] -> [B, 1, 1, S], to add to attention scores so that padding gets no weight."""
    return ((source == PAD).to(like) * -1e9).unsqueeze(1).unsqueeze(1)


def attend(
    queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None, scale: float
) -> tuple[Tensor, Tensor]:
    """Queries [B, H, T, E], keys [B, H, E, S], values [B, H, S, E] -> context and weights."""
    scores = queries @ keys * scale
    weights = torch.softmax(scores if bias is None else scores + bias, -1)
    return weights @ values, weights
