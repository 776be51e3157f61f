import pytest
from hypothesis import given
from hypothesis import strategies as st

from yakusu.text import layout
from yakusu.text.boundaries import MAX_SENTENCE
from yakusu.text.glossary import Glossary
from yakusu.text.layout import lay_out
from yakusu.text.memory import Memory
from yakusu.text.normalise import normalise
from yakusu.text.script import has_japanese
from yakusu.text.slots import PER_SENTENCE


def shown(text, **options):
    laid = lay_out(text, **options)
    return laid.join(f"‹{sentence.text}›" for sentence in laid.sentences)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("朝だ。起きた？　よし！", "‹朝だ。› ‹起きた?› ‹よし!›"),
        ("母は「遅い！急げ。」と言う。", "‹母は「遅い!急げ。」と言う。›"),
        ("値段（税込。送料別）を見る。次へ。", "‹値段(税込。送料別)を見る。› ‹次へ。›"),
        ("「はい。どうぞ。」「どうも。」", '"‹はい。› ‹どうぞ。›" "‹どうも。›"'),
        ("「閉じない引用。続き。", '"‹閉じない引用。› ‹続き。›'),
        ("本当？と姉が聞く。", "‹本当?と姉が聞く。›"),
        ("https://a.example/?q=1!x を開く。次。", "‹https://a.example/?q=1!x を開く。› ‹次。›"),
        ("\t　朝。\r\n\n  夜。 \n", "\t　‹朝。›\r\n\n  ‹夜。› \n"),
        ("名前\t住所", "‹名前›\t‹住所›"),
        ("・牛乳を買う", "• ‹牛乳を買う›"),
        ("2. はじめに", "2. ‹はじめに›"),
        ("Q1. iPadは使える？ A：使える。", "Q1. ‹iPadは使える?› A: ‹使える。›"),
        ("「Q. iPadは使える？」", '"Q. ‹iPadは使える?›"'),
        ("Q&A. 質問とA.I.の話", "‹Q&A. 質問とA.I.の話›"),
        ("【注意】足元を見る", "[‹注意›] ‹足元を見る›"),
        ("着いた🚗また明日ね😊", "‹着いた› 🚗 ‹また明日ね› 😊"),
        ("雨です 風です…晴れます が", "‹雨です› ‹風です…› ‹晴れます が›"),
        ("「保存」「終了」を押す", "‹「保存」「終了」を押す›"),
        ("`a().B`と資料.2.pdfだ", "‹`a().B`と資料.2.pdfだ›"),
        ("海の歌(Live)[2019]", "‹海の歌› (Live)[2019]"),
        ("🍎を買う", "‹🍎を買う›"),
        ("Ｎｏ　Ｊａｐａｎｅｓｅ\n朝", "Ｎｏ　Ｊａｐａｎｅｓｅ\n‹朝›"),
    ],
)
def test_sentences_and_glue(text, expected):
    assert shown(text) == expected


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("ﾊﾟｿｺﾝ｡", "パソコン。"),
        ("ＡＢＣ１２３円", "ABC123円"),
        ("か\u3099くせい", "がくせい"),
        ("か゛くせい", "がくせい"),
        ("\ufeff学\u200d生\u2060", "学生"),
        ("葛\U000e0100飾", "葛飾"),
        ("朝，起きる．", "朝、起きる。"),
    ],
)
def test_other_forms_become_the_plain_one(typed, plain):
    assert normalise(typed) == normalise(plain) == plain


@pytest.mark.parametrize("text", ["Acme™ ‼️ ½ x²", "👨‍👩‍👧", "1,000.5", "❤️‍🔥"])
def test_normalising_leaves_what_must_come_out_as_typed(text):
    assert normalise(text) == text


def test_a_run_without_punctuation_is_cut_between_its_sentences():
    clauses = ["駅まで歩きます", "電車に乗りました", "席を探してください"] * 8
    assert [sentence.text for sentence in lay_out("".join(clauses)).sentences] == clauses


def test_a_cut_before_a_name_does_not_take_its_initial_for_a_label():
    laid = lay_out("駅まで歩きますA. Smithが来ます" * 8)
    assert [span.english for s in laid.sentences for span in s.spans] == ["A. Smith"] * 8


def test_a_long_sentence_is_cut_after_a_clause_rather_than_inside_a_list():
    half = "赤、青、黄、緑の絵の具を" * 6
    laid = lay_out(f"{half}買ったが、{half}捨てた。")
    assert [sentence.text[-3:] for sentence in laid.sentences] == ["たが、", "てた。"]


FRAGMENTS = st.sampled_from(
    [
        *'猫犬のはがをたすア。、！？「」（）" 😊~・',
        "12",
        "三十円",
        "Go",
        "https://a.b/c",
        "%d",
        "ます",
    ]
)


@given(st.lists(st.lists(FRAGMENTS, max_size=6).map("".join), max_size=6), st.integers(1, 60))
def test_every_japanese_letter_lands_in_one_sentence_that_fits(parts, repeats):
    text = "".join(part * repeats for part in parts)
    sentences = lay_out(text).sentences

    def letters(text):
        return [c for c in text if c in "猫犬のはがをたすアま"]

    assert letters("".join(sentence.text for sentence in sentences)) == letters(text)
    for sentence in sentences:
        assert has_japanese(sentence.text)
        assert len(sentence.spans) <= PER_SENTENCE
        hidden = sum(span.end - span.start - 1 for span in sentence.spans)
        assert len(sentence.text) - hidden <= MAX_SENTENCE


@given(
    st.from_regex(layout._PLAIN.pattern, fullmatch=True)
    | st.text("一二三年月円割人々平成の。", max_size=6)
)
def test_the_short_cut_for_plain_sentences_changes_nothing(text):
    for glossary in (None, Glossary([("人々", "folk"), ("円", "circle")])):
        assert lay_out(text, glossary) == lay_out(text, glossary, Memory([]))


def test_a_memory_answers_for_whole_lines_and_for_sentences():
    memory = Memory([("朝だ。夜だ。", "Both."), ("ｺｰﾋｰだ。", "Coffee!"), ("コーヒーだ。", "Later")])
    assert shown(" 朝だ。夜だ。", memory=memory) == " Both."
    assert shown("朝だ。コーヒーだ。", memory=memory) == "‹朝だ。› Coffee!"


def test_variant_kanji_are_read_as_their_usual_forms():
    assert lay_out("山﨑さんに𠮟られた。") == lay_out("山崎さんに叱られた。")
