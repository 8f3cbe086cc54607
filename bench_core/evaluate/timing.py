"""From readings of the clock to a time with its interval. A disturbed reading is taken again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import median
from time import perf_counter
from typing import Any, Generic, TypeVar

from bench_core.evaluate import gauge
from bench_core.evaluate.clock import Reading, timed

T = TypeVar("T")

LONG_SECONDS = 0.25
"""One calm reading of a call this long is enough."""
PATIENCE_SECONDS = 1.0
MOST_READINGS = 8
AGREE_WITHIN = 1.1
CALM_SLOWDOWN = 1.12
CROWDING = 1.25
"""The most by which programs on the other cores were seen to slow a call, through the caches and the memory."""
MOST_DOUBT = 2.0


@dataclass(frozen=True)
class Timing(Generic[T]):
    """What the first call returned, and the seconds of the calls that count."""

    value: T
    samples: tuple[float, ...]
    doubt: float = 1.0
    """The factor by which other programs may have lengthened them."""

    @property
    def seconds(self) -> float:
        return median(self.samples)

    @property
    def disturbed(self) -> bool:
        return self.doubt >= MOST_DOUBT


def measure(call: Callable[..., T], prepare: Callable[[], tuple[Any, ...]] = tuple) -> Timing[T]:
    """Time `call(*prepare())`, warm. `prepare` runs off the clock before every call, to give it fresh arguments."""
    first = timed(partial(call, *prepare()))
    if first.seconds >= LONG_SECONDS:
        return timing_of([first])
    warm = timing_of(take_readings(lambda: timed(partial(call, *prepare()))))
    return Timing(first.value, warm.samples, warm.doubt)


def take_readings(read: Callable[[], Reading[T]], least: int = 1) -> list[Reading[T]]:
    """Read until the calm readings agree, or until more would cost too much."""
    readings: list[Reading[T]] = []
    deadline = perf_counter() + PATIENCE_SECONDS
    while len(readings) < least or (not _settled(readings) and perf_counter() < deadline):
        readings.append(read())
        gauge.HISTORY.append(readings[-1].loop_seconds)
    return readings


def timing_of(readings: Sequence[Reading[T]]) -> Timing[T]:
    """The calm readings count or, without any, the least disturbed one."""
    counted = _calm(readings) or [min(readings, key=_doubt)]
    return Timing(readings[0].value, tuple(each.seconds for each in counted), median(map(_doubt, counted)))


def _settled(readings: Sequence[Reading[T]]) -> bool:
    calm = sorted(each.seconds for each in _calm(readings))
    if len(readings) >= MOST_READINGS or sum(calm) >= LONG_SECONDS:
        return True
    return len(calm) > 1 and calm[len(calm) // 2] <= calm[0] * AGREE_WITHIN


def _calm(readings: Sequence[Reading[T]]) -> list[Reading[T]]:
    steady = [each for each in readings if gauge.slowdown(each.loop_seconds) <= CALM_SLOWDOWN]
    return [each for each in steady if not (each.crowded and each.delegated)]


def _doubt(reading: Reading[T]) -> float:
    slowdown = gauge.slowdown(reading.loop_seconds)
    if reading.crowded:
        return slowdown * (MOST_DOUBT if reading.delegated else CROWDING)
    return slowdown
