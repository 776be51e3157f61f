"""Finding tokens that a model copies, to stand in for slots (see `runtime.stand_ins`)."""

import re

import numpy as np

from yakusu.errors import YakusuError
from yakusu.search.types import Stepper
from yakusu.text.slots import PER_SENTENCE
from yakusu.text.vocabulary import EOS, SLOT_IDS, UNKNOWN, Vocabularies, Vocabulary

# Best first: numbers that are never spelt out or taken for a date, and names with no reading.
_NUMBERS = ("[1-9][0-9][1-9]|[3-9][1-9]", "[0-9]+")
_NAMES = ("[A-Z]{3,4}", "[A-Z]{2}", "[B-HJ-Z]", "[A-Z][a-z]+")
_MOST_TRIED = 200

Twins = tuple[int, int]  # a source token, and the target token that spells the same word


def find_stand_ins(stepper: Stepper, vocabularies: Vocabularies) -> list[tuple[str, str]]:
    """Twelve numbers and then twelve names, each as a source piece and a target piece."""
    source, target = vocabularies
    # A very small vocabulary has too few, and any other tokens will still get a span written.
    others = list(zip(_rarest_first(source), _rarest_first(target), strict=False))
    chosen: list[Twins] = []
    for patterns in (_NUMBERS, _NAMES):
        goal = len(chosen) + PER_SENTENCE
        for read, written in _copied_first(stepper, _twins(vocabularies, patterns)) + others:
            if len(chosen) < goal and all(read != r and written != w for r, w in chosen):
                chosen.append((read, written))
        if len(chosen) < goal:
            raise YakusuError("the model's vocabularies are too small to translate with")
    return [(source.piece(read), target.piece(written)) for read, written in chosen]


def _rarest_first(vocabulary: Vocabulary) -> list[int]:
    tokens = range(len(vocabulary) - 1, SLOT_IDS.stop - 1, -1)
    return [token for token in tokens if not vocabulary.piece(token).startswith("<0x")]


def _twins(vocabularies: Vocabularies, patterns: tuple[str, ...]) -> list[Twins]:
    source, target = vocabularies
    pieces = {target.piece(token): token for token in _rarest_first(target)}
    twins = [
        (source.token(spelling), written)
        for pattern in patterns
        for piece, written in pieces.items()
        if re.fullmatch(f"▁(?:{pattern})", piece)
        for spelling in (piece[1:], piece)  # Japanese has no spaces, so the bare one is better
    ]
    return [pair for pair in twins if pair[0] != UNKNOWN][:_MOST_TRIED]


def _copied_first(stepper: Stepper, twins: list[Twins]) -> list[Twins]:
    """Each source token is translated by itself, to see whether its twin comes out."""
    if not twins:
        return []
    rows = list(range(len(twins)))
    decoding = stepper.start([[read, EOS] for read, _ in twins])
    logp = decoding.step(rows, rows, [EOS] * len(twins))
    chances = np.exp(logp[rows, [written for _, written in twins]])
    return [twins[row] for row in np.argsort(-chances.clip(max=0.5), kind="stable")]
