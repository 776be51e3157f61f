"""The one search loop. Greedy, beam, n-best, the article's search and exact search all run here.

NumPy finds the few candidates that matter among the vocabulary. The rest is plain Python, which
for so few is faster than NumPy's calls, and does not hand the GIL back and forth between threads.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from yakusu.search.candidates import Candidate, best_of_each_row, cheapest_first
from yakusu.search.finished import Finished
from yakusu.search.pruning import is_worth_a_row, margin_at
from yakusu.search.rules import Rules
from yakusu.search.types import (
    Alphabet,
    Floats,
    Hypothesis,
    Request,
    Result,
    Row,
    Stepper,
    StepView,
    Strategy,
)

# A finished sentence has no costs still to come, so it counts as this many nats further ahead.
_FINISHED_LEAD = 1.0

Watcher = Callable[[StepView], None]


def search(
    stepper: Stepper,
    alphabet: Alphabet,
    requests: Sequence[Request],
    strategy: Strategy,
    watch: Watcher | None = None,
) -> list[Result]:
    state = _Search(stepper, alphabet, requests, strategy, watch)
    while state.rows:
        state.step()
    return [finished.result() for finished in state.finished]


class _Search:
    def __init__(
        self,
        stepper: Stepper,
        alphabet: Alphabet,
        requests: Sequence[Request],
        strategy: Strategy,
        watch: Watcher | None,
    ) -> None:
        self.alphabet, self.requests = alphabet, requests
        self.strategy, self.watch = strategy, watch
        self.decoding = stepper.start([request.source for request in requests])
        self.rules = Rules(requests, alphabet)
        self.finished = [Finished(request, strategy) for request in requests]
        self.places = [strategy.width] * len(requests)  # left in each sentence's beam
        # The live hypotheses of every sentence, in sentence order and then cheapest first.
        self.rows = [Row(i, i, (), 0.0, tuple(r.required)) for i, r in enumerate(requests)]
        self.looks: list[tuple[list[int], Floats]] = []  # each step's parents and attention
        self.ended: list[int] = []  # the rows that this step has finished

    def step(self) -> None:
        strategy, rows = self.strategy, self.rows
        sentences, parents = [row.sentence for row in rows], [row.parent for row in rows]
        last = [r.tokens[-1] for r in rows] if rows[0].tokens else [self.alphabet.eos] * len(rows)
        logp = self.decoding.step(sentences, parents, last)  # [N, V]
        if strategy.keep_attention and (attention := self.decoding.attention()) is not None:
            self.looks.append((parents, attention))
        self.rules.constrain(logp, rows)
        valid = logp.copy() if strategy.prove or self.watch else None
        if strategy.guided:
            self.rules.guide(logp, rows)
        self.ended = []
        if strategy.always_try_ending:
            self._end_everywhere(logp)
        margin = margin_at(len(rows[0].tokens), strategy.margin)
        kept = self._fill_beams(self._candidates(logp, margin), margin)
        if valid is not None:
            self._account(valid, kept)
        self.rows = kept

    def _candidates(self, logp: Floats, margin: float) -> list[Candidate]:
        strategy, rows = self.strategy, self.rows
        if strategy.width == 1 and not strategy.always_try_ending:
            return best_of_each_row(logp, rows)
        top = logp.max(1, initial=-Finished.DEAREST)
        if margin < math.inf:
            floors = top - margin
        else:
            floors = np.array([row.cost - self.finished[row.sentence].bound for row in rows])
        if strategy.token_floor > -math.inf:
            # The floor never takes a row's last choice while its sentence has no result.
            unlikely = np.minimum(strategy.token_floor, np.where(self._answered(), 0, top))
            floors = np.maximum(floors, unlikely)
        return cheapest_first(logp, floors, rows, strategy.width)

    def _fill_beams(self, candidates: list[Candidate], margin: float) -> list[Row]:
        """Give each sentence's places to its cheapest candidates. Returns those that go on."""
        rows, strategy, eos = self.rows, self.strategy, self.alphabet.eos
        # A finished sentence leads with what its score would cost at the next possible length.
        stretch = (len(rows[0].tokens) + 2) ** strategy.length_penalty
        kept: list[Row] = []
        current = -1
        for sentence, cost, parent, token in candidates:
            if sentence != current:
                current, first = sentence, len(kept)
                finished, places = self.finished[sentence], self.places[sentence]
                ceiling = min(cost, finished.best_score * stretch - _FINISHED_LEAD) + margin
            if not places or cost > ceiling:
                continue
            places -= 1
            if token == eos:
                self.places[sentence] -= self._finish(parent, cost)
            elif cost <= finished.bound:
                behind = 0 if len(kept) == first else rows[parent].behind + 1
                prunes = behind and margin < math.inf
                if not prunes or is_worth_a_row(
                    token, cost, behind, kept[first:], margin, strategy.width
                ):
                    kept.append(self.rules.extend(rows[parent], parent, token, cost, behind))
        return kept

    def _end_everywhere(self, logp: Floats) -> None:
        """Try EOS after every row, outside the beam."""
        ending = logp[:, self.alphabet.eos].copy()
        logp[:, self.alphabet.eos] = -np.inf
        likely = ending >= self.strategy.token_floor
        if not likely.all():
            # Rather than return nothing, take an unlikely ending when no other can come.
            sentences = np.array([row.sentence for row in self.rows])
            hopeful = self._answered() | np.isin(sentences, sentences[likely])
            likely |= ~hopeful & np.isneginf(logp.max(1))
        endings = [
            (cost, index)
            for index, (row, value) in enumerate(zip(self.rows, ending.tolist(), strict=True))
            if (cost := row.cost - value) < self.finished[row.sentence].bound and likely[index]
        ]
        for cost, index in sorted(endings):
            self._finish(index, cost)

    def _answered(self) -> np.ndarray:
        return np.isfinite([self.finished[row.sentence].best_score for row in self.rows])

    def _finish(self, index: int, cost: float) -> bool:
        """End a row with EOS. Returns whether that takes a place, which a text does only once."""
        row = self.rows[index]
        finished = self.finished[row.sentence]
        score = self.strategy.score(cost, len(row.tokens) + 1)
        self.ended.append(index)
        if not finished.wants(score):
            finished.cut(cost)
            return True
        text, truncated = self.alphabet.spell(row.tokens), index in self.rules.cut_short
        attention = self._attention_of(index) if self.looks else None
        return finished.add(Hypothesis(score, cost, row.tokens, text, truncated, attention))

    def _attention_of(self, index: int) -> Floats:
        length, path = len(self.requests[self.rows[index].sentence].source), []
        for parents, attention in reversed(self.looks):
            path.append(attention[index, :length])
            index = parents[index]
        return np.array(path[::-1])

    def _account(self, valid: Floats, kept: list[Row]) -> None:
        """Every valid candidate that was neither kept nor finished is a cut."""
        rows, cells = self.rows, [(row.parent, row.tokens[-1]) for row in kept]
        if self.watch:
            costs = np.array([[row.cost] for row in rows]) - valid
            self.watch(StepView([row.tokens for row in rows], costs, cells, self.ended))
        for cell in cells + [(index, self.alphabet.eos) for index in self.ended]:
            valid[cell] = -np.inf
        for row, top in zip(rows, valid.max(1).tolist(), strict=True):
            self.finished[row.sentence].cut(row.cost - top)
