"""The one search loop. Greedy, beam, n-best, the article's search and exact search all run here.

The live hypotheses of every sentence in a batch are rows of the same arrays, in sentence order.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from yakusu.search.finished import DEAREST, Finished
from yakusu.search.pruning import Pruner
from yakusu.search.rules import Constraints, LoopGuard
from yakusu.search.types import (
    Alphabet,
    Floats,
    Hypothesis,
    Ints,
    Request,
    Result,
    Stepper,
    StepView,
    Strategy,
)

# A finished sentence has no costs still to come, so it counts as this many nats further ahead.
_FINISHED_LEAD = 1.0

Watcher = Callable[[StepView], None]
Candidates = tuple[Ints, Ints, Floats]  # for each: the row that it extends, its token, its cost


def search(
    stepper: Stepper,
    alphabet: Alphabet,
    requests: Sequence[Request],
    strategy: Strategy,
    watch: Watcher | None = None,
) -> list[Result]:
    state = _Search(stepper, alphabet, requests, strategy, watch)
    while len(state.sentences):
        state.step()
    return state.finished.results()


def _under_the_top(logp: Floats, count: int) -> Floats:
    """For each row, a value that its `count` greatest reach, and few others.

    The greatest of each of some interleaved groups is enough to find one, and far quicker to
    rank than the whole vocabulary.
    """
    groups = min(max(512, 4 * count), logp.shape[1])
    whole = logp[:, : logp.shape[1] // groups * groups]
    return np.partition(whole.reshape(len(logp), -1, groups).max(1), -count, 1)[:, -count]


class _Search:
    def __init__(
        self,
        stepper: Stepper,
        alphabet: Alphabet,
        requests: Sequence[Request],
        strategy: Strategy,
        watch: Watcher | None,
    ) -> None:
        count, longest = len(requests), max(request.max_length for request in requests)
        self.alphabet, self.requests = alphabet, requests
        self.strategy, self.watch = strategy, watch
        self.decoding = stepper.start([request.source for request in requests])
        self.constraints = Constraints(requests, alphabet)
        self.loops = LoopGuard(count, longest) if strategy.guided else None
        prunes = 0 < strategy.margin < math.inf
        self.pruner = Pruner(count, strategy.margin, strategy.width) if prunes else None
        self.finished = Finished(requests, strategy)
        self.alone = count == 1  # then NumPy's overhead is the cost, and scalars spare it
        self.places = np.full(count, strategy.width)  # left in each sentence's beam
        self.looks: list[tuple[Ints, Floats]] = []  # each step's parents and attention
        # For each row:
        self.sentences = self.parents = np.arange(count)
        self.tokens = np.full(count, alphabet.eos)
        self.costs: Floats = np.zeros(count)
        self.prefixes = np.zeros((count, 0), np.int64)

    def step(self) -> None:
        strategy = self.strategy
        logp = self.decoding.step(self.sentences, self.parents, self.tokens)  # [N, V]
        if strategy.keep_attention and (attention := self.decoding.attention()) is not None:
            self.looks.append((self.parents, attention))
        self.constraints.apply(logp, self.sentences, self.prefixes.shape[1])
        valid = logp.copy() if strategy.prove or self.watch else None
        if self.loops:
            self.loops.apply(logp, self.prefixes)
            self.constraints.steer(logp)
        if strategy.always_try_ending:
            ended = self._end_everywhere(logp)
            kept = self._choose(logp)
        else:
            ended, kept = self._end_chosen(*self._choose(logp))
        if self.pruner:
            kept = self._prune(self.pruner, kept)
        if valid is not None:
            self._account(valid, *kept[:2], ended)
        self._advance(*kept)

    def _choose(self, logp: Floats) -> Candidates:
        """The cheapest, as many for each sentence as its beam has places."""
        if self.strategy.width == 1 and not self.strategy.always_try_ending:
            rows, tokens = np.arange(len(logp)), logp.argmax(1)
            return rows, tokens, self.costs - logp[rows, tokens]
        cells = self._cheap_cells(logp)
        rows, tokens = np.divmod(cells, logp.shape[1])
        costs = self.costs[rows] - logp.take(cells)
        if len(cells) == 1:
            return rows, tokens, costs
        if self.alone:
            kept = costs.argsort(kind="stable")[: self.places[0]]
        else:
            sentences = self.sentences[rows]
            ranks = np.arange(len(rows)) - sentences.searchsorted(sentences)
            kept = np.lexsort((costs, sentences))[ranks < self.places[sentences]]
        return rows[kept], tokens[kept], costs[kept]

    def _cheap_cells(self, logp: Floats) -> Ints:
        """Flat indices of the candidates that are under their sentence's ceiling.

        Comparing with a threshold is several times faster than a top-k over the vocabulary, and
        leaves only a few candidates to sort.
        """
        strategy, top = self.strategy, logp.max(1, initial=-10 * DEAREST)
        cheapest = self.costs - top
        # Written from the row's top, so that rounding cannot shut the leader itself out.
        floors = top - (self._ceilings(cheapest) - cheapest)
        if strategy.token_floor > -math.inf:
            # The floor never takes a row's last choice while its sentence has no result.
            unlikely = np.minimum(strategy.token_floor, np.where(self._answered(), 0, top))
            floors = np.maximum(floors, unlikely)
        passing = logp >= floors.astype(logp.dtype)[:, None]
        if np.count_nonzero(passing) > max(64, 2 * strategy.width) * len(logp):
            # Too many to sort, and no row can fill more than the whole beam.
            floors = np.maximum(floors, _under_the_top(logp, strategy.width))
            passing = logp >= floors.astype(logp.dtype)[:, None]
        return passing.ravel().nonzero()[0]

    def _ceilings(self, cheapest: Floats) -> Floats | float:
        """The most that each row's candidates may cost."""
        margin, bounds = self.strategy.margin, self.finished.bounds
        # A finished sentence leads with what its score would cost at the next possible length.
        stretch = (self.prefixes.shape[1] + 2) ** self.strategy.length_penalty
        if self.alone:
            leader = min(
                *cheapest.tolist(), self.finished.best_scores[0] * stretch - _FINISHED_LEAD
            )
            return min(leader + margin, bounds[0])
        leaders = self.finished.best_scores * stretch - _FINISHED_LEAD
        np.minimum.at(leaders, self.sentences, cheapest)
        return np.minimum(leaders + margin, bounds)[self.sentences]

    def _prune(self, pruner: Pruner, candidates: Candidates) -> Candidates:
        rows, tokens, costs = candidates
        kept = pruner.keep(*(part.tolist() for part in (self.sentences[rows], *candidates)))
        if len(kept) == len(rows):
            return candidates
        indices = np.array(kept)
        return rows[indices], tokens[indices], costs[indices]

    def _end_chosen(self, rows: Ints, tokens: Ints, costs: Floats) -> tuple[Ints, Candidates]:
        """The rows that EOS won a place for, and the candidates that go on."""
        ending = tokens == self.alphabet.eos
        if not np.count_nonzero(ending):
            return rows[:0], (rows, tokens, costs)
        self._finish(rows[ending], costs[ending])
        going = ~ending & (costs <= self.finished.bounds[self.sentences[rows]])
        return rows[ending], (rows[going], tokens[going], costs[going])

    def _end_everywhere(self, logp: Floats) -> Ints:
        """Try EOS after every row, outside the beam. Returns the rows that it finished."""
        ending = logp[:, self.alphabet.eos].copy()
        logp[:, self.alphabet.eos] = -np.inf
        costs = self.costs - ending
        likely = ending >= self.strategy.token_floor
        if not likely.all():
            # Rather than return nothing, take an unlikely ending when no other can come.
            hopeful = self._answered() | np.isin(self.sentences, self.sentences[likely])
            likely |= ~hopeful & np.isneginf(logp.max(1))
        rows = np.flatnonzero(likely & (costs < self.finished.bounds[self.sentences]))
        rows = rows[costs[rows].argsort(kind="stable")]
        self._finish(rows, costs[rows])
        return rows

    def _answered(self) -> np.ndarray:
        return np.isfinite(self.finished.best_scores)[self.sentences]

    def _finish(self, rows: Ints, costs: Floats) -> None:
        ends = zip(rows.tolist(), self.sentences[rows].tolist(), costs.tolist(), strict=True)
        for row, sentence, cost in ends:
            score, takes_place = self.strategy.score(cost, self.prefixes.shape[1] + 1), True
            if self.finished.wants(sentence, score):
                takes_place = self.finished.add(sentence, self._hypothesis(row, score, cost))
            else:
                self.finished.cut(sentence, cost)
            if takes_place and not self.strategy.always_try_ending:
                self.places[sentence] -= 1

    def _hypothesis(self, row: int, score: float, cost: float) -> Hypothesis:
        tokens, truncated = tuple(self.prefixes[row].tolist()), row in self.constraints.cut_short
        attention = self._attention_of(row) if self.looks else None
        return Hypothesis(score, cost, tokens, self.alphabet.spell(tokens), truncated, attention)

    def _attention_of(self, row: int) -> Floats:
        length, path = len(self.requests[self.sentences[row]].source), []
        for parents, attention in reversed(self.looks):
            path.append(attention[row, :length])
            row = parents[row]
        return np.array(path[::-1])

    def _account(self, valid: Floats, rows: Ints, tokens: Ints, ended: Ints) -> None:
        """Every valid candidate that was neither kept nor finished is a cut."""
        if self.watch:
            kept = list(zip(rows.tolist(), tokens.tolist(), strict=True))
            self.watch(StepView(self.prefixes, self.costs[:, None] - valid, kept, ended.tolist()))
        valid[rows, tokens] = valid[ended, self.alphabet.eos] = -np.inf
        np.minimum.at(self.finished.cheapest_cut, self.sentences, self.costs - valid.max(1))

    def _advance(self, rows: Ints, tokens: Ints, costs: Floats) -> None:
        self.parents, self.tokens, self.costs = rows, tokens, costs
        self.sentences = self.sentences[rows]
        if len(rows):
            self.prefixes = np.concatenate((self.prefixes.take(rows, 0), tokens[:, None]), 1)
            self.constraints.advance(rows, tokens)
            if self.loops:
                self.loops.advance(rows, self.prefixes)
