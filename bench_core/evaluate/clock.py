"""The time of one call: all the work that it causes, less compiling, importing and waiting for a core."""

import builtins
import importlib
import os
import resource
import signal
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from operator import add, sub
from pathlib import Path
from statistics import fmean
from time import perf_counter, process_time, sleep, thread_time
from typing import Any, NamedTuple

import psutil

from bench_core.evaluate import gauge

GAUGE_EVERY_SECONDS = 0.025
MOST_BACKGROUND_SECONDS = 60.0
_WAITING_PLACES = tuple(
    str(Path(sysconfig.get_path("stdlib"), name))
    for name in ("threading.py", "queue.py", "selectors.py", "concurrent", "multiprocessing")
)
"""A thread whose innermost frame is here waits for work, as an idle pool's does."""


@dataclass(frozen=True)
class Reading[T]:
    """What a call returned, how long it took, and under which conditions."""

    value: T
    seconds: float
    cpu_seconds: float
    """The part of that in which this thread computed."""
    loop_seconds: float
    """The gauge's mean during the call."""
    crowded: bool
    delegated: bool
    """Whether other threads or processes did much of the work. Their waits for a core cannot be subtracted."""


class _Counters(NamedTuple):
    wall: float
    own_cpu: float
    all_cpu: float
    queued: float
    """Waiting for a core."""
    others_queued: float
    sleeps: int

    @classmethod
    def now(cls) -> _Counters:
        queued = _queued_by_thread()
        own_queued = queued.pop(threading.get_native_id(), 0.0)
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        sleeps = resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw
        all_cpu = process_time() + children.ru_utime + children.ru_stime
        return cls(perf_counter(), thread_time(), all_cpu, own_queued, sum(queued.values()), sleeps)

    def since(self, start: _Counters) -> _Counters:
        return _Counters(*map(sub, self, start, strict=True))


_NOTHING = _Counters(0, 0, 0, 0, 0, 0)


def _queued_by_thread() -> dict[int, float]:
    found = {}
    with suppress(OSError):
        for thread in os.listdir("/proc/self/task"):  # noqa: PTH208
            with suppress(OSError), Path(f"/proc/self/task/{thread}/schedstat").open("rb", buffering=0) as file:
                found[int(thread)] = int(file.read().split()[1]) * 1e-9
    return found


def _has_a_stand_in() -> bool:
    """Held to one thread, numba still hands a parallel loop to another, and the caller sleeps until that is done."""
    numba = sys.modules.get("numba")
    if numba is None or numba.config.NUMBA_NUM_THREADS > 1:
        return False
    return threading.active_count() == 1 and psutil.Process().num_threads() == 2


def timed[T](
    call: Callable[[], T], finish: Callable[[Any], Any] | None = None, warm_up: Callable[[], object] = tuple
) -> Reading[Any]:
    """Time one `call()`. With `finish`, also the threads that it leaves running, and then `finish` on its result."""
    conditions, free, unrelated = [gauge.read()], _FreeTime(), busy_threads()
    with free.watching(), _gauging(conditions, free):
        warm_up()
        await_gpu()
        free.spent = _NOTHING
        before, start = _Counters.now(), perf_counter()
        value = call()
        await_gpu()
        patience = await_background(unrelated) if finish else 0.0
        value = finish(value) if finish else value
        wall = perf_counter() - start - patience - free.spent.wall
        used = _Counters.now().since(before).since(free.spent)
    conditions.append(gauge.read())
    if _has_a_stand_in():  # The two threads take turns, so they count as one.
        used = used._replace(own_cpu=used.all_cpu, queued=used.queued + used.others_queued)
    delegated = used.all_cpu - used.own_cpu > max(wall / 10, 1e-4)
    # A call that never slept cost its processor time, whatever else ran. Sleep, as for a GPU or a disk, is a cost too.
    queued = 0.0 if patience else used.queued  # While this thread waited for a core, the others worked on.
    seconds = wall - queued if used.sleeps or delegated else used.own_cpu
    loop_seconds, crowded = map(fmean, zip(*conditions, strict=True))
    seconds = max(min(wall, max(seconds, used.own_cpu)), 1e-9)
    return Reading(value, seconds, min(used.own_cpu, seconds), loop_seconds, crowded > 0.5, delegated)


