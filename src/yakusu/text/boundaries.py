"""Where sentences begin and end."""

import re
from collections.abc import Iterator

from yakusu.text.patterns import pattern
from yakusu.text.protected import Kind, Protected
from yakusu.text.script import HIRAGANA, has_japanese
from yakusu.text.slots import PER_SENTENCE, splice
from yakusu.text.spans import QUESTION_OR_ANSWER

# About the longest sentence that training shows a model often enough. At four bytes a
# character, it also stays within the 512 tokens that a model can read.
MAX_SENTENCE = 110

Range = tuple[int, int]

# Stand-ins for a span's characters: the first of a word, of a symbol, and any later one.
_WORD, _SYMBOL, _REST = "\ue000\ue001\ue002"
_OPENER_OF = dict(zip('」』)]】〕〉》”"', '「『([【〔〈《“"', strict=True))
_BRACKET = pattern('[「『(\\[【〔〈《“」』)\\]】〕〉》”"]')
_PARTICLE = "[がをはのにとでも、]|って|など"
_POLITE = "(?:[でま]す|[でま]した|ません|ください|[でま]しょう)[かねよ]?"
_STOP = pattern(
    # A question mark that a quoting particle follows, or that ends a name, ends no sentence.
    f"。[。!?]*+|[!?](?<!{_REST}!)[。!?]*+(?![との][^{HIRAGANA}]|とい[うっいわ]|って)"
    # In chat, an emoji after a verb does a full stop's job.
    f"|{_SYMBOL}(?<=[たすねよいうだるん].){_REST}*+(?!{_PARTICLE}|[。!?])"
    # So does a space, an ellipsis or a laugh after a polite ending.
    f"|(?:{_POLITE})(?:…+ ?| |\\(笑\\) ?)(?!{_PARTICLE}|[。!?」』(…]|けど|から|し[、 ])"
    f"|(?P<bracket>{_BRACKET.pattern})"
)
_AFTER_STOP = pattern(f"(?: *+{_SYMBOL}{_REST}*+(?= |$))?")
_CONTINUES = pattern(f" *(?:{_PARTICLE}|[。!?])")
_ONLY_QUOTES = pattern("(?:「[^「」]{0,400}」){1,8}(?:$|[「。])")
_LEAD = pattern(f"(?:[ =*#>_|~+・…-]|{_SYMBOL}{_REST}*+)*+")
_LIST_NUMBER = pattern(
    r"(?:[0-9]{1,3}\.|\(?[0-9]{1,3}\)(?![がをはのにと、]))(?![0-9A-Za-z]) *"
    f"|{QUESTION_OR_ANSWER}. *"
)
_TRAIL = frozenset(f" =*#<_|~+-{_SYMBOL}")
_EMOJI_AS_NOUN = pattern("[\u2607-\u27bf\U0001f000-\U0001faff\ufe0f\u200d]{1,12}[がをはのにと]")
# Places to cut a run that is too long, best first. At the first kind, every one is taken.
_CUTS = [
    pattern(source)
    for source in (
        f"[。!?]++[」』)”]*+|{_POLITE}"
        f"(?=[^{HIRAGANA}、。!?」』)ー]|[おご][^{HIRAGANA}]|そして|でも|しかし|また|[こそあ][のれ])",
        "(?:[がてしばりき]|ので|から|けど|ため|ものの)、|[;:]",
        "、",
        " +|[・/」』)]",
        f"(?:ので|から|けど|[たるて])(?=[^{HIRAGANA}])",
        f"[{HIRAGANA}](?=[^{HIRAGANA}ー])",
        f"[^{_REST}]{_REST}*+",
    )
]


