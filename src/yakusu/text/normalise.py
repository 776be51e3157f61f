"""One spelling for text that can be typed in several ways."""

import unicodedata

from yakusu.text.patterns import pattern

# NFKC over the whole text would also rewrite what must come out as typed (™, ‼️, ½, x²), so it
# is kept to width variants, CJK radicals, squared words and vertical forms.
_COMPATIBLE = pattern("[\u2e80-\u2fdf\u3000\u3300-\u33ff\ufe30-\ufe4f\uff01-\uffee℃㈱㈲\xa0]+")
# A joiner stays between symbols, where it builds one emoji, and in scripts that spell with it.
_INVISIBLE = pattern(
    "[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff"
    "\ufe00-\ufe02\U000e0100-\U000e01ef]"
    "|[\u200c\u200d](?<![\u0600-\u0dff\u2190-\u2bff\ufe0f\U0001f000-\U0001faff].)"
)
_KANA_OR_KANJI = "\u3041-\u30ff\u3400-\u9fff"
_SPACING_MARKS = {"゛": "\u3099", "゜": "\u309a"}
_SPACING_MARK = pattern("[゛゜](?<=[ぁ-ヺ].)")
# Academic and official writing uses ，． where everyone else has 、。
_COMMA = pattern(f",(?:(?<=[{_KANA_OR_KANJI}」』],)|(?=[{_KANA_OR_KANJI}])) ?")
_FULL_STOP = pattern(rf"\.(?<=[{_KANA_OR_KANJI}」』)]\.)(?![!-~])")
_WIDE_FULL_STOP = pattern(f"．(?<=[{_KANA_OR_KANJI}」』）]．)(?![．0-9０-９ａ-ｚ])")
_DASH_IN_NUMBER = pattern("[ー−‐](?<=[0-9].)(?=[0-9])")
# Variants of everyday kanji, mostly from surnames, which a model hardly ever meets.
_VARIANTS = dict(zip("﨑㟢𥔎﨔𠮷𡈽𠀋𠮟𣘺𦚰𤰖㐂㞍㕝", "崎崎崎欅吉土丈叱橋脇畝喜尻事", strict=True))
_VARIANT = pattern(f"[{''.join(_VARIANTS)}]")
_UNUSUAL = pattern("[^ぁ-ゖァ-ー一-鿿、。「」 -+/-~-]|[0-9]ー")


def normalise(text: str) -> str:
    if not _UNUSUAL.search(text):
        return text
    text = _INVISIBLE.sub("", text).replace("〜", "~")
    text = _VARIANT.sub(lambda kanji: _VARIANTS[kanji[0]], text)
    text = _SPACING_MARK.sub(lambda mark: _SPACING_MARKS[mark[0]], text)
    text = _WIDE_FULL_STOP.sub("。", text)
    text = _COMPATIBLE.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
    text = _DASH_IN_NUMBER.sub("-", unicodedata.normalize("NFC", text))
    return _FULL_STOP.sub("。", _COMMA.sub("、", text))
