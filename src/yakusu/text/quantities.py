"""Numbers in Japanese text, with their signs, scales and ranges, and their English."""

import re

from yakusu.text.numbers import DIGITS, MONTHS, Form, in_english, japanese_value, ordinal_suffix
from yakusu.text.patterns import pattern
from yakusu.text.protected import Kind, Protected
from yakusu.text.script import KANJI

_ERAS = {"明治": "Meiji", "大正": "Taisho", "昭和": "Showa", "平成": "Heisei", "令和": "Reiwa"}
_NUMERAL = "〇一二三四五六七八九十百千"
_SMALL = f"(?:[0-9]{{1,3}}+|[{_NUMERAL}]{{1,4}}+)"
_YEAR, _MONTH, _DAY = "[12][0-9]{3}", "(?:1[0-2]|0?[1-9])", "[0-3]?[0-9]"
_WEEKDAYS = dict(zip("月火水木金土日", "Mon Tue Wed Thu Fri Sat Sun".split(), strict=True))
_COUNTER = (
    "(?:時間|週間|世紀|年|月|日|時|分(?<!十二分)|秒|円|人|名|歳|才|個|回|件|台|本|枚|冊|匹|頭|羽|階"
    "|度|倍|点|番|位|号|軒|杯|社|票|(?<=[十0])代|割|つ|[かヶヵカケ箇][月国所]|ドル|ユーロ|ポンド"
    "|キロ|メートル|センチ|グラム|トン|マイル|ページ|パーセント|%)"
)
_SCALED = f"(?>(?:{DIGITS}(?:[十百千]?[万億兆]|[百千])){{1,6}}(?:{DIGITS})?)"
# A counter tells 五十人 from 五十嵐, and after one numeral, what follows it tells 三日 from 三日月.
_IN_KANJI = (
    f"(?<![数何{_NUMERAL}万億])(?:"
    f"[{_NUMERAL}][{_NUMERAL}万億兆]{{1,24}}+(?={_COUNTER})"
    f"|[{_NUMERAL}](?<!十(?=分))(?={_COUNTER}(?:[^{KANJI}]|[間前後目半以程頃生分札玉規余]|$)"
    f"|[年月時][{_NUMERAL}])"
    f"|(?<=第)[{_NUMERAL}]{{2,8}}+"
    f"|[一二三四五六七八九][{_NUMERAL}]{{0,6}}[万億兆][{_NUMERAL}万億]{{0,16}}+(?![{KANJI}]))"
)
# After a digit, a letter or a unit of time or money, a dash is a range's and not a sign.
_SIGN = "(?:(?<![-0-9A-Za-z%)年月日時分秒円人歳代紀])(?<![0-9] )[-−+±])?[$¥€£]?"

# The characters that can start a quantity, but for ASCII and symbols.
STARTERS = _NUMERAL + "午" + "".join(era[0] for era in _ERAS)
COUNTER = pattern(_COUNTER)
COUNTED_NUMBER = f"(?:{_SCALED}|{DIGITS}){_COUNTER}"


def quantity(word_goes_on: str) -> str:
    """The pattern of a quantity. Digits followed by `word_goes_on` are a word, such as 5G."""
    return (
        rf"(?:(?P<dated>{_YEAR})年\()?(?P<era>{'|'.join(_ERAS)})(?P<year>{_SMALL})"
        rf"(?(dated)年\)|(?:年\((?P<glossed>{_YEAR})年?\)|(?=年)))"
        f"|(?:(?P<day>{_DAY})日|(?P<date>(?:{_YEAR}[-/.])?{_MONTH}[-/.]{_DAY})) ?"
        rf"\((?P<weekday>[{''.join(_WEEKDAYS)}])(?:曜日?)?(?P<holiday>[・、/]?祝日?)?\)"
        f"|(?P<first_month>{_MONTH})[-~](?P<last_month>{_MONTH})月"
        "|午(?P<noon>[前後])(?P<clock>1[0-2]|[0-9]|十[一二]?|[一二三四五六七八九])時(?![間代])"
        "(?:(?P<past>[0-5]?[0-9])分(?![前間])|(?P<and_half>半))?"
        f"|(?P<hour>[012]?[0-9])時(?P<minute>[0-5]?[0-9])分(?![前間])"
        f"|(?P<late_hour>1[3-9]|2[0-4]|0)時(?![間代点])(?P<half>半)?"
        f"|(?<![0-9{_NUMERAL}])(?P<under>{_SMALL})分の(?P<over>{_SMALL})(?![{KANJI}.])"
        f"|(?P<sign>{_SIGN})(?:(?P<low>{DIGITS}(?=[-~])|[1-8](?=、[2-9][万億千百]))."
        f"(?={_SCALED}))?"
        f"(?P<number>{_SCALED}|(?>{DIGITS})(?!{word_goes_on})|{_IN_KANJI})"
        "(?P<unit>°[CF]?|[A-Za-z]{1,4}(?![0-9A-Za-z]))?"
    )


