"""Finding a source's protected spans in a given translation."""

import re
from collections.abc import Iterator, Sequence

from yakusu.text.numbers import Form, Mention, english_mentions
from yakusu.text.protected import Kind, Protected

# Where a span stands in the English, and what follows its slot there.
_Place = tuple[int, int, str]


def align(spans: Sequence[Protected], english: str) -> Iterator[tuple[Protected, _Place]]:
    """Each span that `english` holds, with a place of its own."""
    mentions = english_mentions(english) if any(s.value is not None for s in spans) else []
    used: list[_Place] = []
    for span in spans:
        for place in _places(span, english, mentions):
            if all(end <= place[0] or place[1] <= start for start, end, _ in used):
                used.append(place)
                yield span, place
                break


def _places(span: Protected, english: str, mentions: list[Mention]) -> Iterator[_Place]:
    if span.value is not None:
        for mention in mentions:
            if span.is_meant_by(mention) and mention.form not in (Form.IDIOM, Form.ARTICLE):
                yield mention.start, mention.end, "th" if mention.form is Form.ORDINAL else ""
        return
    start = english.find(span.english)
    while start >= 0:
        end = start + len(span.english)
        if not (english[start - 1 : start].isalnum() or english[end : end + 1].isalnum()):
            yield start, end, ""
        start = english.find(span.english, end)
    if span.looked_up or (span.kind is not Kind.NOUN and 2 < len(span.english) < 40):
        # Japanese often drops a name's or a unit's spaces, and its case. A word may gain a capital.
        loose = " ?".join(map(re.escape, span.english.replace(" ", "")))
        if span.english.replace(" ", "").lower() in english.replace(" ", "").lower():
            for match in re.finditer(rf"(?<!\w){loose}(?!\w)", english, re.IGNORECASE):
                yield *match.span(), ""
