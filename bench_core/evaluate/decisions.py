"""A fitted estimator's decisions, and their time at first sight: in a batch, and for one input at a time."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bench_core.evaluate.clock import Reading, await_background, await_gpu, busy_threads, timed
from bench_core.evaluate.copies import in_a_copy
from bench_core.evaluate.estimators import Answers, fresh, realised
from bench_core.evaluate.timing import Timing, take_readings, timing_of
from bench_core.plugin.data import Data, Split

WARM_UP_SECONDS = 0.04
SINGLES_SECONDS = 0.03
FEWEST_SINGLES, MOST_SINGLES = 4, 256
REMEMBERED_RATIO = 3.0
SHORTEST_REMEMBERED_SECONDS = 2e-5
"""Below this, a warm cache in the processor can explain such a ratio."""


class Decisions(NamedTuple):
    """What one budget gives on one split."""

    answers: Answers
    batch: Timing
    """Of all the test inputs together."""
    alone: Timing
    """Of one test input, on average."""
    alone_error: float
    """The relative standard error of that mean, from timing only some of the inputs."""
    deferred_seconds: float
    """Work that the estimator left for its first calls."""
    input_seconds: NDArray[np.float64]
    """Of each test input alone, in the split's order, if all were timed. Otherwise empty."""


@dataclass(frozen=True)
class Decider:
    """One estimator at one budget. This process warms up on training inputs; only its copies see test inputs."""

    decide: Callable[[Any, NDArray[np.str_]], Answers]
    data: Data
    split: Split
    fewest_singles: int = FEWEST_SINGLES

    def run(self) -> Decisions:
        deferred, warm_count, single_seconds = self._warm_up()
        count = max(self.fewest_singles, min(int(SINGLES_SECONDS / single_seconds), MOST_SINGLES))
        singles = spread_over(self.split.test, count)
        read = partial(take_readings, folds=len(self.data.splits))
        readings = read(partial(in_a_copy, partial(self._one_at_a_time, singles)))
        if len(readings) == 1 and np.median(readings[0].value) > SHORTEST_REMEMBERED_SECONDS:
            readings.append(in_a_copy(partial(self._one_at_a_time, singles)))
        if len(readings) > 1 and remembers(readings[0].value, readings[1].value):
            raise RuntimeError(
                "it answers much sooner for an input that it has met, from a file or from a process that cannot be "
                "copied, so its time at first sight cannot be measured. Remove that cache"
            )
        alone, is_quick = timing_of(readings), warm_count == len(self.split.test)
        batch = timing_of(read(partial(in_a_copy, partial(self._together, warm_count, is_quick))))
        each = np.min([reading.value for reading in readings], axis=0)
        error = each.std() / each.mean() * math.sqrt(1 / len(singles) - 1 / len(self.split.test))
        per_input = replace(alone, samples=tuple(seconds / len(singles) for seconds in alone.samples))
        in_order = np.zeros(0)
        if self.fewest_singles >= len(self.split.test):
            shares = each[np.argsort(spread_over(np.arange(len(singles)), count))] / each.sum()
            in_order = shares * alone.seconds  # The whole reading is free of waits for a core, unlike its parts.
        return Decisions(batch.value, batch, per_input, float(error), deferred, in_order)

    def _call(self, rows: NDArray[np.integer]) -> Callable[[], Any]:
        return partial(self.decide, fresh(self.data.inputs, rows), self.data.ids[rows])

    def _training(self, count: int) -> NDArray[np.integer]:
        return np.resize(self.split.train, count)

    def _warm_up(self) -> tuple[float, int, float]:
        """Call twice on ever larger batches: what the first calls cost extra, the last size, and one input's time."""
        deferred, count, single_seconds = 0.0, 1, math.inf
        while True:
            first, second = (timed(self._call(self._training(count)), realised).seconds for _ in range(2))
            if first > 2 * second + 1e-3:
                deferred += first - second
            single_seconds = second if count == 1 else single_seconds
            if count == len(self.split.test) or second > WARM_UP_SECONDS / 2:
                return deferred, count, single_seconds
            count = min(int(count * WARM_UP_SECONDS / second), len(self.split.test))

    def _together(self, warm_count: int, is_quick: bool) -> Reading[Answers]:
        # A copy shares its parent's memory until it writes there, and the first write to each page is slow.
        warming = [self._call(self._training(warm_count)) for _ in range(2 if is_quick else 1)]
        return timed(self._call(self.split.test), realised, partial(each_time, warming))

    def _one_at_a_time(self, rows: NDArray[np.integer]) -> Reading[list[float]]:
        warming = [self._call(row) for row in self._training(2 + len(rows) // 8)[:, None]]
        calls = [self._call(row) for row in rows[:, None]]
        reading = timed(partial(each_time, calls), warm_up=partial(each_time, warming))
        seconds = min(reading.seconds, sum(reading.value))
        return replace(reading, seconds=seconds, cpu_seconds=min(reading.cpu_seconds, seconds))


def spread_over(rows: NDArray[np.integer], count: int) -> NDArray[np.integer]:
    """At most `count` of the rows, always the same, in an order that says nothing."""
    return np.random.default_rng(0).permutation(rows)[:count]


def each_time(calls: Sequence[Callable[[], Any]]) -> list[float]:
    """The seconds of each call."""
    seconds, unrelated = [], busy_threads()
    for call in calls:
        start = perf_counter()
        answers = call()
        await_gpu()
        patience = await_background(unrelated)
        realised(answers)
        seconds.append(perf_counter() - start - patience)
    return seconds


def remembers(first: Sequence[float], again: Sequence[float]) -> bool:
    """Whether nearly every input was answered several times sooner when it came again."""
    sooner = np.array(first) > np.maximum(REMEMBERED_RATIO * np.array(again), SHORTEST_REMEMBERED_SECONDS)
    return len(sooner) >= FEWEST_SINGLES and sooner.mean() >= 0.75
