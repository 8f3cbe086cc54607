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
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from multiprocessing.connection import Connection, Pipe, wait
from typing import NoReturn

from bench_core.evaluate import gauge
from bench_core.execution import preloading
from bench_core.execution.child import perform
from bench_core.execution.family import Family, cause_of_death
from bench_core.execution.jobs import Job, Limits, Outcome
from bench_core.execution.observation import Observer
from bench_core.execution.provenance import machine
from bench_core.execution.verification import Verifier
from bench_core.plugin.settings import validate
from bench_core.store.records import Status

_POLL_SECONDS = 0.05
_FROM_OUTSIDE = (-signal.SIGTERM, -signal.SIGKILL, -signal.SIGHUP)


class Supervisor:
    def __init__(self, client: Connection) -> None:
        self._client = client
        validate(Limits, vars(Limits(1, 1, 1)), "")  # pydantic scans every installed package on its first use.
        self._plumbing = set(sys.modules)
        self._libraries: set[str] = set()
        self._loaded: set[str] = set()
        self._learned: list[str] = []
        self._verifier = Verifier()

    def serve(self) -> None:
        with suppress(EOFError, ConnectionError):
            while True:
                outcome = self._run(self._client.recv())
                self._client.send(replace(outcome, host=platform.node(), machine=machine()))

    def _run(self, job: Job) -> Outcome:
        self._preload([*self._learned, *job.code.preloads])
        if mismatch := self._verifier.before(job):
            return mismatch
        gauge.baseline.share()
        gc.freeze()
        observer, named = Observer(job.code.packages, job.code.folders), self._verifier.named_files(job)
        signal.signal(signal.SIGTERM, signal.SIG_IGN)  # The child must not be left behind; the closed line stops us.
        try:
            outcome = self._guard(job, observer, named)
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
        observed = observer.finish()
        observed.libraries |= self._libraries
        return self._verifier.after(job, outcome, observed) if outcome.status is Status.OK else outcome

    def _preload(self, names: Iterable[str]) -> None:
        if new := [name for name in names if name not in self._loaded]:
            for name in new:
                if self._client.poll():
                    raise EOFError
                preloading.preload(name)
            self._loaded.update(new)
            self._libraries = preloading.libraries_among(sys.modules.keys() - self._plumbing)

    def _guard(self, job: Job, observer: Observer, named: list[str]) -> Outcome:
        results, sender = Pipe(duplex=False)
        if (pid := os.fork()) == 0:
            self._client.close()
            _be_child(job, sender, observer, named)
        sender.close()
        family = Family(pid)
        try:
            outcome = self._watch(family, results, job.limits, partial(job.spare.lent_to, pid))
        finally:
            results.close()
            exit_code, peak = family.end()
            job.spare.reclaim(pid)
        if outcome is None:
            outcome = Outcome(Status.CRASHED, message=cause_of_death(exit_code), interrupted=exit_code in _FROM_OUTSIDE)
        return replace(outcome, peak_memory_bytes=peak)

    def _watch(
        self, family: Family, results: Connection, limits: Limits, borrowed: Callable[[], int]
    ) -> Outcome | None:
        """Wait for the child's outcome, or for a limit. None means that the child died without a word.

        Each core that it has `borrowed` brings the memory of the worker that left it idle.
        """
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
            if family.exceeds(limits.memory_gib * 2**30 * (1 + borrowed())):
                return Outcome(Status.OUT_OF_MEMORY, message=f"it used more than memory_gib={limits.memory_gib:g}")


def _be_child(job: Job, sender: Connection, observer: Observer, named: list[str]) -> NoReturn:
    try:
        os.setpgid(0, 0)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.alarm(math.ceil(job.limits.seconds) + 5)  # In case the supervisor itself is killed.
        known = set(sys.modules)
        observer.start(named)
        outcome = perform(job)
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
        learned = preloading.worth_preloading(known) if outcome.status is Status.OK else []
        sender.send((outcome, learned, gauge.baseline))
    finally:
        os._exit(0)


if __name__ == "__main__":
    Supervisor(Connection(int(sys.argv[1]))).serve()
    os._exit(0)  # Unloading the libraries in good order takes a second and saves nothing.
