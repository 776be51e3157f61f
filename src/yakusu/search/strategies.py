"""The searches that users choose among, as settings of the one loop."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real

from yakusu.config import MAX_TOKENS
from yakusu.errors import YakusuError
from yakusu.search.types import Request, Result, Strategy

MAX_BEAM = 4096
MAX_N_BEST = 100
DEFAULT_BEAMS = {"fast": 4, "article": 3, "exact": 1024}
DEFAULT_LENGTH_PENALTY = 1.0
DEFAULT_MARGIN = 2.0
_ARTICLE_STEPS = 30
_ARTICLE_FLOOR = math.log(1e-6)


@dataclass(frozen=True)
class Options:
    """How to search. None stands for the chosen search's own default."""

    search: str = "fast"
    beam: int | None = None
    n_best: int = 1
    length_penalty: float | None = None
    max_length: int | None = None
    margin: float | None = None

    def __post_init__(self) -> None:
        if self.search not in DEFAULT_BEAMS:
            raise YakusuError(f"search must be fast, article or exact, not {self.search!r}")
        _check("beam", self.beam, Integral, 1, MAX_BEAM)
        _check("n-best", self.n_best, Integral, 1, MAX_N_BEST)
        _check("max-length", self.max_length, Integral, 2, MAX_TOKENS)
        _check("length-penalty", self.length_penalty, Real, 0, 5)
        _check("margin", self.margin, Real, 0, math.inf)
        if self.search != "fast" and (self.length_penalty or self.margin is not None):
            raise YakusuError(f"the {self.search} search takes no length penalty and no margin")

    def strategy(self, *, prove: bool = False, keep_attention: bool = False) -> Strategy:
        width = self.beam or DEFAULT_BEAMS[self.search]
        plain = Strategy(width, n_best=self.n_best, prove=prove, keep_attention=keep_attention)
        if self.search == "article":
            return replace(plain, always_try_ending=True, token_floor=_ARTICLE_FLOOR)
        if self.search == "exact":
            return replace(plain, always_try_ending=True, prove=True)
        penalty = DEFAULT_LENGTH_PENALTY if self.length_penalty is None else self.length_penalty
        margin = DEFAULT_MARGIN if self.margin is None else self.margin
        if self.n_best > 1:
            # Runners-up are what a margin drops, and two of them may spell the same text.
            width, margin = max(width, self.n_best + 2), math.inf
        margin = 0.0 if width == 1 else margin
        return replace(plain, width=width, margin=margin, length_penalty=penalty, guided=True)

    def length_limit(self, source_length: int) -> int:
        usual = _ARTICLE_STEPS if self.search == "article" else 3 * source_length + 16
        return self.max_length or min(usual, MAX_TOKENS)


def _check(name: str, value: float | None, kind: type, low: float, high: float) -> None:
    if value is not None and not (isinstance(value, kind) and low <= value <= high):
        what = "a whole number" if kind is Integral else "a number"
        raise YakusuError(f"{name} must be {what} from {low} to {high}, not {value!r}")


def widen_until_proved(
    run: Callable[[Sequence[Request], Strategy], list[Result]],
    requests: Sequence[Request],
    strategy: Strategy,
) -> list[Result]:
    """Branch and bound: search again, ever wider, for whatever is not yet proved.

    Each round's best is the next round's bound, under which few hypotheses stay alive.
    """
    results = [Result([], False)] * len(requests)
    width = 0
    while width < strategy.width and (open_ := [i for i, r in enumerate(results) if not r[1]]):
        width = min(max(4 * width, 4, 4 * strategy.n_best), strategy.width)
        again = [requests[i]._replace(known=results[i].hypotheses) for i in open_]
        for index, result in zip(open_, run(again, replace(strategy, width=width)), strict=True):
            results[index] = result
    return results
