"""Time per decision at each budget, host by host, and the Pareto front of accuracy against time."""

from statistics import fmean, median
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from bench_core.analysis.evidence import Evidence, Outcome, gather, grouped, per_study
from bench_core.analysis.names import CLOCKS, Clock, Key, frame_of
from bench_core.analysis.sampling import Floats, critical_t
from bench_core.store.study import Study

RESOLUTION = 1.1
"""No interval on a time is narrower than this factor: repeats in one process understate how much reruns differ."""
SHORTEST_SECONDS = 1e-12


class Curve(NamedTuple):
    """A method's time at each of its budgets, on one host and one clock."""

    method: Evidence
    host: str
    clock: Clock
    seconds: Floats
    margin: Floats
    """The interval runs from `seconds / margin` to `seconds * margin`."""
    fit_seconds: float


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
    pareto: bool


def pareto_front(seconds: ArrayLike, accuracy: ArrayLike) -> NDArray[np.bool_]:
    """Which points no other point beats in time or in accuracy without losing in the other."""
    points, index = np.unique(np.column_stack([seconds, np.negative(accuracy)]), axis=0, return_inverse=True)
    best_before = np.minimum.accumulate(np.concatenate([[np.inf], points[:, 1]]))[:-1]
    return (points[:, 1] < best_before)[index.ravel()]


def time_table(study: Study, clock: Clock = "measured") -> pd.DataFrame:
    """Seconds per decision for each method, size, budget and host: the geometric mean over that host's seeds.

    For a measured time, `pareto` says whether it is on the front of its dataset, size and host. For a modelled time
    it says whether it would be, with the modelled times added.
    """
    return frame_of(Time, (row for row in times(study) if row.clock == clock))


@per_study
def curves(study: Study) -> list[Curve]:
    """Every curve of the study."""
    return [
        _curve(method, outcomes, clock)
        for method in gather(study)
        for on_host in grouped(method.outcomes, lambda outcome: outcome.host).values()
        for clock in CLOCKS
        if (outcomes := [outcome for outcome in on_host if np.isfinite(outcome.seconds[clock]).all()])
    ]


@per_study
def times(study: Study) -> list[Time]:
    """The rows of `time_table`, on both clocks."""
    rows = []
    for rivals in grouped(curves(study), lambda curve: (*curve.method.key[:2], curve.host)).values():
        points = [point for curve in rivals for point in _points(curve)]
        seconds, accuracy = np.array([(point.seconds, point.accuracy) for point in points]).T
        front = pareto_front(seconds, accuracy)
        measured = np.array([point.clock == "measured" for point in points])
        if not measured.all():
            front[measured] = pareto_front(seconds[measured], accuracy[measured])
        rows += [point._replace(pareto=bool(on_front)) for point, on_front in zip(points, front, strict=True)]
    return rows


def _curve(method: Evidence, outcomes: list[Outcome], clock: Clock) -> Curve:
    logs = np.log(np.maximum([outcome.seconds[clock] for outcome in outcomes], SHORTEST_SECONDS))
    if len(outcomes) > 1:
        margin = np.exp(critical_t(len(logs) - 1) * logs.std(axis=0, ddof=1) / np.sqrt(len(logs)))
    elif clock == "measured" and outcomes[0].repeats:
        margin = np.array([_scatter(repeats) for repeats in outcomes[0].repeats])
    else:
        margin = np.ones(len(method.budgets))
    fit_seconds = fmean(outcome.fit_seconds for outcome in outcomes)
    return Curve(
        method, outcomes[0].host, clock, np.exp(logs.mean(axis=0)), np.maximum(margin, RESOLUTION), fit_seconds
    )


def _scatter(repeats: list[float]) -> float:
    """The factor within which most repeats lie. Three median deviations are two standard ones, but ignore a stall."""
    middle = median(repeats or [0.0])
    return 1 + 3 * median(abs(repeat / middle - 1) for repeat in repeats) if middle > 0 else 1.0


def _points(curve: Curve) -> list[Time]:
    method = curve.method
    values = np.array([method.sample.mean(method.hits), curve.seconds, curve.margin]).T.tolist()
    return [
        Time(
            method.key, curve.host, curve.clock, budget, budget == method.budgets[-1], accuracy,
            seconds, seconds / margin, seconds * margin, curve.fit_seconds, pareto=False,
        )
        for budget, (accuracy, seconds, margin) in zip(method.budgets, values, strict=True)
    ]  # fmt: skip