class _FreeTime:
    """What a call spends on imports, on numba's compiler and its cache, and on the gauge."""

    def __init__(self) -> None:
        self.spent = _NOTHING
        self._depth, self._thread = 0, threading.get_ident()
        self._undo = ExitStack()
        self._watches_numba = False

    def start(self, _: object = None) -> None:
        if threading.get_ident() == self._thread:
            self._depth += 1
            if self._depth == 1:
                self._began = _Counters.now()

    def stop(self, _: object = None) -> None:
        if threading.get_ident() == self._thread:
            if self._depth == 1:
                self.spent = _Counters(*map(add, self.spent, _Counters.now().since(self._began), strict=True))
            self._depth -= 1

    @contextmanager
    def watching(self) -> Iterator[None]:
        with self._undo:
            for owner, name in ((builtins, "__import__"), (importlib, "import_module")):
                self._undo.callback(setattr, owner, name, getattr(owner, name))
                setattr(owner, name, self._freed(getattr(owner, name)))
            self._watch_numba()
            yield

    def _freed(self, importer: Callable[..., Any]) -> Callable[..., Any]:
        def freed(name: str, *arguments: Any, **options: Any) -> Any:
            if self._depth or (name in sys.modules and _has_all(name, *arguments)):
                return importer(name, *arguments, **options)
            self.start()
            try:
                return importer(name, *arguments, **options)
            finally:
                self._watch_numba()
                self.stop()

        return freed

    def _watch_numba(self) -> None:
        if self._watches_numba or not (events := sys.modules.get("numba.core.event")):
            return
        self._watches_numba = True
        listener = type("Listener", (events.Listener,), {"on_start": self.start, "on_end": self.stop})
        self._undo.enter_context(events.install_listener("numba:compiler_lock", listener()))


def _has_all(module: str, _: object = None, __: object = None, names: Any = (), level: int = 0) -> bool:
    """Whether `from module import names` has nothing to load."""
    return not level and all(name in vars(sys.modules[module]) for name in names or ())


@contextmanager
def _gauging(conditions: list[gauge.Conditions], free: _FreeTime) -> Iterator[None]:
    """Read the gauge during a long call. The timer counts processor time, so it cuts no sleep short."""
    if threading.current_thread() is not threading.main_thread() or signal.getitimer(signal.ITIMER_VIRTUAL)[1]:
        yield
        return

    def read(*_: object) -> None:
        free.start()
        conditions.append(gauge.read())
        free.stop()

    previous = signal.signal(signal.SIGVTALRM, read)
    signal.setitimer(signal.ITIMER_VIRTUAL, GAUGE_EVERY_SECONDS, GAUGE_EVERY_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def await_gpu() -> None:
    """A call returns once torch has queued its work on a GPU, long before that work is done."""
    if (cuda := sys.modules.get("torch.cuda")) and cuda.is_initialized():
        for device in range(cuda.device_count()):
            if cuda.memory_reserved(device):  # Waiting on an unused one would start it.
                cuda.synchronize(device)


def await_background(unrelated: set[int]) -> float:
    """Wait until the other threads, but for `unrelated` ones, are idle. Returns the seconds of the last look."""
    if threading.active_count() == 1:
        return 0.0
    deadline = perf_counter() + MOST_BACKGROUND_SECONDS
    while (looked := perf_counter()) < deadline:
        busy = busy_threads()
        sleep(2e-4)  # A pool's thread that was just given work needs a moment to wake.
        if busy | _runnable_threads() | busy_threads() <= unrelated:
            return perf_counter() - looked
    raise RuntimeError(
        f"a thread was still working {MOST_BACKGROUND_SECONDS:g} s after the call returned, so the call cannot be "
        "timed. Join it before returning, or let it wait on a queue or an event"
    )


def busy_threads() -> set[int]:
    frames = sys._current_frames()
    del frames[threading.get_ident()]
    return {thread for thread, frame in frames.items() if not frame.f_code.co_filename.startswith(_WAITING_PLACES)}


def _runnable_threads() -> set[int]:
    """Those that run, or wait for a core or a disk. A pool's thread looks idle until it enters Python code."""
    found = set()
    for thread in threading.enumerate():
        with suppress(OSError):
            state = Path(f"/proc/self/task/{thread.native_id}/stat").read_bytes().rpartition(b")")[2].split()[0]
            if state in (b"R", b"D") and thread.ident and thread is not threading.current_thread():
                found.add(thread.ident)
    return found
