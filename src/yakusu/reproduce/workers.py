"""Running tasks side by side, each in a process that does not outlive the command."""

import io
import signal
import sys
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, redirect_stderr, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from yakusu.errors import YakusuError
from yakusu.processes import SPAWN, handling, stop_with_parent, uninterrupted

Task = Callable[[], None]


def terminable() -> AbstractContextManager[None]:
    """Treat SIGTERM as Ctrl-C, so that clean-up runs for either."""
    return handling(signal.SIGTERM, signal.default_int_handler)


def run_together(tasks: Mapping[str, Task]) -> None:
    """The first task to fail stops the others, and its error is raised here."""
    running: dict[Connection, BaseProcess] = {}
    try:
        with uninterrupted():
            running.update(map(_start, tasks))
        for pipe, task in zip(running, tasks.values(), strict=True):
            pipe.send(task)
        while running:
            ready = wait(list(running))[0]
            assert isinstance(ready, Connection)
            _collect(ready, running[ready])
            del running[ready]
    finally:
        for process in running.values():
            process.terminate()
        # A second Ctrl-C must not end the command while its workers are still saving.
        with uninterrupted():
            for process in running.values():
                process.join()


def _start(name: str) -> tuple[Connection, BaseProcess]:
    ours, theirs = SPAWN.Pipe()
    process = SPAWN.Process(target=_work, args=(theirs, name), name=name)
    with theirs:
        process.start()
    return ours, process


def _collect(pipe: Connection, process: BaseProcess) -> None:
    try:
        error = pipe.recv()
    except (EOFError, ConnectionError):
        error = YakusuError(f"the process for {process.name} died; the same command resumes")
    process.join()
    if error is not None:
        raise error


class _Labelled(io.StringIO):
    """Standard error, with a name before each line. Being no terminal, it gets no progress bar."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._name, self._stream, self._unfinished = name, sys.stderr, ""

    def write(self, text: str) -> int:
        *lines, self._unfinished = (self._unfinished + text).split("\n")
        self._stream.write("".join(f"{self._name}: {line}\n" for line in lines))
        return len(text)


def _work(pipe: Connection, name: str) -> None:
    stop_with_parent()
    outcome: BaseException | None = None
    # Either error means that the parent has gone, and that nobody is left to tell.
    with suppress(EOFError, ConnectionError):
        task = pipe.recv()
        try:
            with terminable(), redirect_stderr(_Labelled(name)):
                task()
        except (YakusuError, OSError, KeyboardInterrupt) as error:
            outcome = error
        pipe.send(outcome)
