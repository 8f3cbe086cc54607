"""From readings of the clock to a time with its interval. A slowed reading is taken again, or else corrected."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import median
from time import perf_counter
from typing import Any

from bench_core.evaluate import gauge
from bench_core.evaluate.clock import Reading, timed

LONG_SECONDS = 0.25
"""One calm reading of a call this long is enough."""
BRIEF_SECONDS = 1.5e-4
"""A call this short is read once, as each reading at first sight costs a fork. Cold caches may have doubled it."""
WARMED_SECONDS = 0.005
"""`measure` precedes a shorter call by another, as reading the gauge cools the processor's caches."""
PATIENCE_SECONDS = 1.0
MOST_READINGS = 8
AGREE_WITHIN = 1.1
CALM_SLOWDOWN = 1.15
CROWDING = 1.5
"""The most by which programs on the other cores were seen to slow a call, through the caches and the memory."""
MOST_SLOWDOWN = 2.0
"""Past this, the gauge is no guide to what a call would have taken."""


@dataclass(frozen=True)
class Timing[T]:
    """What the first call returned, and the seconds of the calls that count."""

    value: T
    samples: tuple[float, ...]
    below: float = 1.0
    above: float = 1.0
    """The factors by which the time on a quiet machine may be shorter, and longer."""
    disturbed: bool = False

    @property
    def seconds(self) -> float:
        return median(self.samples)

    @property
    def bounds(self) -> tuple[float, float]:
        return min(self.samples) / self.below, self.seconds * self.above


def measure[T](call: Callable[..., T], prepare: Callable[[], tuple[Any, ...]] = tuple) -> Timing[T]:
    """Time `call(*prepare())`, warm. `prepare` runs off the clock before every call, to give it fresh arguments."""
    first = timed(partial(call, *prepare()))
    if first.seconds >= LONG_SECONDS:
        return timing_of([first])

    def read() -> Reading[T]:
        warm_up = partial(call, *prepare()) if first.seconds < WARMED_SECONDS else tuple
        return timed(partial(call, *prepare()), warm_up=warm_up)

    return replace(timing_of(take_readings(read, brief_seconds=0)), value=first.value)


def take_readings[T](
    read: Callable[[], Reading[T]], brief_seconds: float = BRIEF_SECONDS, folds: int = 1
) -> list[Reading[T]]:
    """Read until the calm readings agree, or until more would cost too much.

    The `folds` of a cell share its readings, as their times are averaged. Only a disturbed one takes more.
    """
    readings: list[Reading[T]] = []
    deadline = perf_counter() + PATIENCE_SECONDS
    while not readings or (not _settled(readings) and perf_counter() < deadline):
        readings.append(read())
        gauge.baseline.history.append(readings[-1].loop_seconds)
        has_its_share = readings[0].seconds < brief_seconds or len(readings) * folds >= MOST_READINGS
        if has_its_share and not timing_of(readings).disturbed:
            break
    return readings


def timing_of[T](readings: Sequence[Reading[T]]) -> Timing[T]:
    """The calm readings count. Without any, all do, each with its processor time divided by the gauge's slowdown."""
    value, calm = readings[0].value, _calm(readings)
    crowding = CROWDING if all(each.crowded for each in calm or readings) else 1.0
    cold = 2.0 if readings[0].seconds < BRIEF_SECONDS else 1.0
    if calm:
        return Timing(value, tuple(each.seconds for each in calm), below=max(crowding, cold))
    slowdowns = [gauge.baseline.slowdown(each.loop_seconds) for each in readings]
    corrected = tuple(
        each.seconds - each.cpu_seconds * (1 - 1 / slowdown) for each, slowdown in zip(readings, slowdowns, strict=True)
    )
    above = max(1.0, min(each.seconds for each in readings) / median(corrected))
    disturbed = min(slowdowns) >= MOST_SLOWDOWN or all(each.crowded and each.delegated for each in readings)
    return Timing(value, corrected, max(crowding, cold) * median(slowdowns) ** 0.5, above, disturbed)


def _settled[T](readings: Sequence[Reading[T]]) -> bool:
    calm = sorted(each.seconds for each in _calm(readings))
    if len(readings) >= MOST_READINGS or sum(calm) >= LONG_SECONDS:
        return True
    return len(calm) > 1 and calm[len(calm) // 2] <= calm[0] * AGREE_WITHIN


def _calm[T](readings: Sequence[Reading[T]]) -> list[Reading[T]]:
    steady = [each for each in readings if gauge.baseline.slowdown(each.loop_seconds) <= CALM_SLOWDOWN]
    return [each for each in steady if not (each.crowded and each.delegated)]
