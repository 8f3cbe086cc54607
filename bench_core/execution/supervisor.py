"""A process that keeps libraries loaded and forks one guarded child for each job.

It runs no plugin code itself, so it outlives whatever a child does. It ends, with its child, when its client's end of
the connection closes, which the system does even for a client that is killed. Unlike multiprocessing's fork server it
never imports the caller's `__main__`, and a daemon, such as a Dask worker, may start it.
"""

import gc
import math
import os
import platform
import signal
import sys
import time
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from multiprocessing.connection import Connection, Pipe, wait
from pathlib import Path
from pkgutil import resolve_name
from typing import NoReturn

import psutil

from bench_core.code.sources import is_installed, trace
from bench_core.evaluate import gauge
from bench_core.execution.child import perform
from bench_core.execution.jobs import Job, Limits, Outcome
from bench_core.execution.provenance import machine
from bench_core.plugin.registry import put_on_path
from bench_core.plugin.settings import validate
from bench_core.store.records import Status

_POLL_SECONDS = 0.05
_FAMILY_SECONDS = 0.5
"""Listing a child's own children reads every process on the system, so it is done less often."""


class Supervisor:
    def __init__(self, client: Connection) -> None:
        self._client = client
        self._prepared: set[tuple[str, ...]] = set()
        self._loaded: set[str] = set()
        self._learned: list[str] = []

    def serve(self) -> None:
        with suppress(EOFError, ConnectionError):
            while True:
                job: Job = self._client.recv()
                self._prepare(job)
                self._client.send(replace(self._guard(job), host=platform.node(), machine=machine()))

    def _prepare(self, job: Job) -> None:
        """Do here, once, what every child would otherwise repeat."""
        put_on_path(job.origins)
        self._preload(self._learned)
        if job.code.roots not in self._prepared:
            self._prepared.add(job.code.roots)
            self._preload(sorted(trace(job.code.roots, job.code.packages).preloads))
            job.code.differences()  # It fills the caches of parsed sources and of versions.
            validate(Limits, vars(job.limits), "")  # pydantic scans every installed package on its first use.
            if "numba" in sys.modules:
                _start_numba()
        gauge.baseline.share()
        gc.freeze()

    def _preload(self, names: Iterable[str]) -> None:
        for name in names:
            if self._client.poll():
                raise EOFError
            if name not in self._loaded:
                self._loaded.add(name)
                with suppress(Exception), warnings.catch_warnings(action="ignore"):  # The child reports any fault.
                    resolve_name(name)

    def _guard(self, job: Job) -> Outcome:
        results, sender = Pipe(duplex=False)
        if (pid := os.fork()) == 0:
            self._client.close()
            _be_child(job, sender)
        sender.close()
        family = _Family(pid)
        try:
            outcome = self._watch(family, results, job.limits)
        finally:
            results.close()
            exit_code, peak = family.end()
        return replace(outcome or Outcome(Status.CRASHED, message=_cause_of_death(exit_code)), peak_memory_bytes=peak)

    def _watch(self, family: "_Family", results: Connection, limits: Limits) -> Outcome | None:
        """Wait for the child's outcome, or for a limit. None means that the child died without a word."""
        deadline = time.monotonic() + limits.seconds
        while True:
            ready = wait([self._client, results], _POLL_SECONDS)
            if self._client in ready:
                raise EOFError
            if ready or not family.is_alive():
                with suppress(EOFError, OSError):
                    if results.poll():
                        outcome, self._learned, gauge.baseline = results.recv()
                        return outcome
                return None
            if time.monotonic() > deadline:
                return Outcome(Status.TIMEOUT, message=f"it ran for more than timeout={limits.seconds:g} seconds")
            if family.exceeds(limits.memory_gib * 2**30):
                return Outcome(Status.OUT_OF_MEMORY, message=f"it used more than memory_gib={limits.memory_gib:g}")


@cache
def _start_numba() -> None:
    """numba loads its implementations with the first function that it compiles, or reads from its cache."""
    sys.modules["numba"].njit(lambda: 0)()


class _Family:
    """A child and the processes that it starts."""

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
        with suppress(OSError):
            os.killpg(self._child.pid, signal.SIGKILL)
        for process in (self._child, *self._descendants):
            with suppress(psutil.Error):
                process.kill()
        _, status, usage = os.wait4(self._child.pid, 0)
        return os.waitstatus_to_exitcode(status), usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _proportional_bytes(process: psutil.Process) -> int:
    sizes = process.memory_full_info()
    return getattr(sizes, "pss", sizes.uss)  # macOS has no proportional size.


def _be_child(job: Job, sender: Connection) -> NoReturn:
    try:
        os.setpgid(0, 0)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.alarm(math.ceil(job.limits.seconds) + 5)  # In case the supervisor itself is killed.
        known = set(sys.modules)
        outcome = perform(job)
        sys.stdout.flush()
        sys.stderr.flush()
        libraries = _libraries_imported(known, job) if outcome.status is Status.OK else []
        sender.send((outcome, libraries, gauge.baseline))
    finally:
        os._exit(0)


def _libraries_imported(known: set[str], job: Job) -> list[str]:
    """Library modules that the job imported as it ran, so that later children can start with them."""
    plugins = {"bench_core", *job.code.packages}
    return [
        name
        for name, module in list(sys.modules.items())
        if name not in known
        and (top := name.partition(".")[0]) not in plugins
        and (
            top in sys.stdlib_module_names or is_installed(Path(getattr(module, "__dict__", {}).get("__file__") or ""))
        )
    ]


def _cause_of_death(exit_code: int) -> str:
    if exit_code >= 0:
        return f"its process exited with code {exit_code} before it finished"
    hint = ", which the system sends when it runs out of memory" if exit_code == -signal.SIGKILL else ""
    return f"its process was killed by {signal.Signals(-exit_code).name} ({signal.strsignal(-exit_code)}){hint}"


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        Supervisor(Connection(int(sys.argv[1]))).serve()
    finally:
        os._exit(0)  # Unloading the libraries in good order takes a second and saves nothing.
