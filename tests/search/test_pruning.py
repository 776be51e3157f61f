import math

import numpy as np
import pytest
from fakes import alphabet, random_model, scripted_model

from yakusu.search.beam import search
from yakusu.search.pruning import margin_at
from yakusu.search.types import Request, Strategy


def live_rows(choices, margin, steps):
    """The prefixes that each step after the first expands, under a beam of four."""
    views = []
    request, strategy = Request([1], steps + 2), Strategy(4, margin)
    search(scripted_model(choices), alphabet(), [request], strategy, views.append)
    return [view.prefixes for view in views[1 : steps + 1]]


def parting(*costs):
    """A model whose first token has these costs, and is then repeated for certain."""

    def choices(prefix):
        if not prefix:
            return [0, *np.exp(np.negative(costs))]
        return [token == prefix[0] for token in range(len(costs) + 1)]

    return choices


def test_the_margin_narrows_down_the_beam():
    assert live_rows(parting(1.0, 2.4, 2.45, 2.6), 2.0, 1) == [[(1,), (2,), (3,)]]


def test_a_runner_up_that_does_not_gain_is_dropped():
    assert list(map(len, live_rows(parting(0.5, 1.6), 2.0, 5))) == [2, 2, 2, 1, 1]


def test_a_row_that_takes_the_lead_starts_afresh():
    def choices(prefix):
        chances = parting(0.5, 1.6)(prefix)
        return np.multiply(chances, math.exp(-2.2)) if prefix == (1, 1) else chances

    rows = live_rows(choices, 2.0, 6)
    assert list(map(len, rows)) == [2, 2, 2, 2, 2, 1]
    assert rows[-1] == [(2,) * 6]


def test_of_two_that_meet_at_a_token_the_cheaper_stays():
    def choices(prefix):
        return [0, 0, 0, 1] if prefix else [0, 0.45, 0.55, 0]

    assert live_rows(choices, 2.0, 2) == [[(2,), (1,)], [(2, 3)]]


def test_the_margin_is_whole_at_first_and_then_narrows():
    margins = [margin_at(step, 2.0) for step in range(100)]
    assert margins[:5] == [2.0] * 5
    assert margins == sorted(margins, reverse=True)
    assert 0 < margins[-1] < 1.5
    assert margin_at(99, math.inf) == math.inf


@pytest.mark.parametrize("width", [2, 5, 200])
def test_an_unpruned_beam_keeps_exactly_the_cheapest_of_a_large_vocabulary(width):
    views, strategy = [], Strategy(width, margin=math.inf)
    search(random_model(0, 1700), alphabet(), [Request([1], 5)], strategy, views.append)
    for view in views[:2]:
        kept = sorted(view.candidate_costs[cell] for cell in view.kept)
        assert kept == np.sort(view.candidate_costs[:, 1:], None)[: len(kept)].tolist()
        assert len(kept) + len(view.finished) == width
