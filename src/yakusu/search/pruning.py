"""Which of the candidates that won a place in the beam are worth a row of the next step."""

from collections.abc import Sequence

# A runner-up that overtakes its leader nearly always does so within a few tokens.
_PATIENCE = 6


class Pruner:
    """The margin is all the second-best's, and narrows down the beam and with each step behind.

    There are a few candidates a sentence, so a plain loop beats NumPy's overhead.
    """

    def __init__(self, rows: int, margin: float, width: int) -> None:
        self._margin, self._width = margin, width
        self._behind = [0] * rows  # for each row: the steps since it last led

    def keep(
        self,
        sentences: Sequence[int],
        parents: Sequence[int],
        tokens: Sequence[int],
        costs: Sequence[float],
    ) -> list[int]:
        """Indices of the candidates, which are in order of sentence and then of cost."""
        kept, behind, current = [], [], -1
        taken: list[int]  # the tokens of the current sentence's survivors
        for index, sentence in enumerate(sentences):
            if sentence != current:
                current, lead, taken, steps = sentence, costs[index], [], 0
            else:
                steps = self._behind[parents[index]] + 1
                share = 1 - (len(taken) - 1) / self._width - (steps - 1) / _PATIENCE
                # Two hypotheses that have met at a token mostly go on alike, so one is enough.
                if tokens[index] in taken or costs[index] - lead > self._margin * share:
                    continue
            taken.append(tokens[index])
            kept.append(index)
            behind.append(steps)
        self._behind = behind
        return kept
