import math

import numpy as np
import pytest
from fakes import alphabet, random_model

from yakusu.search.beam import search
from yakusu.search.pruning import Pruner
from yakusu.search.types import Request, Strategy


def test_the_margin_narrows_down_the_beam_and_each_sentence_has_its_own_leader():
    pruner = Pruner(rows=2, margin=2.0, width=4)
    costs = [1.0, 2.4, 2.5, 2.6, 9.0, 10.9]
    assert pruner.keep([0, 0, 0, 0, 1, 1], [0, 0, 0, 0, 1, 1], range(6), costs) == [0, 1, 2, 4, 5]


def test_of_two_that_meet_at_a_token_the_cheaper_stays():
    assert Pruner(3, 2.0, 4).keep([0, 0, 1], [0, 1, 2], [7, 7, 7], [1.0, 1.1, 5.0]) == [0, 2]


def test_a_runner_up_that_does_not_gain_is_dropped_and_one_that_leads_starts_afresh():
    def steps_survived(pruner):
        return next(n for n in range(9) if pruner.keep([0, 0], [0, 1], [1, 2], [0.0, 1.1]) == [0])

    assert steps_survived(Pruner(2, 2.0, 4)) == 3
    pruner = Pruner(2, 2.0, 4)
    for parents in ([0, 1], [0, 1], [1, 0]):
        assert pruner.keep([0, 0], parents, [1, 2], [0.0, 1.1]) == [0, 1]
    assert steps_survived(pruner) == 2


@pytest.mark.parametrize("width", [2, 5, 200])
def test_an_unpruned_beam_keeps_exactly_the_cheapest_of_a_large_vocabulary(width):
    views, strategy = [], Strategy(width, margin=math.inf)
    search(random_model(0, 1700), alphabet(), [Request([1], 5)], strategy, views.append)
    for view in views[:2]:
        kept = sorted(view.candidate_costs[cell] for cell in view.kept)
        assert kept == np.sort(view.candidate_costs[:, 1:], None)[: len(kept)].tolist()
        assert len(kept) + len(view.finished) == width
