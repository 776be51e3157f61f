"""Nouns and names that are too rare for a model to know, and are looked up instead."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from typing import Self

from yakusu.text.normalise import normalise
from yakusu.text.patterns import pattern
from yakusu.text.protected import Protected, term_kind
from yakusu.text.sentence import Sentence
from yakusu.text.slots import PER_SENTENCE

_HEADER = b"japanese\tenglish\n"  # in ASCII, so it sorts first
_BLOCK = 512
# A whole run of one script, with nothing after it that would make it a verb or an adjective.
_NOUN = pattern(
    "(?:[ァ-ヺ][ァ-ヺー]{2,}+(?:・[ァ-ヺー]++)*+|(?<![0-9一-鿿々])[一-鿿々]{2,}+)"
    "(?=[^ぁ-ゖ]|[はがをにのとへもやだ]|で(?!き)|から|まで|など|さん|$)"
)


def nouns(text: str) -> list[str]:
    """What a lexicon would be asked for in normalised text, with each part of a full name."""
    runs = _NOUN.findall(text)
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
            for word in nouns(normalise(text)):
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
            for word in self._words(sentence.text)
            if all(span.end <= word.start or word.end <= span.start for span in spans)
        ][: PER_SENTENCE - len(spans)]
        return sentence._replace(spans=tuple(sorted([*spans, *found]))) if found else sentence

    def _words(self, text: str) -> Iterator[Protected]:
        for run in _NOUN.finditer(text):
            start, whole = run.start(), run[0]
            in_parts = "・" in whole and not self.english(whole)
            for word in whole.split("・") if in_parts else [whole]:
                if english := self.english(word):
                    kind = term_kind(english)
                    yield Protected(start, start + len(word), kind, english, looked_up=True)
                start += len(word) + 1
