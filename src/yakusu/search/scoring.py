"""The log-probability of a given translation."""

from collections.abc import Sequence

from yakusu.search.types import Stepper


def log_probability(
    stepper: Stepper, eos: int, source: Sequence[int], target: Sequence[int]
) -> float:
    """`target` ends in EOS."""
    decoding = stepper.start([source])
    return sum(
        float(decoding.step([0], [0], [previous])[0, token])
        for previous, token in zip([eos, *target], target, strict=False)
    )
