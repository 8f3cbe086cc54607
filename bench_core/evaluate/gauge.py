"""How fast this core is just now, from the time of a fixed loop.

A core slows down, unseen by the scheduler, when its twin thread or a neighbouring virtual machine is busy.
"""

import os
from collections import deque
from contextlib import suppress
from pathlib import Path
from statistics import median
from time import thread_time
from typing import NamedTuple

HISTORY: deque[float] = deque(maxlen=1000)
"""The loop's latest times. A worker hands them from cell to cell."""


class Conditions(NamedTuple):
    loop_seconds: float
    crowded: bool
    """Whether more threads wanted to run than the machine has cores."""


def read() -> Conditions:
    return Conditions(median(_loop_seconds() for _ in range(3)), _running() > (os.cpu_count() or 1))


def slowdown(loop_seconds: float) -> float:
    """How many times slower than at its better moments the core was; at least 1."""
    usual = sorted(HISTORY)[len(HISTORY) // 4] if HISTORY else 0
    return max(1.0, loop_seconds / usual) if usual > 0 else 1.0


def _loop_seconds() -> float:
    start, total = thread_time(), 0
    for step in range(1000):
        total += step & 3
    return thread_time() - start


def _running() -> int:
    with suppress(OSError):
        return int(Path("/proc/loadavg").read_bytes().split()[3].partition(b"/")[0])
    return 0
