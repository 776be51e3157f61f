import os

import pytest

from yakusu import YakusuError
from yakusu.processes import mapped


@pytest.mark.parametrize("workers", [0, 2])
def test_results_come_in_order(workers):
    assert list(mapped(abs, range(0, -50, -1), workers)) == list(range(50))


def test_a_worker_that_dies_is_a_plain_error():
    with pytest.raises(YakusuError, match="died"):
        list(mapped(os._exit, [1, 1], 2))
