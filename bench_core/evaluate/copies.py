"""Running a call in a copy of this process, so that nothing which it learns outlives it."""

import os
import pickle
import sys
from collections.abc import Callable
from typing import TypeVar

import psutil

T = TypeVar("T")


def in_a_copy(call: Callable[[], T]) -> T:
    """`call()`, in a fork that is then thrown away.

    A fork has none of its parent's other threads, so a process that keeps some, as for OpenMP or a GPU, makes the call
    itself. So does one whose fork fails, which then meets the fault with its own traceback.
    """
    if psutil.Process().num_threads() > 1:
        return call()
    _flush()
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        try:
            with os.fdopen(writer, "wb") as file:
                file.write(pickle.dumps([call()]))
            _flush()
        finally:
            os._exit(0)
    os.close(writer)
    with os.fdopen(reader, "rb") as file:
        try:
            (result,) = pickle.load(file)
        except (EOFError, pickle.UnpicklingError):
            return call()
        finally:
            os.waitpid(child, 0)
    return result


def _flush() -> None:
    sys.stdout.flush()
    sys.stderr.flush()
