"""A sentence's finished hypotheses, the bound that they set, and the proof."""

import bisect
import math
from operator import attrgetter

from yakusu.search.types import Hypothesis, Request, Result, Strategy

_SCORE = attrgetter("score")


class Finished:
    DEAREST = 1e30  # finite, so that a struck-out token never passes under a bound

    def __init__(self, request: Request, strategy: Strategy) -> None:
        self._request, self._strategy = request, strategy
        self._ranked: list[Hypothesis] = []
        self._cheapest_cut = self.best_score = math.inf
        self.bound = self.DEAREST  # nothing dearer can enter the n best
        for hypothesis in request.known:
            self.add(hypothesis)

    def wants(self, score: float) -> bool:
        count = self._strategy.n_best
        return len(self._ranked) < count or score < self._ranked[count - 1].score

    def add(self, hypothesis: Hypothesis) -> bool:
        """Returns whether its text is new. Of two that spell the same, the better stays."""
        strategy, ranked = self._strategy, self._ranked
        twins = [index for index, other in enumerate(ranked) if other.text == hypothesis.text]
        if twins:
            hypothesis, loser = sorted((ranked.pop(twins[0]), hypothesis), key=_SCORE)
            if loser.tokens != hypothesis.tokens:
                self.cut(loser.cost)
        bisect.insort(ranked, hypothesis, key=_SCORE)
        self.best_score = ranked[0].score
        if len(ranked) >= strategy.n_best:
            # Costs only rise, but a longer sentence divides its cost by more.
            stretch = self._request.max_length**strategy.length_penalty
            self.bound = ranked[strategy.n_best - 1].score * stretch
        return not twins

    def cut(self, cost: float) -> None:
        self._cheapest_cut = min(self._cheapest_cut, cost)

    def result(self) -> Result:
        ranked = self._ranked
        # Nothing that was cut could have ended up cheaper than it already was.
        proved = self._strategy.prove and ranked[0].cost <= min(
            self._cheapest_cut, *(found.cost for found in ranked)
        )
        return Result(ranked[: self._strategy.n_best], proved)
