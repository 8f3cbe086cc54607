"""Running cells on Dask. Data and one-file plugins travel with the cells, so no file system is shared."""

import asyncio
import hashlib
import logging
import sys
import threading
import time
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

from bench_core.code.sources import trace
from bench_core.errors import InputError
from bench_core.evaluate.evaluation import Evaluation
from bench_core.execution.jobs import Job, Outcome
from bench_core.execution.local import LocalPool
from bench_core.files.atomic import write_atomically
from bench_core.files.folders import cache_folder
from bench_core.plugin.registry import Origin, describe
from bench_core.store.records import Status

Files = dict[str, bytes]

MOST_INTERRUPTIONS = 3
"""How often a cell is run again that was killed while its worker lived on."""
_LAST_WORDS_SECONDS = 3

_pools: dict[str, LocalPool] = {}
"""On a Dask worker: the guarded processes of each run."""
_lock = threading.Lock()


@dataclass
class _Parcel:
    content: Any
    future: Any = None


class Cluster:
    """A connection to a scheduler."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError("cluster= needs Dask.\nIn the checkout, run: pip install '.[cluster]'") from None
        try:
            self._client = Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"cannot reach a Dask scheduler at {address}: {error}\nStart one with `dask scheduler`."
            ) from None
        self._known: dict[Any, _Parcel] = {}
        self._run = f"bench-core-run-{uuid4().hex}"
        # The scheduler forgets this task when the client goes, which is how the workers learn that the run is over.
        self._anchor = self._client.submit(bool, key=self._run)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        logging.getLogger("distributed").setLevel(logging.ERROR)
        self._client.close()  # The workers notice, and end this run's processes.

    @property
    def slots(self) -> int:
        """The most cells that run at once on one host."""
        hosts: dict[str, int] = {}
        for worker in self._client.scheduler_info(n_workers=-1)["workers"].values():
            hosts[worker["host"]] = hosts.get(worker["host"], 0) + worker["nthreads"]
        return max(hosts.values(), default=0)

    def run_all(self, jobs: Mapping[str, Job[Evaluation]]) -> Iterator[tuple[str, Outcome]]:
        """Outcomes by key, as they finish. The cells of a lost worker run again, however many workers are lost."""
        from distributed import KilledWorker, as_completed

        if jobs and not self.slots:
            print("waiting for a Dask worker to join", file=sys.stderr)
        parcels = {key: self._parcels(job) for key, job in jobs.items()}
        keys = {self._submit(job, parcels[key]): key for key, job in jobs.items()}
        interruptions: Counter[str] = Counter()
        for future in (pending := as_completed(keys, loop=self._client.loop)):
            key = keys.pop(future)
            try:
                outcome = future.result()
                interruptions[key] += outcome.interrupted
                is_lost = outcome.interrupted and interruptions[key] <= MOST_INTERRUPTIONS
            except KilledWorker:  # Dask blames a lost worker on every task that it held, started or not.
                is_lost = True
            except Exception as error:
                if self._client.status != "running" or future.cancelled():
                    raise ConnectionError("the connection to the Dask scheduler was lost") from error
                outcome = Outcome(Status.ERROR, message=f"the Dask worker could not start it: {describe(error)}")
                is_lost = False
            if is_lost:
                keys[again := self._submit(jobs[key], parcels[key])] = key
                pending.add(again)
            else:
                yield key, outcome

    def _parcels(self, job: Job[Evaluation]) -> tuple[_Parcel, _Parcel]:
        """The job's data and its plugins' files, read now, and shared with the other jobs that need them."""
        if job.task.data_file not in self._known:
            self._known[job.task.data_file] = _Parcel(Path(job.task.data_file).read_bytes())
        if (code := (job.origins, job.code.roots)) not in self._known:
            self._known[code] = _Parcel({each: _local_files(job, each) for each in job.origins if each.folder})
        return self._known[job.task.data_file], self._known[code]

    def _submit(self, job: Job[Evaluation], parcels: tuple[_Parcel, _Parcel]) -> Any:
        for parcel in parcels:
            if parcel.future is None or parcel.future.status == "error":
                parcel.future = self._send(parcel.content)
        futures = (parcel.future for parcel in parcels)
        return self._client.submit(_run_on_worker, _Opaque((self._run, job)), *futures, pure=False)

    def _send(self, content: Any) -> Any:
        """As a task, not scattered: then the scheduler can make it again when a worker is lost."""
        with warnings.catch_warnings(action="ignore"):  # Dask warns of large graphs.
            return self._client.submit(_Opaque.open, _Opaque(content), pure=False)


class _Opaque:
    """Keeps Dask from searching a value for tasks."""

    def __init__(self, content: Any) -> None:
        self.content = content

    def open(self) -> Any:
        return self.content


def _local_files(job: Job, origin: Origin) -> Files:
    """A one-file plugin and its helpers, by their paths inside its folder. Installed plugins are not sent."""
    installed = {"bench_core", *job.code.packages} - {each.module for each in job.origins if each.folder}
    folder = Path(origin.folder or "")
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for module, path in trace([origin.module, *job.code.roots], job.code.packages, job.code.folders).files.items()
        if path.is_relative_to(folder) and module.partition(".")[0] not in installed
    }


def _run_on_worker(wrapped: _Opaque, data: bytes, plugins: dict[Origin, Files]) -> Outcome:
    run, job = wrapped.open()
    data_file = _placed("data", {"data.pickle": data}) / "data.pickle"
    origins = tuple(
        replace(each, folder=str(_placed("plugins", plugins[each]))) if each.folder else each for each in job.origins
    )
    code = replace(job.code, folders=tuple(dict.fromkeys(each.folder for each in origins if each.folder)))
    outcome = _pool(run).run(replace(job, origins=origins, code=code, task=replace(job.task, data_file=str(data_file))))
    if outcome.interrupted:
        time.sleep(_LAST_WORDS_SECONDS)  # A node that is being stopped takes this worker too, and the outcome with it.
    return outcome


def _placed(purpose: str, files: Files) -> Path:
    """The folder in this worker's cache that holds `files`."""
    listing = repr(sorted((name, hashlib.sha256(content).hexdigest()) for name, content in files.items()))
    folder = cache_folder(f"received/{purpose}") / hashlib.sha256(listing.encode()).hexdigest()[:24]
    for name, content in files.items():
        if not ((folder / name).exists() and (folder / name).read_bytes() == content):
            write_atomically(folder / name, content)
    return folder


def _pool(run: str) -> LocalPool:
    from distributed import get_worker

    with _lock:
        if run not in _pools:
            _pools[run] = LocalPool()
            worker = get_worker()
            worker.loop.add_callback(_close_after_run, worker, run)
        return _pools[run]


async def _close_after_run(worker: Any, run: str) -> None:
    """Dask cannot cancel a running task, so each worker watches for the end of the run, however that comes."""
    try:
        while (await worker.scheduler.get_task_status(keys=[run]))[run] not in (None, "released", "forgotten"):
            await asyncio.sleep(1)
    finally:
        await asyncio.to_thread(_pools.pop(run).close)
