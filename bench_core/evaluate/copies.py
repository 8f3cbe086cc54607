"""Running calls in copies of this process, so that nothing which they learn outlives them."""

import os
import pickle
import select
import sys
from collections.abc import Callable, Sequence

import psutil

from bench_core.evaluate.cores import SpareCores

LOOK_EVERY_SECONDS = 0.1
"""For a core that has come free."""


class _Copy[T]:
    """A call that has begun in a fork."""

    def __init__(self, call: Callable[[], T]) -> None:
        _flush()
        self._call, (self._reader, writer) = call, os.pipe()
        if (child := os.fork()) == 0:
            try:
                with os.fdopen(writer, "wb") as file:
                    file.write(pickle.dumps([call()]))
                _flush()
            finally:
                os._exit(0)
        self._child = child
        os.close(writer)

    def fileno(self) -> int:
        return self._reader

    def result(self) -> T:
        """If the fork failed, this process makes the call, and meets the fault with its own traceback."""
        with os.fdopen(self._reader, "rb") as file:
            try:
                (result,) = pickle.load(file)
            except EOFError, pickle.UnpicklingError:
                return self._call()
            finally:
                os.waitpid(self._child, 0)
        return result


def in_a_copy[T](call: Callable[[], T]) -> T:
    """`call()`, in a fork that is then thrown away."""
    return _Copy(call).result() if _can_fork() else call()


def in_copies[T](calls: Sequence[Callable[[], T]], spare: SpareCores) -> list[T]:
    """Each call in a fork, but the last, which this process makes. They run side by side on any spare cores."""
    results: dict[int, T] = {}
    running: dict[_Copy[T], int] = {}

    def collect() -> None:
        for copy in select.select(list(running), [], [], LOOK_EVERY_SECONDS)[0]:
            results[running.pop(copy)] = copy.result()

    for index, call in enumerate(calls):
        while len(running) > spare.lent_to(os.getpid()) and not spare.borrow():
            collect()
        if index < len(calls) - 1 and _can_fork():
            running[_Copy(call)] = index
        else:
            results[index] = call()
    while running:
        collect()
    return [results[index] for index in range(len(calls))]


def _can_fork() -> bool:
    """A fork has none of its parent's other threads, so a process that keeps some, as for OpenMP or a GPU, cannot."""
    return psutil.Process().num_threads() == 1


def _flush() -> None:
    sys.stdout.flush()
    sys.stderr.flush()
