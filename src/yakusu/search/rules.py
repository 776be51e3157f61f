"""What a hypothesis may write next. Each rule strikes tokens out of log-probabilities [N, V]."""

import math
from collections.abc import Iterator, Sequence

from yakusu.search.types import Alphabet, Floats, Request, Row

# A repeat of this many tokens is a loop wherever the first copy stands.
_LONGEST_REPEAT = 7
_EAGER_TO_END = math.log(0.3)
_NEVER = -math.inf


class Rules:
    def __init__(self, requests: Sequence[Request], alphabet: Alphabet) -> None:
        self._requests, self._alphabet = requests, alphabet
        self._crowded_from = min(r.max_length - len(r.required) for r in requests) - 2
        self._stalled: set[int] = set()
        self.cut_short: set[int] = set()  # rows that must end now, though the model would go on

    def extend(self, row: Row, index: int, token: int, cost: float, behind: int) -> Row:
        """The row at `index`, followed by `token`."""
        owed = tuple(t for t in row.owed if t != token) if token in row.owed else row.owed
        empty = row.empty and token in self._alphabet.blank
        return Row(row.sentence, index, (*row.tokens, token), cost, owed, empty, behind)

    def constrain(self, logp: Floats, rows: Sequence[Row]) -> None:
        """Keep sentences valid: not empty, within their length, each required token once."""
        eos = self._alphabet.eos
        endings = logp[:, eos].tolist()
        unready = [(index, row) for index, row in enumerate(rows) if row.owed or row.empty]
        owed = [(i, token, logp.item(i, token)) for i, row in unready for token in row.owed]
        for tokens in self._alphabet.reserved:
            logp[:, tokens] = _NEVER
        for index, token, value in owed:
            logp[index, token] = value
        for index, _ in unready:
            logp[index, eos] = _NEVER
        self._stalled = {i for i, row in unready if row.owed and endings[i] > _EAGER_TO_END}
        if len(rows[0].tokens) >= self._crowded_from:
            self._fit_length(logp, rows, endings)

    def guide(self, logp: Floats, rows: Sequence[Row]) -> None:
        """Block loops. A row that would end but owes tokens must write those, not ramble."""
        for index, row in enumerate(rows):
            tokens = row.tokens
            if tokens and tokens.count(tokens[-1]) > 1:
                for token in _looping(tokens):
                    logp[index, token] = _NEVER
        for index in self._stalled:
            _only(logp[index], rows[index].owed)

    def _fit_length(self, logp: Floats, rows: Sequence[Row], endings: list[float]) -> None:
        eos, self.cut_short = self._alphabet.eos, set()
        for index, row in enumerate(rows):
            room = self._requests[row.sentence].max_length - len(row.tokens) - 1
            if room == 0:
                if logp[index].max() > logp[index, eos]:
                    self.cut_short.add(index)
                logp[index] = _NEVER
                logp[index, eos] = endings[index]
                self._stalled.discard(index)
            elif len(row.owed) >= room:
                _only(logp[index], row.owed)
            elif room == 1 and row.empty:
                logp[index, list(self._alphabet.blank)] = _NEVER


def _only(logp: Floats, tokens: Sequence[int]) -> None:
    values = logp[list(tokens)]
    logp[:] = _NEVER
    logp[list(tokens)] = values


def _looping(tokens: tuple[int, ...]) -> Iterator[int]:
    """Each token that would complete a third copy in a row, or any long repeat."""
    after = 0  # just past an earlier copy of the last token
    while (after := tokens.index(tokens[-1], after) + 1) < len(tokens):
        run = min(2 * (len(tokens) - after), _LONGEST_REPEAT) - 1
        if run <= after and tokens[after - run : after] == tokens[-run:]:
            yield tokens[after]
