"""Slots for an imported model, which was never taught them.

It reads a number or an acronym of its own vocabulary in each slot's place, and its wish to copy
that token is shown to the search as a wish to write the slot. The search then requires the slot
as it does of any model, so a span gets through even if the vocabulary could not spell it.
"""

from collections.abc import Sequence

import numpy as np

from yakusu.search.types import Decoding, Floats, Stepper
from yakusu.text.slots import PER_SENTENCE
from yakusu.text.vocabulary import PAD, SLOT_IDS, Vocabulary

# After the slots come the stand-ins for numbers, and then those for names and nouns alike.
_STAND_IN = {
    slot: SLOT_IDS.stop + index % PER_SENTENCE + PER_SENTENCE * (index >= PER_SENTENCE)
    for index, slot in enumerate(SLOT_IDS)
}


def _as_read(tokens: Sequence[int]) -> list[int]:
    return [_STAND_IN.get(token, token) for token in tokens]


class StandIns:
    def __init__(self, stepper: Stepper, source: Vocabulary) -> None:
        self._stepper, self._space = stepper, source.token("▁")
        self._spaced = {slot for slot, own in _STAND_IN.items() if source.piece(own)[0] == "▁"}

    def start(self, sources: Sequence[Sequence[int]]) -> Decoding:
        decoding = self._stepper.start(list(map(self._read, sources)))
        used = np.array([np.isin(SLOT_IDS, source) for source in sources])
        return _Decoding(decoding, used) if used.any() else decoding

    def _read(self, source: Sequence[int]) -> list[int]:
        """A space that the stand-in already holds becomes padding, which the model skips."""
        pairs = zip(source, [*source[1:], PAD], strict=True)
        return _as_read([PAD if a == self._space and b in self._spaced else a for a, b in pairs])


class _Decoding:
    def __init__(self, decoding: Decoding, used: np.ndarray) -> None:
        self._decoding, self._used = decoding, used  # used: [sentences, slots]

    def step(self, sentences: list[int], parents: list[int], tokens: list[int]) -> Floats:
        logp = self._decoding.step(sentences, parents, _as_read(tokens))
        rows, places = self._used[sentences].nonzero()
        slots = places + SLOT_IDS.start
        stand_ins = _as_read(slots.tolist())
        logp[rows, slots] = logp[rows, stand_ins]
        logp[rows, stand_ins] = -np.inf
        return logp

    def attention(self) -> Floats | None:
        return self._decoding.attention()
