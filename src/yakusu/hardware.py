"""The cores that this process may use."""

import os
from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import TypeVar

T = TypeVar("T")


def usable_cores() -> int:
    """The cores that this process is allowed on, which may be fewer than the machine's."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def meanwhile(work: Callable[[], T], threads: int) -> Callable[[], T]:
    """Start `work` if a thread can be spared, and return what finishes it.

    Not an executor, whose import alone would take a quarter of what this saves at start-up.
    """
    if threads == 1:
        return work
    done: list[T] = []

    def attempt() -> None:
        with suppress(Exception):  # to be raised by the second attempt, in the caller's thread
            done.append(work())

    def result() -> T:
        thread.join()
        return done[0] if done else work()

    thread = Thread(target=attempt)
    thread.start()
    return result
