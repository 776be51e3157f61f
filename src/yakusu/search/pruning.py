"""Which of the candidates that won a place in the beam are worth a row of the next step."""

from collections.abc import Sequence

from yakusu.search.types import Row

# A runner-up that overtakes its leader nearly always does so within a few tokens.
_PATIENCE = 6
_EARLY_STEPS, _TAPER = 8, 0.4


def margin_at(step: int, margin: float) -> float:
    """The first tokens settle a sentence's shape, and later ones mostly its wording."""
    return margin * min(1.0, (_EARLY_STEPS / (step + 1)) ** _TAPER)


def is_worth_a_row(
    token: int, cost: float, behind: int, ahead: Sequence[Row], margin: float, width: int
) -> bool:
    """Whether a candidate may follow the rows `ahead` of it, after `behind` steps out of the lead.

    The margin is all the second-best's, and narrows down the beam and with each step behind.
    """
    share = 1 - (len(ahead) - 1) / width - (behind - 1) / _PATIENCE
    if cost - ahead[0].cost > margin * share:
        return False
    # Two hypotheses that have met at a token mostly go on alike, so one is enough.
    return token not in [row.tokens[-1] for row in ahead]
