"""Time per decision at each budget, host by host, and the Pareto front of accuracy against time."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from bench_core.analysis.evidence import Evidence, Outcome, gather, grouped, per_study
from bench_core.analysis.names import CLOCKS, Clock, Key, frame_of
from bench_core.analysis.sampling import Floats, critical_t
from bench_core.store.study import Study

RESOLUTION = 1.15
"""No interval on a time is narrower than this factor: readings in one process understate how much reruns differ."""
FEWEST_SEEDS_FOR_SPREAD = 3
SHORTEST_SECONDS = 1e-12


class Curve(NamedTuple):
    """A method's time at each of its budgets, on one host and one clock."""

    method: Evidence
    host: str
    clock: Clock
    seconds: Floats
    low: Floats
    high: Floats
    fit_seconds: Floats
    disturbed: NDArray[np.bool_]
    """Where every seed's timing was."""


class Time(NamedTuple):
    """One point of a curve."""

    key: Key
    host: str
    clock: Clock
    budget: int | None
    final: bool
    accuracy: float
    seconds: float
    low: float
    high: float
    fit_seconds: float
    disturbed: bool
    pareto: bool


def pareto_front(seconds: ArrayLike, accuracy: ArrayLike) -> NDArray[np.bool_]:
    """Which points no other point beats in time or in accuracy without losing in the other."""
    points, index = np.unique(np.column_stack([seconds, np.negative(accuracy)]), axis=0, return_inverse=True)
    best_before = np.minimum.accumulate(np.concatenate([[np.inf], points[:, 1]]))[:-1]
    return (points[:, 1] < best_before)[index.ravel()]


def time_table(study: Study, clock: Clock = "measured", alone: bool = False) -> pd.DataFrame:
    """Seconds per decision for each method, size, budget and host: the geometric mean over that host's seeds.

    For a measured time, `pareto` says whether it is on the front of its dataset, size and host. For a modelled time
    it says whether it would be, with the modelled times added. A disturbed time is on no front. With `alone`, the
    times are latencies: of one input at a time, in place of a batch.
    """
    return frame_of(Time, (row for row in times(study, alone) if row.clock == clock))


@per_study
def curves(study: Study, alone: bool = False) -> list[Curve]:
    """Every curve of the study."""
    return [
        _curve(method, outcomes, clock, alone)
        for method in gather(study)
        for on_host in grouped(method.outcomes, lambda outcome: outcome.host).values()
        for clock in CLOCKS
        if (outcomes := [outcome for outcome in on_host if np.isfinite(outcome.timings[clock, alone].seconds).all()])
    ]


@per_study
def times(study: Study, alone: bool = False) -> list[Time]:
    """The rows of `time_table`, on both clocks."""
    rows = []
    for rivals in grouped(curves(study, alone), lambda curve: (*curve.method.key[:2], curve.host)).values():
        points = [point for curve in rivals for point in _points(curve)]
        seconds, accuracy = np.array([(point.seconds, point.accuracy) for point in points]).T
        counted = np.array([not point.disturbed for point in points])
        measured = np.array([point.clock == "measured" for point in points])
        front = np.zeros(len(points), dtype=bool)
        for among in (counted, counted & measured):
            front[among] = pareto_front(seconds[among], accuracy[among])
        rows += [point._replace(pareto=bool(on_front)) for point, on_front in zip(points, front, strict=True)]
    return rows


def _curve(method: Evidence, outcomes: list[Outcome], clock: Clock, alone: bool) -> Curve:
    """Over the seeds that were not disturbed, where there are some."""
    disturbed = np.array([outcome.disturbed for outcome in outcomes])
    counted = ~disturbed | disturbed.all(axis=0)
    seeds = counted.sum(axis=0)

    def mean(values: Floats) -> Floats:
        return np.mean(values, axis=0, where=counted)

    *measures, fit_seconds = np.transpose([outcome.timings[clock, alone] for outcome in outcomes], (1, 0, 2))
    logs, least, most = np.log(np.maximum(measures, SHORTEST_SECONDS))
    least, most, centre = least - np.log(RESOLUTION), most + np.log(RESOLUTION), mean(logs)
    freedom = np.maximum(seeds - 1, 1)
    reach = critical_t(freedom) * np.sqrt(mean((logs - centre) ** 2) / freedom)
    # Two seeds cannot tell how much seeds differ, so their interval only spans both.
    enough = seeds >= FEWEST_SEEDS_FOR_SPREAD
    low = np.where(enough, np.minimum(centre - reach, mean(least)), least.min(axis=0, where=counted, initial=np.inf))
    high = np.where(enough, np.maximum(centre + reach, mean(most)), most.max(axis=0, where=counted, initial=-np.inf))
    times = np.exp(centre), np.exp(low), np.exp(high), mean(fit_seconds)
    return Curve(method, outcomes[0].host, clock, *times, np.asarray(disturbed.all(axis=0)))


def _points(curve: Curve) -> list[Time]:
    method = curve.method
    columns = method.sample.mean(method.hits), curve.seconds, curve.low, curve.high, curve.fit_seconds, curve.disturbed
    return [
        Time(method.key, curve.host, curve.clock, budget, budget == method.budgets[-1], *values, pareto=False)  # type: ignore[misc]
        for budget, *values in zip(method.budgets, *(column.tolist() for column in columns), strict=True)
    ]
