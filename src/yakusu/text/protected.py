"""A stretch of the source that the translation must carry over."""

from decimal import Decimal
from enum import IntEnum
from typing import NamedTuple

from yakusu.text.numbers import Form, Mention


class Kind(IntEnum):
    """All that the model learns of a hidden span: enough to choose its article and place."""

    NUMBER = 0
    NAME = 1
    NOUN = 2
    SYMBOL = 3


class Protected(NamedTuple):
    start: int
    end: int
    kind: Kind
    english: str
    value: Decimal | None = None
    forms: frozenset[Form] = frozenset()
    # A soft span is first left for the model to read, since "three" or "T-shirt" is better
    # English than a copy. It is hidden only if that translation loses it.
    soft: bool = False
    cue: str = ""  # what the model reads after the slot, as 時 for a time of day
    looked_up: bool = False  # a lexicon's guess, which need not come out exactly as given

    def is_meant_by(self, mention: Mention) -> bool:
        return mention.value == self.value and mention.form in self.forms


def term_kind(english: str) -> Kind:
    return Kind.NOUN if english[:1].islower() else Kind.NAME
