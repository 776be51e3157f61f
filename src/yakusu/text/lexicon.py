"""Nouns and names that are too rare for a model to know, and are looked up instead."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from typing import Self

from yakusu.text.normalise import normalise
from yakusu.text.patterns import pattern
from yakusu.text.protected import Kind, Protected, term_kind
from yakusu.text.sentence import Sentence
from yakusu.text.slots import PER_SENTENCE

_HEADER = b"japanese\tenglish\n"  # in ASCII, so it sorts first
_BLOCK = 512
_TITLE = "[様氏君殿](?![一-鿿々])|さ[んま]|ちゃん|くん"
# A whole run of one script, less a title. What follows tells a noun from a verb or an adjective.
_RUN = pattern(
    "([ァ-ヺ][ァ-ヺー]++(?:[・=][ァ-ヺー]++)*+"
    f"|(?<![0-9一-鿿々])[一-鿿々]{{2,}}?(?={_TITLE}|[^一-鿿々]|$))"
    f"(?:(?=({_TITLE}))|(?=([^ぁ-ゖ]|[はがをにのとへもやだ]|で(?!き)|から|まで|など|って|たち|$))|)"
)
_NAME_PART = pattern("[^・=]+")


def words(text: str) -> list[str]:
    """All that a lexicon could be asked for in normalised text, with each part of a full name."""
    runs = [run.replace("=", "・") for run, _, _ in _RUN.findall(text)]
    return runs + [part for run in runs if "・" in run for part in run.split("・")]


class Lexicon:
    """Sorted lines of TSV, searched where they lie: a dict would take too long at start-up."""

    def __init__(self, table: bytes) -> None:
        self.table = table
        self._blocks = range(0, table.rfind(b"\n", 0, -1) + 1, _BLOCK)

    @classmethod
    def of(cls, entries: Mapping[str, str]) -> Self:
        lines = (f"{japanese}\t{english}\n".encode() for japanese, english in entries.items())
        return cls(_HEADER + b"".join(sorted(lines)))

    def without(self, texts: Iterable[str]) -> Self:
        """Less the words of `texts`, for a model that is about to be taught them."""
        entries = dict(line.split("\t") for line in self.table.decode().split("\n")[1:-1])
        for text in texts:
            for word in words(normalise(text)):
                entries.pop(word, None)
        return self.of(entries)

    def english(self, word: str) -> str | None:
        table, key = self.table, f"\n{word}\t".encode()

        def line_at(offset: int) -> bytes:
            start = table.find(b"\n", offset)
            return table[start : start + len(key)]

        block = max(bisect_right(self._blocks, key, key=line_at) - 1, 0) * _BLOCK
        start = table.find(key, block, block + _BLOCK + len(key)) + len(key)
        return table[start : table.find(b"\n", start)].decode() if start >= len(key) else None

    def mark(self, sentence: Sentence) -> Sentence:
        """With a span for each word found, where the sentence's own spans leave room."""
        spans = sentence.spans
        found = [
            word
            for word in self._spans(sentence.text)
            if all(span.end <= word.start or word.end <= span.start for span in spans)
        ][: PER_SENTENCE - len(spans)]
        return sentence._replace(spans=tuple(sorted([*spans, *found]))) if found else sentence

    def _spans(self, text: str) -> Iterator[Protected]:
        for match in _RUN.finditer(text):
            run, titled, is_noun = match[1], match[2] is not None, match[3] is not None
            if not (titled or is_noun):
                continue
            if "・" not in run and "=" not in run:
                yield from self._span(match, run, only_name=titled)
                continue
            spellings = (run.replace("=", "・"), "".join(_NAME_PART.findall(run)))
            if whole := next(filter(self.english, spellings), None):
                yield from self._span(match, whole, only_name=titled)
            else:
                for part in _NAME_PART.finditer(text, *match.span()):
                    yield from self._span(part, part[0], only_name=True)

    def _span(self, place: re.Match[str], word: str, *, only_name: bool) -> list[Protected]:
        english = self.english(word)
        if not english or (only_name and term_kind(english) is not Kind.NAME):
            return []
        return [Protected(*place.span(), term_kind(english), english, looked_up=True)]