_SOFT_VALUES = frozenset([*range(13), 15, 20, 30, 40, 50, 60, 100])
_PLAIN_FORMS = frozenset([Form.CARDINAL, Form.ORDINAL, Form.IDIOM])
# Where one of a thing may be "a" thing.
_COUNTED = pattern(f"(?![位番月号]|時(?!間)){_COUNTER}(?!目)")


def protect(match: re.Match[str]) -> Protected | None:
    """The span for a match of `quantity`."""
    cue = ""
    if match["era"]:
        english = f"{_ERAS[match['era']]} {japanese_value(match['year'])}"
        if western := match["dated"] or match["glossed"]:
            # One year by two calendars. A model has no place for a second slot.
            english, cue = f"{western} ({english})", "年"
    elif match["weekday"]:
        # Alone, 月 and 金 would be read as the moon and money.
        day = match["date"] or f"{int(match['day'])}{ordinal_suffix(match['day'])}"
        english = f"{day} ({_WEEKDAYS[match['weekday']]}{', holiday' * bool(match['holiday'])})"
        if match["date"]:
            return Protected(*match.span(), Kind.NAME, english)
        cue = "日"
    elif match["first_month"]:
        months = (MONTHS[int(match[end]) - 1] for end in ("first_month", "last_month"))
        return Protected(*match.span(), Kind.NAME, "-".join(months))
    elif match["noon"]:
        minute = int(match["past"] or 30 * bool(match["and_half"]))
        time = f"{japanese_value(match['clock']) or 12}" + f":{minute:02}" * bool(minute)
        english, cue = f"{time} {'a.m.' if match['noon'] == '前' else 'p.m.'}", "時"
    elif hour := match["hour"] or match["late_hour"]:
        english, cue = f"{hour}:{int(match['minute'] or 30 * bool(match['half'])):02}", "時"
    elif match["under"]:
        english = f"{japanese_value(match['over'])}/{japanese_value(match['under'])}"
    elif match["sign"] or match["low"] or match["unit"]:
        unit = match["unit"] or ""
        english = match["sign"] + _range(match) + " " * unit[:1].isalpha() + unit
    else:
        return _plain(match)
    return Protected(*match.span(), Kind.NUMBER, english, cue=cue)


def _english(typed: str) -> str:
    return typed if typed.isascii() else in_english(japanese_value(typed))


def _range(match: re.Match[str]) -> str:
    low, high = match["low"], match["number"]
    if not low:
        return _english(high)
    digits, scale = re.findall(f"({DIGITS})([十百千万億兆]+)", high)[0]
    # In 3~5万 the scale is shared, and in 5000~1万 it is not.
    shared = japanese_value(low) < japanese_value(digits)
    return f"{_english(low + scale * shared)} to {_english(high)}"


def _plain(match: re.Match[str]) -> Protected | None:
    typed, (start, end) = match[0], match.span()
    value, following = japanese_value(typed), match.string[end : end + 1]
    if not typed[0].isascii() and value < 3:
        return None  # 一番, 一人 and 二度と are words more than they are numbers
    if following == "月" and value in range(1, 13):
        month = MONTHS[int(value) - 1]
        return Protected(start, end + 1, Kind.NAME, month, value, frozenset([Form.MONTH]), True)
    if following == "割" and value <= 10:
        return Protected(start, end + 1, Kind.NUMBER, f"{in_english(value * 10)}%")
    english = _english(typed)
    if following == "年" and value < 10_000 and not typed.isascii():
        english = english.replace(",", "")
    forms = _PLAIN_FORMS
    if _COUNTED.match(match.string, end) and match.string[start - 1 : start] != "第":
        forms |= {Form.ARTICLE}
    soft = value in _SOFT_VALUES and english == str(int(value)) and following != "%"
    return Protected(start, end, Kind.NUMBER, english, value, forms, soft)
