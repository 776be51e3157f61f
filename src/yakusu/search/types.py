"""What a search takes and gives. A cost is a negative natural log-probability."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.floating]


class Decoding(Protocol):
    """A model at work on one batch. All state lives here, so threads can share a stepper."""

    def step(self, sentences: list[int], parents: list[int], tokens: list[int]) -> Floats:
        """Log-probabilities [N, V], the caller's to overwrite, of what follows each of N rows.

        Row i belongs to `sentences[i]`, which never falls, and is row `parents[i]` of the last
        step followed by `tokens[i]`. At the first step, the rows are the sentences.
        """
        ...

    def attention(self) -> Floats | None:
        """Where the last step's rows looked in their sources [N, S], if the model attends."""
        ...


class Stepper(Protocol):
    def start(self, sources: Sequence[Sequence[int]]) -> Decoding: ...


class Alphabet(NamedTuple):
    """What the search must know of the target tokens."""

    eos: int  # which is also the decoder's first input
    reserved: Sequence[slice]  # written only when a request requires them
    blank: frozenset[int]  # spaces and such: a sentence of these alone is empty
    spell: Callable[[Sequence[int]], str]


@dataclass(slots=True)
class Row:
    """A hypothesis that is still being written."""

    sentence: int
    parent: int  # its row at the last step
    tokens: tuple[int, ...]
    cost: float
    owed: tuple[int, ...]  # the required tokens that it has yet to write
    empty: bool = True  # it shows nothing so far
    behind: int = 0  # the steps since it last led its sentence


class Hypothesis(NamedTuple):
    score: float  # the cost after the length penalty; lowest wins
    cost: float
    tokens: tuple[int, ...]  # without EOS
    text: str
    truncated: bool = False  # the length limit ended it, where the model would have gone on
    attention: Floats | None = None  # [tokens + 1, S]


class Request(NamedTuple):
    source: Sequence[int]
    max_length: int  # counting EOS
    required: Sequence[int] = ()  # reserved tokens to be written once each
    known: Sequence[Hypothesis] = ()  # results of an earlier search, to beat


class Result(NamedTuple):
    hypotheses: list[Hypothesis]  # best first, with distinct texts, and never none
    proved_best: bool


@dataclass(frozen=True)
class Strategy:
    width: int
    # Drop what is this much dearer than its sentence's leader or cheapest finished hypothesis.
    margin: float = math.inf
    length_penalty: float = 0.0
    n_best: int = 1
    # Try EOS after every hypothesis, outside the beam. Otherwise EOS competes for a place in
    # the beam, and a finished hypothesis keeps its place.
    always_try_ending: bool = False
    token_floor: float = -math.inf  # the lowest log-probability that a token may have
    guided: bool = False  # block loops, and steer stalled hypotheses to their required tokens
    prove: bool = False
    keep_attention: bool = False

    def score(self, cost: float, length: int) -> float:
        """What finished hypotheses are ranked by. `length` counts EOS."""
        return cost / length**self.length_penalty


class StepView(NamedTuple):
    """One step of a search, for drawing it."""

    prefixes: list[tuple[int, ...]]  # of the N rows
    candidate_costs: Floats  # [N, V]: of each prefix with each token; infinite where forbidden
    kept: list[tuple[int, int]]  # (row, token)
    finished: list[int]  # rows that ended here with EOS
