import pytest
from hypothesis import given
from hypothesis import strategies as st

from yakusu.text.layout import lay_out
from yakusu.text.numbers import english_mentions, in_english, japanese_value
from yakusu.text.spans import find_spans


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2,980円と1.5万人と1億2千万年", ["2,980", "15,000", "120 million"]),
        ("5万3000円と480万円と3兆円", ["53,000", "4.8 million", "3 trillion"]),
        ("三百五十円と二〇一九年と二千十年", ["350", "2019", "2010"]),
        ("五十嵐さんは十分に一番だと万一の三日月に数百人", []),
        ("7月に3割引きで-5度", ["July", "30%", "-5"]),
        ("令和6年", ["Reiwa 6"]),
        ("令和6年(2024年)と1950年(昭和25年)", ["2024 (Reiwa 6)", "1950 (Showa 25)"]),
        ("2003年(平成15年の春)", ["2003", "Heisei 15"]),
        (
            "5月11日(月)と2日(土・祝)と1/15(金曜)",
            ["May", "11th (Mon)", "2nd (Sat, holiday)", "1/15 (Fri)"],
        ),
        ("4~9月期と10-12月", ["April-September", "October-December"]),
        ("100万PVと1万5000kmと25°C", ["1 million PV", "15,000 km", "25°C"]),
        ("3~5万円か5、6億円", ["30,000 to 50,000", "500 million to 600 million"]),
        ("5000~1万円", ["5000 to 10,000"]),
        ("損失-300万円、比-3.2%、±5", ["-3 million", "-3.2", "±5"]),
        ("1990年-1995年", ["1990", "1995"]),
        ("¥1,980と€20と$1", ["¥1,980", "€20", "$1"]),
        ("五百万円相当、二十五歳男性、第二十五条", ["5 million", "25", "25"]),
        ("一億二千万だ", ["120 million"]),
        ("八千代の千代さんは十二分に四万十川で百人一首", []),
        ("9時5分、15時、18時半、15時間", ["9:05", "15:00", "18:30", "15"]),
        ("午後3時と午前九時半と午後0時5分", ["3 p.m.", "9:30 a.m.", "12:05 p.m."]),
        ("4分の1と三分の二", ["1/4", "2/3"]),
        ("(03)1234-5678と+81-3-1234-5678", ["(03)1234-5678", "+81-3-1234-5678"]),
        ("10:00~12:00に50m²", ["10:00~12:00", "50m²"]),
        ("保存(&S)と$(a)と[[b]]と%d%%", ["(&S)", "$(a)", "[[b]]", "%d%%"]),
        ("<0>ここ</0>と #東京 の", ["<0>", "</0>", "#東京"]),
        ("a<b のとき、c>d", ["a", "b", "c", "d"]),
        ("どうも(^_^)またm(_ _)m(水)", ["(^_^)", "m(_ _)m"]),
        (r"C:\Users\山田\a.txtと東京/大阪/京都", [r"C:\Users\山田\a.txt"]),
        ("get().Nameと", ["get().Name"]),
        ("https://a.example/となりの猫 を", ["https://a.example/となりの猫"]),
        ("090-1234-5678と10:30とv2.1.0-rc1", ["090-1234-5678", "10:30", "v2.1.0-rc1"]),
        (
            "C++とC#とNode.jsと.NETとfoo()と--help",
            ["C++", "C#", "Node.js", ".NET", "foo()", "--help"],
        ),
        (
            "%sが%1$dと%(n).2fと{{a}}と${B}と{0}で",
            ["%s", "%1$d", "%(n).2f", "{{a}}", "${B}", "{0}"],
        ),
        ("a.b+c@d.example.jpへ", ["a.b+c@d.example.jp"]),
        ("(https://a.example/x_(y)?z=1)を見る", ["https://a.example/x_(y)?z=1"]),
        ("https://a.example/wiki/富士山を見る", ["https://a.example/wiki/富士山"]),
        ("Pixel 8 Pro 2台とCafé Müller", ["Pixel 8 Pro", "2", "Café Müller"]),
        ("👍🏽と👨‍👩‍👧と🇯🇵と1️⃣", ["👍🏽", "👨‍👩‍👧", "🇯🇵", "1️⃣"]),
    ],
)
def test_what_is_protected(text, expected):
    assert [span.english for span in find_spans(text)] == expected


