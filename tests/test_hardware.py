from threading import current_thread

import pytest

from yakusu.hardware import meanwhile


def test_work_goes_to_another_thread_only_when_there_is_one_to_spare():
    assert meanwhile(current_thread, 1)() is current_thread()
    assert meanwhile(current_thread, 2)() is not current_thread()


def test_an_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        meanwhile(lambda: 1 / 0, 2)()
