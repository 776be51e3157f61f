"""Putting slots into training pairs, so that the model learns to carry them across."""

import random
from collections.abc import Mapping

from yakusu.text.alignment import align
from yakusu.text.normalise import normalise
from yakusu.text.protected import Protected, term_kind
from yakusu.text.slots import PER_SENTENCE, SLOT, slot, splice
from yakusu.text.spans import find_spans
from yakusu.training.terms import JAPANESE_NOUN

_SOFT_HIDDEN = 0.2
_TERM_HIDDEN = 0.12
_FULL_STOP_DROPPED = 0.08  # headings and chat go without


def plain_pair(japanese: str, english: str) -> tuple[str, str]:
    return normalise(SLOT.sub("", japanese)), " ".join(SLOT.sub("", english).split())


def mask_pair(
    japanese: str, english: str, terms: Mapping[str, str], rng: random.Random
) -> tuple[str, str]:
    """The pair as the model sees it. A span that the English lacks stays as text."""
    japanese, english = plain_pair(japanese, english)
    if rng.random() < _FULL_STOP_DROPPED:
        japanese = japanese.removesuffix("。")
    spans = find_spans(japanese)
    if rng.random() > _SOFT_HIDDEN:
        spans = [span for span in spans if not span.soft]
    if rng.random() < _TERM_HIDDEN:
        spans = sorted(spans + _some_terms(japanese, terms, spans, rng))
    if not spans:
        return japanese, english
    aligned = list(align(spans, english))[:PER_SENTENCE]
    # Few sentences have many spans, so the later slots need turns at being first.
    first = rng.randrange(PER_SENTENCE) if rng.random() < 0.4 else 0
    source_edits, target_edits = [], []
    for index, (span, (start, end, suffix)) in enumerate(aligned, first):
        source_edits.append((span.start, span.end, slot(span.kind, index)))
        target_edits.append((start, end, slot(span.kind, index) + suffix))
    return splice(japanese, source_edits), splice(english, target_edits)


def _some_terms(
    japanese: str, terms: Mapping[str, str], taken: list[Protected], rng: random.Random
) -> list[Protected]:
    found = [
        Protected(*noun.span(), term_kind(terms[noun[0]]), terms[noun[0]])
        for noun in JAPANESE_NOUN.finditer(japanese)
        if noun[0] in terms and all(s.end <= noun.start() or noun.end() <= s.start for s in taken)
    ]
    return [span for span in found if rng.random() < 0.7]