@pytest.mark.parametrize(
    ("english", "values"),
    [
        ("twenty-five cats and two hundred dogs", [25, 200]),
        ("3.5 million, 1,200 and the 21st", [3_500_000, 1200, 21]),
        ("on the third of May, as you may know", [3, 5]),
        ("at 9:05", [9, 5]),
    ],
)
def test_english_numbers(english, values):
    assert [mention.value for mention in english_mentions(english)] == values


@given(st.integers(0, 9999), st.integers(0, 9999), st.sampled_from([0, 5, 1000]))
def test_a_value_survives_the_way_into_english(oku, man, ones):
    value = japanese_value(f"{oku}億{man}万{ones}")
    assert value == oku * 10**8 + man * 10**4 + ones
    assert [mention.value for mention in english_mentions(in_english(value))] == [value]


@pytest.mark.parametrize(
    ("text", "output", "expected"),
    [
        ("22番目だ", "the {0}th", "the 22nd"),
        ("113番目だ", "the {0}th", "the 113th"),
        ("1990年代だ", "the {0}s", "the 1990s"),
        ("iPadだ", "It's a {0}s.", "It's an iPad."),
        ("USBだ", "An {0}", "A USB"),
        ("14と25だ", "{0}{1}", "14 25"),
        ("14と25だ", "{0}.{1}", "14. 25"),
        ("350万円だ", "It is,{0} million yen", "It is, 3.5 million yen"),
        ("15時だ", "at {0} o'clock.", "at 15:00."),
        ("午後4時だ", "at {0} p.m.", "at 4 p.m."),
        ("午後4時だ", "at {0}.", "at 4 p.m."),
        ("%d件だ", "the {0}th", "the %d"),
        ("連合(EU)だ", "the union {0}", "the union (EU)"),
        ("GoとRustだ", "Use{1}now", "Use Rust now Go"),
    ],
)
def test_restoring(text, output, expected):
    (sentence,) = lay_out(text).sentences
    assert sentence.restore(output.format(*sentence.slots)) == expected


@pytest.mark.parametrize(
    ("text", "output", "hidden"),
    [
        ("3人が4月に来た", "Three came in April", []),
        ("3人が4月に来た", "Four came in March", ["3", "April"]),
        ("3人と3匹だ", "three men and dogs", ["3"]),
        ("3%の人が来た", "Three% came", ["3"]),
        ("1冊ある", "There is a book", []),
        ("1位だ", "It is a win", ["1"]),
        ("Tシャツだ", "a T-shirt", []),
        ("Tシャツだ", "The shirt", ["T"]),
    ],
)
def test_a_soft_span_is_hidden_only_when_it_was_lost(text, output, hidden):
    (sentence,) = lay_out(text).sentences
    stricter = sentence.hiding_lost([output]) or sentence
    assert [span.english for span in stricter.slots.values()] == hidden


def test_a_quotation_that_lost_its_frame_is_kept_while_the_frame_is_translated():
    (sentence,) = lay_out("母は「25分待て！」と言った。").sentences
    (minutes,) = sentence.slots
    assert sentence.hiding_lost([f'"Wait {minutes} minutes!" Mum said.']) is None
    framed = sentence.hiding_lost([f'"Wait {minutes} minutes!"'])
    (quoted,) = framed.slots
    assert framed.masked() == f"母は「{quoted}」と言った。"
    for output in (f'Mum said, "{quoted}."', f'Mum said, "{quoted}".', f"Mum said, {quoted}."):
        assert framed.restore(output) == 'Mum said, "Wait 25 minutes!"'
    assert framed.hiding_lost([f'"{quoted}"']) is None
