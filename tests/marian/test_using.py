"""Everything that works on our own models, on an imported one."""

import json

import ctranslate2
import pytest
from fastapi.testclient import TestClient
from sentencepiece import SentencePieceProcessor
from toy import copying_pairs, write_pairs

from yakusu import Translator
from yakusu.explain import explain
from yakusu.server import create_app

SEARCHES = [{}, {"beam": 1}, {"search": "article"}, {"search": "exact", "beam": 16}]


@pytest.fixture(scope="module")
def marian(imported):
    return Translator(imported)


@pytest.mark.parametrize("choices", SEARCHES, ids=str)
@pytest.mark.parametrize(
    ("source", "english"),
    [
        ("猫 37 犬。", "dog 37 cat."),
        ("猫 350万 犬。", "dog 3.5 million cat."),
        ("猫 https://example.com/a?b=1 犬。", "dog https://example.com/a?b=1 cat."),
        ("猫 😀 犬。", "dog 😀 cat."),
        ("山 星 犬。", "dog Étoile hill."),
    ],
)
def test_spans_that_it_cannot_even_spell_come_out_in_place(marian, choices, source, english):
    assert marian.translate(source, glossary={"星": "Étoile"}, **choices) == english


def test_every_alternative_has_every_span_once(marian):
    spans = ["2,980", "%d", "iPhone", "Étoile"]
    result = marian.details("猫2,980犬%d星とiPhoneと鳥。", glossary={"星": "Étoile"}, n_best=4)
    assert len(result.alternatives) == 4
    for text, _ in result.alternatives:
        assert [text.count(span) for span in spans] == [1] * 4


def test_what_it_carries_by_itself_is_not_hidden_from_it(marian):
    result = marian.details("猫 37 犬。")
    assert result.logprob == pytest.approx(marian.score("猫 37 犬。", "dog 37 cat."), abs=1e-3)
    assert result.logprob > marian.score("猫 37 犬。", "dog 38 cat.") + 2


def test_explain_draws_it(marian):
    explanation = explain(marian, "猫 350万 犬。")
    assert explanation.translation == "dog 3.5 million cat."
    assert "3.5 million" in explanation.svg() and "350万" in explanation.trees[0].attention.source


def test_it_carries_tags_in_a_document(marian, tmp_path):
    (tmp_path / "a.html").write_text("<p><b>猫</b> 山 犬。</p>", "utf-8")
    marian.translate_file(tmp_path / "a.html", tmp_path / "b.html")
    assert "dog hill <b>cat</b>." in (tmp_path / "b.html").read_text("utf-8")


def test_it_is_served(marian):
    with TestClient(create_app(marian), base_url="http://127.0.0.1") as client:
        answer = client.post("/translate", json={"q": "猫 犬。", "source": "ja", "target": "en"})
    assert answer.json() == {"translatedText": "dog cat."}


def test_ctranslate2_runs_its_export(yakusu, imported, marian, unseen_pairs, tmp_path):
    assert yakusu("export", "--model", imported, "--out", tmp_path).returncode == 0
    source, target = (
        SentencePieceProcessor(str(tmp_path / f"{s}.spm")) for s in ("source", "target")
    )
    texts = [ja for ja, _ in unseen_pairs[:20]]
    found = ctranslate2.Translator(str(tmp_path)).translate_batch(
        source.encode(texts, out_type=str)
    )
    assert [target.decode(result.hypotheses[0]) for result in found] == marian.translate(texts)


def test_it_adapts_and_keeps_its_credit(yakusu, imported, tmp_path):
    pairs = [(ja, en.replace("cat", "dog")) for ja, en in copying_pairs(2000, seed=2)]
    corpus, out = write_pairs(tmp_path / "pairs.tsv", pairs), tmp_path / "adapted"
    (tmp_path / "fast.toml").write_text("matrix_rate = 0.003\nembedding_rate = 0.003\ndropout = 0")
    options = ["--steps", 120, "--threads", 1, "--config", tmp_path / "fast.toml"]
    assert yakusu("train", corpus, "--from", imported, "--out", out, *options).returncode == 0
    assert Translator(out).translate("猫 350万 山。") == "hill 3.5 million dog."
    about = json.loads((out / "model.json").read_text())["about"]
    assert (about["source"], about["licence"]) == ("toy-ja-en", "apache-2.0")
