import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yakusu import Translator, YakusuError
from yakusu.documents import translate_html
from yakusu.runtime.folder import (
    BUNDLED,
    LEXICON,
    ModelFolder,
    read_lexicon,
    write_lexicon,
    write_manifest,
)
from yakusu.text.layout import lay_out
from yakusu.text.lexicon import Lexicon
from yakusu.text.slots import PER_SENTENCE
from yakusu.training.budget import Budget
from yakusu.training.job import Job
from yakusu.training.preparation import Corpus

WORDS = {
    "安全弁": "safety valve",
    "ホルボーン": "Holborn",
    "青木": "Aoki",
    "年春": "Toshiharu",
    "サボ": "sabot",
}
WORDS |= {"ジョン・ドウ": "John Doe", "ジョン": "Jon", "見出": "heading", "鼎談": "zorblax"}
words = st.text("アイ亜愛", min_size=1, max_size=6)


def marked(text):
    (sentence,) = lay_out(text).sentences
    return Lexicon.of(WORDS).mark(sentence)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder, bundled = tmp_path_factory.mktemp("lexicon") / "model", ModelFolder.open(None)
    shutil.copytree(BUNDLED, folder)
    write_lexicon(folder, Lexicon.of(WORDS))
    write_manifest(folder, bundled.config, bundled.about)
    return folder


@given(st.dictionaries(words, st.integers(1, 700).map("x".__mul__), max_size=40), st.lists(words))
def test_the_table_answers_as_a_dict_would(entries, others):
    lexicon = Lexicon.of(entries)
    for word in [*entries, *others]:
        assert lexicon.english(word) == entries.get(word)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("安全弁がホルボーンにある。", ["safety valve", "Holborn"]),
        ("ジョン・ホルボーンさんとジョン・ドウ", ["Jon", "Holborn", "John Doe"]),
        ("ジョン＝ドウとホル＝ボーン", ["John Doe", "Holborn"]),
        ("青木様と青木さんと安全弁さんとジョン・サボ", ["Aoki", "Aoki", "Jon"]),
        ("新型安全弁とホルボーンズを見た。", []),
        ("2020年春に見出しを読んだ。", []),
    ],
)
def test_only_whole_nouns_are_looked_up(text, found):
    sentence = marked(text)
    spans = [span for span in sentence.spans if span.looked_up]
    assert [span.english for span in spans] == found
    assert len(sentence.masked()) == len(sentence.text) - sum(
        span.end - span.start - 1 for span in sentence.slots.values()
    )


def test_a_tag_inside_a_word_goes_to_its_english(model):
    html = translate_html(Translator(model), '彼は安<a href="x">全弁</a>を研究している。')
    assert '<a href="x">safety valve</a>' in html


def test_a_sentences_own_spans_keep_their_slots():
    spans = marked("安全弁と" * 3 + "AB12と" * (PER_SENTENCE - 1) + "猫だ。").spans
    assert (len(spans), sum(span.looked_up for span in spans)) == (PER_SENTENCE, 1)


def test_a_word_takes_a_capital_only_at_the_start():
    sentence = marked("安全弁と安全弁")
    first, second = sentence.slots
    assert sentence.restore(f"{first} and {second}") == "Safety valve and safety valve"


def test_a_word_left_over_after_the_full_stop_is_read_by_the_model():
    sentence = marked("安全弁がホルボーンにある。")
    valve, place = sentence.slots
    assert sentence.showing_unplaced(f"The {valve} is in {place}.") is None
    assert sentence.showing_unplaced(f"The {valve} is in St. {place}.") is None
    assert sentence.showing_unplaced(f'It is in "{place}".{valve}.').spans == sentence.spans[1:]
    assert sentence.showing_unplaced(f"It is in {place}. {valve}").spans == sentence.spans[1:]


@pytest.mark.parametrize("search", ["fast", "article", "exact"])
def test_every_search_uses_the_lexicon_and_scores_alike(model, search):
    translator, source = Translator(model, search=search), "鼎談は楽しかった。"
    result = translator.details(source)
    assert "zorblax" in result.translation.lower()
    assert translator.score(source, result.translation) == pytest.approx(result.logprob, abs=0.01)


def test_a_glossary_wins(model):
    assert "chat" in Translator(model).translate("鼎談は楽しかった。", glossary={"鼎談": "chat"})


def test_adapting_keeps_all_but_the_words_of_the_corpus(model, tmp_path):
    pairs = [("鼎談っぽい話を聞いた。", "I heard the talk.")]
    Job([Corpus(pairs)], tmp_path, Budget(steps=1), start_from=str(model)).run()
    lexicon = read_lexicon(ModelFolder.open(tmp_path).path)
    assert (lexicon.english("鼎談"), lexicon.english("安全弁")) == (None, "safety valve")


@pytest.mark.parametrize("harm", [lambda path: path.write_text("x"), lambda path: path.unlink()])
def test_a_damaged_lexicon_is_refused(model, tmp_path, harm):
    harm(shutil.copytree(model, tmp_path / "copy") / LEXICON)
    with pytest.raises(YakusuError, match=LEXICON):
        Translator(tmp_path / "copy")
