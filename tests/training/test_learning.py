import json

import pytest
from toy import WORDS, toy_pairs

from yakusu import Translator
from yakusu.errors import YakusuError


def share_right(outputs, pairs):
    return sum(
        output == english for output, (_, english) in zip(outputs, pairs, strict=True)
    ) / len(pairs)


@pytest.mark.parametrize("preset", ["transformer", "lstm", "lstm-attention"])
def test_a_tiny_model_learns_a_toy_language_through_the_command_line(yakusu, toy, tmp_path, preset):
    out, pairs = tmp_path / "model", toy_pairs(100)
    done = yakusu(
        "train", toy / "train.tsv", "--out", out, "--steps", 500, "--preset", preset,
        "--config", toy / "tiny.toml", "--threads", 1,
    )  # fmt: skip
    assert (done.returncode, done.stdout) == (0, "")
    assert "loss" in done.stderr and "dev BLEU" in done.stderr
    translated = yakusu("translate", "--model", out, stdin="".join(ja + "\n" for ja, _ in pairs))
    assert share_right(translated.stdout.splitlines(), pairs) >= 0.9
    log = [json.loads(line) for line in (out / "training/log.jsonl").read_text().splitlines()]
    assert log[-1]["step"] == 500 and log[-1]["loss"] < log[0]["loss"]
    assert (out / "training/curve.png").read_bytes().startswith(b"\x89PNG")


def test_adapting_learns_characters_that_the_model_never_saw(train, tmp_path):
    train(tmp_path / "base", 300, toy_pairs(1500))
    pairs = [(ja.replace("猫", "鱻"), en.replace(WORDS["猫"], "é")) for ja, en in toy_pairs(900, 1)]
    small_steps = tmp_path / "steps.toml"
    small_steps.write_text("batch_tokens = 256\nbatches_per_step = 1\ndropout = 0.0")
    history = train(
        tmp_path / "new", 400, pairs[100:], start_from=tmp_path / "base", config=small_steps
    )
    assert history[0]["step"] == 0 and history[-1]["bleu"] > history[0]["bleu"] + 10
    unseen = [pair for pair in pairs[:100] if "鱻" in pair[0]]
    assert share_right(Translator(tmp_path / "new").translate(ja for ja, _ in unseen), unseen) > 0.7
    with pytest.raises(YakusuError, match="--preset"):
        train(tmp_path / "other", 1, start_from=tmp_path / "base", preset="lstm")


def test_a_single_pair_is_enough_for_a_model(train, tmp_path):
    train(tmp_path, 30, [("猫だ。", "A cat.")], config=None)
    assert Translator(tmp_path).translate("猫だ。") == "A cat."


def test_a_student_learns_the_teachers_translations_and_not_the_corpuss(train, tmp_path):
    train(tmp_path / "teacher", 300, toy_pairs(1500))
    pairs, options = toy_pairs(1600, 1), {"teacher": tmp_path / "teacher"}
    wrong = [(ja, en.replace("cat", "dog")) for ja, en in pairs[100:]]
    train(tmp_path / "student", 300, wrong, **options)
    cats = [pair for pair in pairs[:100] if "猫" in pair[0]]
    assert share_right(Translator(tmp_path / "student").translate(ja for ja, _ in cats), cats) > 0.7
    with pytest.raises(YakusuError, match="--teacher differs"):
        train(tmp_path / "student", 301, wrong)


def test_adapting_keeps_a_word_that_the_new_corpus_lacks(train, tmp_path):
    train(tmp_path / "base", 300, toy_pairs(1500))
    cats = [pair for pair in toy_pairs(100, 2) if "猫" in pair[0]]
    others = [pair for pair in toy_pairs(600, 1) if "猫" not in pair[0]]
    (tmp_path / "steps.toml").write_text("batch_tokens = 256\nbatches_per_step = 1")
    train(
        tmp_path / "new", 200, others, start_from=tmp_path / "base", config=tmp_path / "steps.toml"
    )
    assert share_right(Translator(tmp_path / "new").translate(ja for ja, _ in cats), cats) > 0.7
