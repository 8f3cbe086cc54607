"""The timing protocol: compilation and warm-up are left out, and short timings repeat until they are stable."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import median
from time import perf_counter
from typing import Any, Generic, TypeVar

T = TypeVar("T")

LONG_SECONDS = 0.25
"""A call this long is timed once: its warm-up is a small part of it."""
VERY_LONG_SECONDS = 20.0
"""The same, for a call during which a library was imported."""
MOST_SAMPLES = 25
STABLE_WITHIN = 0.05


@dataclass(frozen=True)
class Timing(Generic[T]):
    """What the first call returned, and the seconds of each timed call."""

    value: T
    samples: tuple[float, ...]

    @property
    def seconds(self) -> float:
        return median(self.samples)


def measure(call: Callable[..., T], prepare: Callable[[], tuple[Any, ...]] = tuple) -> Timing[T]:
    """Time `call(*prepare())`. `prepare` runs off the clock before every call, so that each gets fresh arguments."""
    arguments = prepare()
    modules = len(sys.modules)
    with _compilation() as compiling:
        start = perf_counter()
        value = call(*arguments)
        first = perf_counter() - start
    first -= sum(compiling)
    if first >= max(sum(compiling), LONG_SECONDS if len(sys.modules) == modules else VERY_LONG_SECONDS):
        return Timing(value, (first,))
    samples: list[float] = []
    while not _enough(samples):
        arguments = prepare()
        start = perf_counter()
        call(*arguments)
        samples.append(perf_counter() - start)
    return Timing(value, tuple(samples))


def _enough(samples: list[float]) -> bool:
    if sum(samples) >= LONG_SECONDS or len(samples) >= MOST_SAMPLES:
        return True
    latest = samples[-3:]
    return len(latest) == 3 and max(latest) <= min(latest) * (1 + STABLE_WITHIN)


@contextmanager
def _compilation() -> Iterator[list[float]]:
    """Collect the seconds that numba spends compiling, or loading from its cache."""
    spent: list[float] = []
    if "numba" in sys.modules:
        from numba.core.event import install_timer

        with install_timer("numba:compiler_lock", spent.append):
            yield spent
    else:
        yield spent
