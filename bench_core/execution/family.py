"""A job's process and those that it starts: their memory, and their end."""

import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress

import psutil

_FAMILY_SECONDS = 0.5
"""Listing a child's own children reads every process on the system, so it is done less often."""
_GRACE_SECONDS = 2.0


class Family:
    def __init__(self, pid: int) -> None:
        with suppress(OSError):
            os.setpgid(pid, pid)
        self._child = psutil.Process(pid)
        self._descendants: list[psutil.Process] = []
        self._listed = time.monotonic()

    def is_alive(self) -> bool:
        return self._child.status() != psutil.STATUS_ZOMBIE

    def exceeds(self, most_bytes: float) -> bool:
        if time.monotonic() > self._listed + _FAMILY_SECONDS:
            self._descendants, self._listed = self._child.children(recursive=True), time.monotonic()
        if self._total(lambda process: process.memory_info().rss) <= most_bytes:
            return False
        # Forks share pages, which that sum counts again for each. Their proportional sizes are slow to read.
        return not self._descendants or self._total(_proportional_bytes) > most_bytes

    def _total(self, size: Callable[[psutil.Process], int]) -> int:
        total = 0
        for process in (self._child, *self._descendants):
            with suppress(psutil.Error):
                total += size(process)
        return total

    def end(self) -> tuple[int, int]:
        """Kill what is left; give the child's exit code and its peak memory in bytes."""
        self._child.kill()
        _, status, usage = os.wait4(self._child.pid, 0)
        with suppress(OSError):
            # The resource trackers of joblib and multiprocessing ignore this, and free the others' shared memory.
            os.killpg(self._child.pid, signal.SIGTERM)
            deadline = time.monotonic() + _GRACE_SECONDS
            while time.monotonic() < deadline and self._has_survivors():
                time.sleep(0.02)
            os.killpg(self._child.pid, signal.SIGKILL)
        for process in self._descendants:
            with suppress(psutil.Error):
                process.kill()
        return os.waitstatus_to_exitcode(status), usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)

    def _has_survivors(self) -> bool:
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if os.getpgid(pid) == self._child.pid and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                    return True
        return False


def _proportional_bytes(process: psutil.Process) -> int:
    sizes = process.memory_full_info()
    return getattr(sizes, "pss", sizes.uss)  # macOS has no proportional size.


def cause_of_death(exit_code: int) -> str:
    if exit_code >= 0:
        return f"its process exited with code {exit_code} before it finished"
    hint = ", which the system sends when it runs out of memory" if exit_code == -signal.SIGKILL else ""
    return f"its process was killed by {signal.Signals(-exit_code).name} ({signal.strsignal(-exit_code)}){hint}"
