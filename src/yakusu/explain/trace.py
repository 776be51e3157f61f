"""Recording what the real search does with a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from yakusu.engine import Engine, Outcome
from yakusu.search.beam import Watcher
from yakusu.search.strategies import Options
from yakusu.search.types import Floats, Request, Result, StepView, Strategy
from yakusu.text.sentence import Sentence
from yakusu.text.vocabulary import EOS

CUTS_A_STEP = 3

# A candidate is named by all its tokens, with EOS if it has ended.
Tokens = tuple[int, ...]


class Fate(StrEnum):
    KEPT = "kept"
    CUT = "cut"
    FINISHED = "finished"
    UNREACHED = "outside the beam"  # it follows a candidate that was cut


class Candidate(NamedTuple):
    cost: float
    fate: Fate


@dataclass
class Trace:
    """One run of the search loop: all that it kept and finished, and the best that it cut."""

    request: Request
    strategy: Strategy
    candidates: dict[Tokens, Candidate] = field(default_factory=dict)

    def watch(self, view: StepView) -> None:
        fates = dict.fromkeys(view.kept, Fate.KEPT)
        fates |= {(row, EOS): Fate.FINISHED for row in view.finished}
        others = view.candidate_costs.copy()
        for cell in fates:
            others[cell] = np.inf
        fates |= dict.fromkeys(_cheapest_cells(others, CUTS_A_STEP), Fate.CUT)
        for (row, token), fate in fates.items():
            cost = float(view.candidate_costs[row, token])
            self.candidates[*view.prefixes[row], token] = Candidate(cost, fate)


class Recording(NamedTuple):
    outcome: Outcome
    rounds: list[Trace]  # only an exact search has more than one
    greedy: Trace


def record(engine: Engine, sentence: Sentence, options: Options) -> Recording:
    watched = _WatchedEngine(engine)
    strategy = options.strategy(prove=True, keep_attention=True)
    (outcome,) = watched.translate([sentence], options, strategy)
    # A first try that lost a number read another source, and is no part of the result.
    (request,) = engine.requests([outcome.sentence], options)
    rounds = [trace for trace in watched.traces if trace.request.source == request.source]
    watched.search([request], Options(beam=1).strategy())
    return Recording(outcome, rounds, greedy=watched.traces[-1])


class _WatchedEngine(Engine):
    """Translates one sentence exactly as the engine does, with a trace of each search."""

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine.stepper, engine.vocabularies, lexicon=engine.lexicon)
        self.traces: list[Trace] = []

    def search(
        self, requests: Sequence[Request], strategy: Strategy, watch: Watcher | None = None
    ) -> list[Result]:
        (request,) = requests
        self.traces.append(Trace(request, strategy))
        return super().search(requests, strategy, self.traces[-1].watch)


def _cheapest_cells(costs: Floats, count: int) -> list[tuple[int, int]]:
    # They lie in at most `count` rows, which saves sorting a wide beam's whole table.
    rows = costs.min(1).argsort(kind="stable")[:count]
    places, tokens = np.divmod(costs[rows].argsort(None, "stable")[:count], costs.shape[1])
    cells = zip(rows[places].tolist(), tokens.tolist(), strict=True)
    return [cell for cell in cells if np.isfinite(costs[cell])]
