"""Carrying marked stretches of a source over to the matching words of its translation."""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate, pairwise

import numpy as np

from yakusu.engine import Outcome
from yakusu.search.types import Floats
from yakusu.text.layout import Layout
from yakusu.text.marked import Marked, Span
from yakusu.text.normalise import normalise
from yakusu.text.script import has_japanese
from yakusu.text.sentence import Sentence
from yakusu.text.vocabulary import Vocabularies

# A word belongs to a stretch when about this share of its attention falls there.
_ENOUGH = 0.4
_WORD_PIECE = re.compile(r"▁?[^\W_]|[-'’]$")  # "I'm" and "well-known" are single words


def normalised(marked: Marked) -> Marked:
    """The same marks on normalised text, where a layout's offsets hold."""
    if not (marked.spans and has_japanese(marked.text)):
        return marked
    cuts = sorted({0, len(marked.text), *(edge for span in marked.spans for edge in span)})
    parts = [normalise(marked.text[start:end]) for start, end in pairwise(cuts)]
    moved = dict(zip(cuts, accumulate(map(len, parts), initial=0), strict=True))
    return Marked("".join(parts), tuple((moved[start], moved[end]) for start, end in marked.spans))


def project(
    source: Marked,
    layout: Layout,
    outcomes: list[Outcome],
    translations: list[str],
    vocabularies: Vocabularies,
) -> Marked:
    text = layout.join(translations)
    if not source.spans:
        return Marked(text)
    # Both texts are glue, sentence, glue, ...: part i lies between edges i and i + 1.
    inner = (edge for s in layout.sentences for edge in (s.start, s.start + len(s.text)))
    source_edges = [0, *inner, len(source.text)]
    pairs = zip(translations, layout.glue[1:], strict=True)
    parts = [layout.glue[0], *(part for pair in pairs for part in pair)]
    target_edges = list(accumulate(map(len, parts), initial=0))

    def within(index: int, start: int, end: int) -> Span:
        offset, length = source_edges[index], source_edges[index + 1] - source_edges[index]
        start, end, size = max(start - offset, 0), min(end - offset, length), len(parts[index])
        if end - start == length:
            start, end = 0, size
        elif index % 2:
            start, end = _matching_words(outcomes[index // 2], (start, end), vocabularies)
        elif index and end == length:
            start, end = max(size - (end - start), 0), size
        return target_edges[index] + min(start, size), target_edges[index] + min(end, size)

    spans = []
    for start, end in source.spans:
        first = min(bisect_right(source_edges, start), len(parts)) - 1
        last = max(bisect_left(source_edges, end) - 1, first)
        begin = within(first, start, end)
        stop = begin if last == first else within(last, start, end)
        spans.append(_trimmed(text, begin[0], stop[1] if start < end else begin[0]))
    return Marked(text, tuple(spans))


def _matching_words(outcome: Outcome, span: Span, vocabularies: Vocabularies) -> Span:
    sentence, best = outcome.sentence, outcome.result.hypotheses[0]
    pieces = [vocabularies.target.piece(token) for token in best.tokens]
    shares = _attention_shares(outcome, span, vocabularies)
    slots = sentence.slots
    for index, piece in enumerate(pieces):
        if piece in slots:  # here there is no need to guess
            shares[index] = (
                3.0 if span[0] < slots[piece].end and slots[piece].start < span[1] else -3.0
            )
    is_word = [bool(_WORD_PIECE.match(piece)) or piece in slots for piece in pieces]
    starts = [
        index
        for index, piece in enumerate(pieces)
        if not index or piece[0] == "▁" or not (is_word[index] and is_word[index - 1])
    ]
    words = list(pairwise([*starts, len(pieces)]))
    gains = [shares[a:b].mean() - _ENOUGH if is_word[a] else None for a, b in words]
    run = _best_run(gains)
    if run is None:
        return 0, 0
    edges = (words[run[0]][0], words[run[1]][1])
    start, end = (len(sentence.fill(vocabularies.target.decode(best.tokens[:e]))) for e in edges)
    return start, end


def _attention_shares(outcome: Outcome, span: Span, vocabularies: Vocabularies) -> Floats:
    """For each token of the translation, how much of its attention fell within `span`."""
    sentence, best = outcome.sentence, outcome.result.hypotheses[0]
    source = vocabularies.source.encode(sentence.masked())[:-1]
    edges = np.cumsum([0, *vocabularies.source.byte_lengths(sentence.masked())])
    start, end = (_masked_bytes(sentence, edge) for edge in span)
    inside = np.diff(edges.clip(start, end)) / np.diff(edges).clip(1)  # [S]
    if best.attention is None:
        # With no attention to go by, the words are taken to keep their order.
        return inside[np.arange(len(best.tokens)) * len(source) // len(best.tokens)]
    # Attention rests on EOS and on punctuation when it has nowhere to be.
    is_content = [not set(vocabularies.source.piece(token)) <= set("。、!?") for token in source]
    attention = best.attention[:-1, :-1] * is_content + 1e-9  # [T, S]
    return attention @ inside / attention.sum(1)


def _masked_bytes(sentence: Sentence, offset: int) -> int:
    spans = tuple(span for span in sentence.spans if span.start < offset)
    return len(Sentence(sentence.text[:offset], spans=spans).masked().encode())


def _best_run(gains: list[float | None]) -> tuple[int, int] | None:
    """The first and last of the run of words with the greatest sum. None stands for punctuation."""
    best, run, total, first = -np.inf, None, 0.0, 0
    for index, gain in enumerate(gains):
        if gain is not None:
            total, first = (total + gain, first) if total > 0 else (gain, index)
            if total > best:
                best, run = total, (first, index)
    return run


def _trimmed(text: str, start: int, end: int) -> Span:
    inside = text[start:end]
    start += len(inside) - len(inside.lstrip())
    return start, start + len(inside.strip())
