"""Stopping a compiled search: after a number of steps, at a deadline, or on Ctrl-C.

Compiled code cannot see signals. So long searches run in threads that poll a flag, while the calling thread waits.
"""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from math import inf
from time import monotonic
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from bench_core import compiled

Allowance = NDArray[np.int64]
"""Three words: a flag that another thread may raise, the steps that are left, and the steps for each pair, or 0."""

_STOP, _STEPS, _EACH = 0, 1, 2
UNLIMITED = 2**62
_POLL_SECONDS = 0.1


class Undecided(TimeoutError):
    """Time ran out before the search could say yes or no."""

    def __init__(self, message: str, decided: Mapping[int, Any] | None = None) -> None:
        super().__init__(message)
        self.decided = dict(decided or {})
        """The answers that a batch did reach, by their places in it."""


def new_allowance(steps: int = UNLIMITED, *, each: bool = False) -> Allowance:
    """So many steps for a whole batch, or for `each` of its pairs."""
    return np.array((0, steps, steps if each else 0), dtype=np.int64)


def steps_left(allowance: Allowance) -> int:
    return max(int(allowance[_STEPS]), 0)


@compiled
def renew(allowance: Allowance) -> bool:
    """Restore the steps for the next pair, if each pair has its own."""
    if allowance[_EACH]:
        allowance[_STEPS] = allowance[_EACH]
    return allowance[_EACH] > 0


@intrinsic
def _stop_flag(_: Any, allowance: Any) -> Any:
    # An atomic load, because the compiler may move a plain one out of the loop that polls it.
    return types.int64(allowance), lambda context, builder, signature, args: builder.load_atomic(
        context.make_array(signature.args[0])(context, builder, args[0]).data, "monotonic", 8
    )


@compiled
def spend(allowance: Allowance, steps: int) -> bool:
    """Pay for some steps, and say whether the search may go on. Once false, it stays so until renewed."""
    allowance[_STEPS] -= steps
    return allowance[_STEPS] >= 0 and not _stop_flag(allowance)


def run_interruptibly(tasks: Sequence[Callable[[Allowance], object]], timeout: float | None) -> None:
    """Run each task in a thread of its own. All are told to stop after `timeout` seconds, or on Ctrl-C."""
    deadline = monotonic() + (inf if timeout is None else timeout)
    allowances = [new_allowance() for _ in tasks]
    with ThreadPoolExecutor(len(tasks)) as pool:
        try:
            futures = [pool.submit(task, allowance) for task, allowance in zip(tasks, allowances, strict=True)]
            while (left := deadline - monotonic()) > 0:
                done, running = wait(futures, min(left, _POLL_SECONDS), FIRST_EXCEPTION)
                if not running or any(future.exception() for future in done):
                    break
        finally:
            for allowance in allowances:
                allowance[_STOP] = 1
    for future in futures:
        future.result()
