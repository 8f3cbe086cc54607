"""How fast this core is just now, from the time of a fixed loop.

A core slows down, unseen by the scheduler, when its twin thread or a neighbouring virtual machine is busy.
"""

import os
import platform
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import repeat
from math import inf
from pathlib import Path
from statistics import median
from time import thread_time, time
from typing import NamedTuple

from bench_core.files.atomic import write_atomically
from bench_core.files.folders import cache_folder, safe_name

MEMORY_SECONDS = 3600
SHARE_EVERY_SECONDS = 10


class Conditions(NamedTuple):
    loop_seconds: float
    crowded: bool
    """Whether more threads wanted to run than the machine has cores."""


@dataclass
class Baseline:
    """The loop's time at the machine's better moments. A worker hands it from cell to cell."""

    history: deque[float] = field(default_factory=lambda: deque(maxlen=1000))
    remembered: float = inf
    """What other workers and runs saw in the last hour. A slow spell can outlast a whole run."""
    shared_at: float = 0.0

    @property
    def own(self) -> float:
        return sorted(self.history)[len(self.history) // 10] if self.history else inf

    def slowdown(self, loop_seconds: float) -> float:
        """How many times slower than at those moments the core was; at least 1."""
        usual = min(self.own, self.remembered)
        return max(1.0, loop_seconds / usual) if usual > 0 else 1.0

    def share(self) -> None:
        """Learn what others saw, and tell them of a time that is as good."""
        with suppress(OSError, ValueError):
            file = cache_folder("gauge") / safe_name(f"{platform.node()}-{'-'.join(platform.python_build())}")
            recent = file.exists() and time() - file.stat().st_mtime < MEMORY_SECONDS
            self.remembered = float(file.read_bytes()) if recent else inf
            if self.history and self.own <= 1.05 * self.remembered and time() > self.shared_at + SHARE_EVERY_SECONDS:
                write_atomically(file, repr(self.own).encode())
                self.shared_at = time()


baseline = Baseline()


def read() -> Conditions:
    return Conditions(median(_loop_seconds() for _ in range(3)), _running() > (os.cpu_count() or 1))


def _loop_seconds() -> float:
    """It allocates nothing, so the state of the heap does not matter."""
    start, total = thread_time(), 0
    for _ in repeat(None, 1200):
        total = (total + 3) & 127
    return thread_time() - start


def _running() -> int:
    with suppress(OSError):
        return int(Path("/proc/loadavg").read_bytes().split()[3].partition(b"/")[0])
    return 0
