import pytest
from fakes import alphabet, random_model, scripted_model

from yakusu.errors import YakusuError
from yakusu.search.beam import search
from yakusu.search.strategies import Options
from yakusu.search.types import Request

EVERY_SEARCH = [Options(), Options(beam=1), Options(n_best=3), Options("article"), Options("exact")]


def best(model, options, request, letters=None):
    (result,) = search(model, letters or alphabet(), [request], options.strategy())
    return result.hypotheses[0]


@pytest.mark.parametrize("options", EVERY_SEARCH)
def test_a_model_that_prefers_silence_still_says_something_visible(options):
    model = scripted_model(lambda prefix: [0.9, 0.09, 0.01])
    assert 2 in best(model, options, Request([1], 6), alphabet(blank=[1])).tokens


@pytest.mark.parametrize("options", EVERY_SEARCH)
def test_a_model_that_never_ends_is_cut_off_and_says_so(options):
    def counting(prefix):
        return [1e-12 if token != len(prefix) + 1 else 1.0 for token in range(9)]

    found = best(scripted_model(counting), options, Request([1], 5))
    assert found.tokens
    assert found.truncated == (len(found.tokens) == 4)
    assert options.search != "article" or found.tokens == (1, 2, 3, 4)


@pytest.mark.parametrize("options", EVERY_SEARCH)
def test_ending_just_at_the_limit_is_no_truncation(options):
    model = scripted_model(lambda prefix: [0.0, 0.6, 0.4] if len(prefix) < 2 else [1.0, 0.0, 0.0])
    found = best(model, options, Request([1], 3))
    assert (len(found.tokens), found.truncated) == (2, False)


@pytest.mark.parametrize("options", EVERY_SEARCH)
@pytest.mark.parametrize("max_length", [3, 12])
def test_required_tokens_come_once_and_other_reserved_ones_never(options, max_length):
    required = [(), (5,), (6, 7)]
    requests = [Request([index], max_length, own) for index, own in enumerate(required)]
    for seed in range(15):
        results = search(random_model(seed, 8), alphabet([5, 6, 7]), requests, options.strategy())
        for own, result in zip(required, results, strict=True):
            for found in result.hypotheses:
                assert sorted(token for token in found.tokens if token >= 5) == list(own)


@pytest.mark.parametrize("options", EVERY_SEARCH)
def test_a_limit_too_short_for_the_required_tokens_still_gives_a_result(options):
    model = scripted_model(lambda prefix: [0.9, 0.04, 0.03, 0.03])
    assert best(model, options, Request([1], 2, [2, 3]), alphabet([2, 3])).tokens == (2,)


def test_a_stalled_hypothesis_writes_what_it_owes_instead_of_rambling():
    model = scripted_model(lambda prefix: [0.9, 0.05, 0.05, 0] if prefix else [0, 1, 0, 0])
    assert best(model, Options(), Request([1], 30, [3]), alphabet([3])).tokens == (1, 3)


@pytest.mark.parametrize("period", [1, 2, 3, 5])
@pytest.mark.parametrize("beam", [1, 4])
def test_loops_are_broken(period, beam):
    def looping(prefix):
        return [0.01] + [0.99 * (token == len(prefix) % period) for token in range(6)]

    found = best(scripted_model(looping), Options(beam=beam), Request([1], 60))
    assert period <= len(found.tokens) < 3 * period
    assert not found.truncated


def test_n_best_texts_are_distinct_and_ranked():
    letters = alphabet(spell=lambda tokens: "".join("-aabcde"[token] for token in tokens))
    for seed in range(20):
        strategy = Options(n_best=5).strategy()
        (result,) = search(random_model(seed, 7), letters, [Request([1], 12)], strategy)
        assert len({found.text for found in result.hypotheses}) == 5
        scores = [found.score for found in result.hypotheses]
        assert scores == sorted(scores)


@pytest.mark.parametrize(
    "choices",
    [
        {"beam": 0}, {"beam": 2.5}, {"beam": 10**6}, {"n_best": 0}, {"max_length": 0},
        {"length_penalty": float("nan")}, {"length_penalty": -1}, {"search": "best"},
        {"search": "exact", "length_penalty": 1.0},
    ],
)  # fmt: skip
def test_bad_options_are_refused(choices):
    with pytest.raises(YakusuError):
        Options(**choices)
