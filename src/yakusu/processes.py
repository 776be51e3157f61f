"""Worker processes that stay quiet on Ctrl-C and do not outlive the command."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from typing import Any, TypeVar

from yakusu.errors import YakusuError

Item = TypeVar("Item")
Done = TypeVar("Done")

# A fork would copy PyTorch's thread pools and CUDA state, which do not survive it.
SPAWN = multiprocessing.get_context("spawn")


@contextmanager
def handling(number: signal.Signals, handler: Any) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, previous)


def uninterrupted() -> AbstractContextManager[None]:
    """Workers started meanwhile inherit this, so Ctrl-C cannot break into them with a traceback."""
    return handling(signal.SIGINT, signal.SIG_IGN)


def stop_with_parent() -> None:
    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()


def mapped(work: Callable[[Item], Done], items: Iterable[Item], workers: int) -> Iterator[Done]:
    """Like `map`, in that many processes."""
    if workers <= 1:
        yield from map(work, items)
        return
    try:
        with ProcessPoolExecutor(workers, SPAWN, stop_with_parent) as pool:
            with uninterrupted():
                results = pool.map(work, items)
            yield from results
    except BrokenExecutor:
        raise YakusuError("a worker process died, perhaps for lack of memory") from None
