"""Finding what a translation must carry over: numbers, Latin words, links, placeholders, emoji."""

import re

from yakusu.text import quantities
from yakusu.text.patterns import pattern
from yakusu.text.protected import Kind, Protected
from yakusu.text.script import JAPANESE, KANJI, KATAKANA

# A word's letters: those of any script but Japanese, with their combining marks.
_LETTER = r"[0-9A-Z_a-zªµºÀ-ÖØ-öø-\u1fff\uac00-\ud7af]"
_JOINER = r"[-.:/\\@+&=#'’*^|?\u200c\u200d]"
_PRIVATE = "\ue000-\uf8ff\U000f0000-\U0010ffff"
_NAME = f"[{KANJI}{KATAKANA}]"  # hiragana after a link or a path is the sentence going on
_IN_URL = r"[-0-9A-Z_a-z!#$%&'*+,./:;=?@~\[\]]"

_URL = (
    rf"(?:https?://|ftp://|www\.)(?:{_IN_URL}|\({_IN_URL}*+\)"
    rf"|(?<=[/=#])(?![をはにでがへ]|から)(?:[{JAPANESE}]{{1,40}}+(?=[ /_])|{_NAME}+))+"
    "(?<![.,!?;:'])"
)
_PATH = (
    rf"(?:[A-Za-z]:(?=\\)|\\|~|\.{{1,2}}|(?<!{_NAME})(?=/[a-zA-Z]))"
    rf"(?:[\\/](?:[-0-9A-Z_a-z]|\.(?=\w)|{_NAME})++){{2,}}+[\\/]?"
)
_PRINTF = (
    r"%(?<![0-9]%)(?:(?:[0-9]+\$|\(\w{1,40}\))?[-+#0]?[0-9]{0,3}(?:\.[0-9]{1,3})?[a-zA-Z@]"
    r"(?a:\w*%(?![\w%]))?|[0-9%])|%%"
)
_TEMPLATE = r"[$#%]?\{\{?(?:[ -z|~]{0,60}|\w{1,20})\}\}?|\$\(\w{1,40}\)|\[\[[ -Z^-~]{1,60}\]\]"
_MARKUP = (
    r"`[^`]{1,200}`|</?[0-9A-Za-z][-0-9A-Z_a-z:.]{0,40}(?: +[-A-Za-z:]{1,40}=[^<>]{0,200}| ?/?)>"
    r"|&#?[0-9a-zA-Z]{2,8};|\(&[0-9A-Za-z]\)"
)
_PHONE = r"(?:\(0[0-9]{1,4}\) ?|0[0-9]{1,4}\([0-9]{1,4}\))[0-9][-0-9]{3,9}"
_WORD = (
    rf"(?:[-@#$./\\~*:]{{1,3}}(?=[A-Za-z_])|\+(?=[0-9]))?{_LETTER}++"
    rf"(?:(?:{_JOINER}{{1,3}}|,(?=[0-9]{{3}})|(?<=:..)~(?=[0-9]{{1,2}}:)){_LETTER}++)*+"
    r"(?:\([ -'*-~]{0,60}\)(?:\.(?=[A-Za-z]))?|\[[0-9]*\]|\+\+?|[#™®²³]|[\ufe0f\u20e3]+)?"
)
_HANDLE = rf"(?<!\w)[#@]{_NAME}++"
QUESTION_OR_ANSWER = "[QA][0-9]{0,3}(?=[.:](?![!-~]))"  # a label, and no part of the next word
_ATOM = "|".join(
    [_URL, _PATH, _PRINTF, _TEMPLATE, _MARKUP, _PHONE, _WORD, _HANDLE, f"[{_PRIVATE}]"]
)
# A bracket of face parts, with no word or number in it, and the arms on either side.
_KAOMOJI = (
    r"(?:m(?=\(_)|[\\ヽ٩])?\((?=[^()]{0,6}[_^´`ω∀Д▽≧;゚°])"
    rf"(?:(?![0-9A-Za-z]{{2}})[^()0-9ぁ-ゖ{KANJI}{_PRIVATE}]){{2,9}}\)(?:m(?![a-z])|[/ノ۶])?"
)
# Whatever is left that is not Japanese text, ASCII or ordinary punctuation.
_SYMBOL = (
    rf"[#*]\ufe0f|[^{JAPANESE}\s!-~、-〃〈-】〔-〟\u3099-゜゠・‐-―‘-”‥…¥£€°×−À-ÖØ-öø-\u1fff"
    f"\uac00-\ud7af{_PRIVATE}]"
)
_QUANTITY = quantities.quantity(rf"{_JOINER}?{_LETTER}|\([0-9]+\)[0-9]|[\ufe0f\u20e3]")
_SPAN = pattern(
    # The look-ahead lets the scan pass quickly over the kana and kanji that start no span.
    f"(?=[^ぁ-ー一-鿿、。]|[{quantities.STARTERS}])(?:(?P<quantity>{_QUANTITY})"
    f"|(?P<symbol>(?:{_KAOMOJI}|{_SYMBOL})++)"
    rf"|(?<!\w){QUESTION_OR_ANSWER}"
    f"|(?:{_ATOM})(?:(?: [-&/+=] |[,.]? +|)(?!{quantities.COUNTED_NUMBER})(?:{_ATOM}))*+)"
)


def find_spans(text: str) -> list[Protected]:
    """The spans of normalised `text`, in order."""
    return [span for span in map(_protect, _SPAN.finditer(text)) if span]


def _protect(match: re.Match[str]) -> Protected | None:
    typed = match[0]
    if match["quantity"]:
        return quantities.protect(match)
    if match["symbol"]:
        return Protected(*match.span(), Kind.SYMBOL, typed)
    counts = typed[0] in "%{$" and quantities.COUNTER.match(match.string, match.end())
    kind = Kind.NUMBER if counts or typed.lstrip("(+")[:1].isdigit() else Kind.NAME
    return Protected(*match.span(), kind, typed, soft=len(typed) == 1 and typed.isascii())