class Shape:
    """A text with its protected spans blanked out, so that no cut can fall inside one."""

    def __init__(self, text: str, spans: list[Protected]) -> None:
        self._text = text
        self._shape = splice(text, [(s.start, s.end, _stand_in(s)) for s in spans])
        self._partner = _match_brackets(self._shape)

    def has_japanese(self, start: int, end: int) -> bool:
        return has_japanese(self._shape[start:end])

    def sentences(self, start: int, end: int) -> Iterator[Range]:
        """Quotations and brackets are kept whole."""
        start, end = self.strip(start, end)
        position = start
        while stop := _STOP.search(self._shape, position, end):
            position = stop.end()
            if stop["bracket"]:
                close = self._partner.get(stop.start(), -1)
                if not position <= close < end:
                    continue
                position = close + 1
                if not self._ends_sentence(stop.start() == start, close, end):
                    continue
            while position < end and self._shape[position] in "」』)”":
                position += 1  # it closes something that an earlier line opened
            position = _end_of(_AFTER_STOP, self._shape, position, end)
            yield start, position
            while position < end and self._shape[position] == " ":
                position += 1
            start = position
        if start < end:
            yield start, end

    def strip(self, start: int, end: int) -> Range:
        text = self._shape[start:end]
        start += len(text) - len(text.lstrip())
        return start, start + len(text.strip())

    def core(self, start: int, end: int) -> Range:
        """Without bullets, rules, emoji, unmatched brackets, or a last note with no Japanese."""
        shape = self._shape
        if not _EMOJI_AS_NOUN.match(self._text, start, end):
            start = _end_of(_LEAD, shape, start, end)
        if shape[start : start + 1] in ("(", _WORD):
            after = _end_of(_LIST_NUMBER, self._text, start, end)
            start = start if shape[after : after + 1] == _REST else after
        while start < end and self._is_stray(start, start, end):
            start += 1
        while start < end:
            last = end - 1
            while last > start and shape[last] == _REST:
                last -= 1
            opener = self._partner.get(last, -1)
            if shape[last] in ")]" and opener > start and not self.has_japanese(opener, last):
                last = opener
            elif shape[last] not in _TRAIL and not self._is_stray(last, start, end):
                break
            end = last
        return self.strip(start, end)

    def wrapped(self, start: int, end: int) -> int | None:
        """Where the closing bracket is, if one pair holds the whole range."""
        close = self._partner.get(start, -1)
        return close if start < close < end and self._shape[close + 1 : end] in ("", "。") else None

    def fits(self, start: int, end: int) -> bool:
        return _fits(*self._size(start, end))

    def pieces(self, start: int, end: int) -> list[Range]:
        """A range that does not fit, in at least two pieces, cut at the best kind of place."""
        for place in _CUTS:
            cuts = [m.end() for m in place.finditer(self._shape, start, end) if m.end() < end]
            if place is not _CUTS[0]:
                cuts = self._fewest(start, cuts, end)
            if cuts:
                break
        return list(zip([start, *cuts], [*cuts, end], strict=True))

    def _fewest(self, start: int, cuts: list[int], end: int) -> list[int]:
        """Those of `cuts` that give pieces of about equal size, with no scrap at either end."""
        length, spans = self._size(start, end)
        count = max(-(-length // MAX_SENTENCE), -(-spans // PER_SENTENCE))
        goal, chosen, used, since = length / count, [], 0, 0
        for previous, cut, following in zip([start, *cuts], cuts, [*cuts[1:], end], strict=False):
            size = self._size(previous, cut)[0]
            used, since = used + size, since + size
            overshoots = since + self._size(cut, following)[0] / 2 > goal
            if overshoots and min(since, length - used) >= goal / 4:
                chosen.append(cut)
                since = 0
        return chosen

    def _size(self, start: int, end: int) -> tuple[int, int]:
        """The length with each span as one character, and the number of spans."""
        text = self._shape[start:end]
        return len(text) - text.count(_REST), text.count(_WORD) + text.count(_SYMBOL)

    def _is_stray(self, index: int, start: int, end: int) -> bool:
        is_bracket = _BRACKET.match(self._shape, index) is not None
        return is_bracket and not start <= self._partner.get(index, -1) < end

    def _ends_sentence(self, opened_it: bool, close: int, end: int) -> bool:
        """Whether a bracket that closes at `close` is a sentence or a heading of its own."""
        last, bracket, following = (self._shape[i : i + 1] for i in range(close - 1, close + 2))
        if _CONTINUES.match(self._shape, close + 1, end):
            return False
        if last in "。!?":
            return opened_it or (bracket == "」" and following in " 「")
        return opened_it and (
            bracket == "】" or bool(_ONLY_QUOTES.match(self._shape, close + 1, end))
        )


def _fits(length: int, spans: int) -> bool:
    return length <= MAX_SENTENCE and spans <= PER_SENTENCE


def _stand_in(span: Protected) -> str:
    return (_SYMBOL if span.kind is Kind.SYMBOL else _WORD).ljust(span.end - span.start, _REST)


def _end_of(run: re.Pattern[str], text: str, start: int, end: int) -> int:
    match = run.match(text, start, end)
    return match.end() if match else start


def _match_brackets(text: str) -> dict[int, int]:
    """The position of each bracket's partner. One with no partner is left out."""
    partner: dict[int, int] = {}
    opened: dict[str, list[int]] = {}
    for match in _BRACKET.finditer(text):
        waiting = opened.get(_OPENER_OF.get(match[0], ""))
        if waiting:
            partner[match.start()] = start = waiting.pop()
            partner[start] = match.start()
        else:
            opened.setdefault(match[0], []).append(match.start())
    return partner
