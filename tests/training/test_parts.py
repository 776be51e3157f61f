import itertools
import random
from collections import Counter

import numpy as np
import pytest
import torch
from toy import toy_pairs

from yakusu.config import ModelConfig
from yakusu.errors import YakusuError
from yakusu.models.dropout import Dropout
from yakusu.text.slots import SLOT
from yakusu.text.vocabulary import Vocabulary
from yakusu.training import preparation
from yakusu.training.budget import rate_factor
from yakusu.training.examples import Examples
from yakusu.training.loss import output_loss
from yakusu.training.masking import mask_pair
from yakusu.training.optimiser import orthogonalise
from yakusu.training.preparation import Corpus, Preparation, clean
from yakusu.training.settings import Settings, choose
from yakusu.training.terms import find_terms


def test_the_fused_loss_has_pytorchs_value_and_gradient():
    torch.manual_seed(0)
    layer, hidden = torch.nn.Linear(8, 30), torch.randn(70, 9, 8, requires_grad=True)
    target, inputs = torch.randint(0, 30, (70, 9)), [hidden, *layer.parameters()]

    def plain(smoothing):
        logits = layer(hidden).flatten(0, 1)
        return torch.nn.functional.cross_entropy(
            logits, target.flatten(), ignore_index=0, reduction="sum", label_smoothing=smoothing
        )

    ours = output_loss(hidden, layer, target, 0.1)
    torch.testing.assert_close(ours, plain(0.0))
    gradients = (torch.autograd.grad(loss / 7, inputs) for loss in (ours, plain(0.1)))
    torch.testing.assert_close(*gradients, atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize("shape", [(2, 16, 64), (2, 64, 16)])
def test_orthogonalising_evens_out_singular_values(shape):
    torch.manual_seed(0)
    values = torch.linalg.svdvals(orthogonalise(torch.randn(shape) * 40))
    assert values.min() > 0.6 and values.max() < 1.3


def test_the_rate_warms_up_holds_and_falls_to_zero():
    rates = [rate_factor(step, step / 100, 10) for step in range(101)]
    assert (rates[0], rates[9], rates[40], rates[100]) == (0.1, 1, 1, 0)
    assert rates[70] == pytest.approx(0.5)


def test_a_stream_follows_the_weights_and_covers_a_light_corpus_before_repeating():
    rng = random.Random(0)
    rows = [
        (n // 100, [n + 3] * rng.randint(1, 9), [n + 3] * rng.randint(1, 9)) for n in range(200)
    ]
    examples = Examples.collect((n, ja + en, [len(ja), len(en)]) for n, ja, en in rows)
    met = Counter()
    for indices in itertools.takewhile(
        lambda _: met.total() < 900, examples.stream([2, 0.25], 60, 1)
    ):
        met.update(indices.tolist())
        for index, source, target in zip(indices, *examples.batch(indices), strict=True):
            assert (source[source > 0].tolist(), target[target > 0].tolist()) == rows[index][1:]
    assert met == {n: 8 if n < 100 else 1 for n in range(200)}


def test_cleaning_counts_each_kind_of_dropped_row():
    good, dropped = ("猫だ。", "A cat."), Counter()
    rows = [good, good, ("犬 だ！", "Dog"), ("abc", "abc"), ("山", "山"), ("あ" * 100_000, "a")]
    assert clean(rows, [("犬だ。", "A dog.")], dropped) == [good]
    assert list(dropped.values()) == [1] * 5


def test_masking_puts_the_same_slots_on_both_sides():
    pair = (
        "ＮＡＳＡは1969年の21日に350万ドルとZetaを使った。",
        "On the 21st, in 1969, NASA spent $3.5 million.",
    )
    for seed in range(20):
        japanese, english = mask_pair(*pair, {}, random.Random(seed))
        nasa, year, day, money = SLOT.findall(japanese)
        assert english == f"On the {day}th, in {year}, {nasa} spent ${money}."
        assert "Zeta" in japanese


def test_terms_are_found_by_the_company_they_keep():
    pairs = [
        (f"{ja[0]}が{ja[1]}を見た。", "The {} saw the {}.".format(*en.strip(".").split()[::-1]))
        for ja, en in toy_pairs(200)
    ]
    assert {"猫": "cat", "川": "river"}.items() <= find_terms(pairs).items()


def test_settings_fit_the_corpus_and_the_budget():
    small, large = choose(ModelConfig(), 30_000, 5e6), choose(ModelConfig(), 5e7, 5e7)
    assert small.dropout > large.dropout
    assert small.model.target_vocabulary < large.model.target_vocabulary
    assert small.model.encoder_layers < large.model.encoder_layers


@pytest.mark.parametrize(
    "changes",
    [
        {"wdith": 8},
        {"width": 30},
        {"dropout": 1.5},
        {"heads": "4"},
        {"batch_tokens": 0},
    ],
)
def test_a_bad_config_is_refused(changes):
    with pytest.raises(YakusuError, match="--config"):
        Settings(ModelConfig()).overridden(changes)


def test_a_vocabulary_grows_to_hold_its_characters():
    sentences = [chr(0x4E00 + index) * 3 for index in range(500)]
    assert len(Vocabulary.learn(sentences, 310, spaced=False, threads=1)) > 500


def test_sampled_copies_cut_the_japanese_in_other_ways_however_many_workers_do_it(monkeypatch):
    pairs, dropped = [(ja.rstrip("。"), en) for ja, en in toy_pairs(50)], Counter()
    monkeypatch.setattr(preparation, "_SHARE", 40)
    monkeypatch.setattr(preparation, "_WORTH_A_WORKER", 40)

    def sides(workers):
        prepared = Preparation([Corpus(pairs)], 50, seed=1)
        vocabularies = prepared.learn_vocabularies(ModelConfig(), 1)
        batch = prepared.examples(vocabularies, 4, workers, dropped).batch(np.arange(200))
        return vocabularies, [[tuple(row) for row in side.tolist()] for side in batch]

    vocabularies, (sources, targets) = sides(1)
    assert list(map(vocabularies.source.decode, sources)) == [p[0] for p in pairs for _ in "1234"]
    assert list(map(vocabularies.target.decode, targets)) == [p[1] for p in pairs for _ in "1234"]
    assert len(set(sources)) > 50 >= len(set(targets)) and not dropped
    assert sides(2)[1] == [sources, targets]


def test_dropout_keeps_the_mean_and_follows_the_seed():
    dropout, ones = Dropout(0.25), torch.ones(300, 400)
    masks = [(torch.manual_seed(seed), dropout(ones))[1] for seed in (0, 0, 1)]
    assert float((masks[0] == 0).float().mean()) == pytest.approx(0.25, abs=0.01)
    assert float(masks[0].mean()) == pytest.approx(1, abs=0.01)
    assert torch.equal(masks[0], masks[1]) and not torch.equal(masks[0], masks[2])
    assert dropout.eval()(ones) is ones
