"""Running jobs on this machine."""

import os
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from multiprocessing.connection import Connection
from tempfile import TemporaryDirectory
from typing import Self

from bench_core.code.announcing import RUN, RUN_VARIABLE
from bench_core.evaluate.cores import SpareCores
from bench_core.execution.jobs import Job, Outcome
from bench_core.execution.preloading import heavy_libraries
from bench_core.files.folders import cache_folder
from bench_core.plugin.helpers import path_without_plugins
from bench_core.store.records import Status

_THREAD_VARIABLES = (
    *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"),
    *("VECLIB_MAXIMUM_THREADS", "NUMBA_NUM_THREADS", "NUMEXPR_NUM_THREADS"),
)


def pinned_threads(threads: int) -> dict[str, str]:
    """The environment that holds the numeric libraries to `threads`."""
    return dict.fromkeys(_THREAD_VARIABLES, str(threads))


def _environment(threads: int) -> dict[str, str]:
    environment = {"NUMBA_THREADING_LAYER": "forksafe"} | dict(os.environ) | pinned_threads(threads)
    environment.pop("MALLOC_TRIM_THRESHOLD_", None)  # Dask's nanny sets it, and it can double the time of array code.
    environment["PYTHONPATH"] = os.pathsep.join(path_without_plugins())
    environment[RUN_VARIABLE] = RUN
    environment["PYTHONHASHSEED"] = "0"
    # A cell's pools are killed, and their trackers then tidy up after them, as they should.
    filters = [environment.get("PYTHONWARNINGS"), "ignore:resource_tracker"]
    return environment | {"PYTHONWARNINGS": ",".join(filter(None, filters))}


class _Worker:
    """The client's end of one supervisor."""

    def __init__(self, job: Job) -> None:
        self.threads, self.libraries = job.limits.threads, heavy_libraries(job.code)
        ours, theirs = socket.socketpair()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "bench_core.execution.supervisor", str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=_environment(job.limits.threads),
                start_new_session=True,  # Ctrl-C goes to the run, which then stops its workers in good order.
            )
        self._socket = ours
        self.connection = Connection(os.dup(ours.fileno()))

    def suits(self, job: Job) -> bool:
        return self.threads == job.limits.threads and self.libraries <= heavy_libraries(job.code)

    def stop(self) -> None:
        """The closed line ends a job in good order, and the signal cuts an import short."""
        with self._socket, suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self.process.terminate()


class LocalPool:
    """Guarded processes, started when they are first needed. Leaving the `with` block ends them all."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._workers: list[_Worker] = []
        self._idle: list[_Worker] = []
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for worker in self._workers:
            worker.stop()
        for worker in self._workers:
            worker.process.wait()

    def run(self, job: Job) -> Outcome:
        """Run one job. Any number of threads may call this at once."""
        with self._lock:
            if self._closed:
                return Outcome(Status.CRASHED, message="the run was stopped", interrupted=True)
            worker = self._worker_for(job)
        try:
            worker.connection.send(job)
            outcome: Outcome = worker.connection.recv()
        except EOFError, OSError:
            worker.connection.close()
            return Outcome(
                Status.CRASHED, message=f"its worker ended with code {worker.process.wait()}", interrupted=True
            )
        with self._lock:
            self._idle.append(worker)
        return outcome

    def _worker_for(self, job: Job) -> _Worker:
        """The idle one that has the least left to load, or a new one in place of any other that is idle."""
        if suitable := [worker for worker in reversed(self._idle) if worker.suits(job)]:
            worker = max(suitable, key=lambda each: len(each.libraries))
            self._idle.remove(worker)
            worker.libraries = heavy_libraries(job.code)
            return worker
        if self._idle:
            retired = self._idle.pop(0)
            retired.stop()
            retired.process.wait()
            retired.connection.close()
            self._workers.remove(retired)
        self._workers.append(_Worker(job))
        return self._workers[-1]

    def run_all(
        self, jobs: Mapping[str, Job], workers: int, meanwhile: Callable[[], None] | None = None
    ) -> Iterator[tuple[str, Outcome]]:
        """Outcomes by key, as they finish. A worker that has no job left offers its core to those that run.

        `meanwhile` is called while the workers start, if there is a core to spare.
        """
        threads = ThreadPoolExecutor(workers)
        with TemporaryDirectory(dir=cache_folder("cores"), ignore_cleanup_errors=True) as folder:
            spare = SpareCores(folder)
            try:
                keys = {threads.submit(self.run, job.sharing(spare)): key for key, job in jobs.items()}
                for _ in range(workers - len(keys)):
                    spare.offer()
                if meanwhile and 0 < len(keys) < workers:
                    meanwhile()
                for future in as_completed(keys):
                    if len(keys) <= workers:
                        spare.offer()
                    yield keys.pop(future), future.result()
            finally:
                threads.shutdown(wait=False, cancel_futures=True)
