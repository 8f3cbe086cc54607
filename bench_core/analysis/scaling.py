"""Polynomial and exponential fits of time against size."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bench_core.analysis.evidence import grouped, per_study
from bench_core.analysis.names import Clock, frame_of
from bench_core.analysis.sampling import LEVEL, Estimate, Floats, Partition, critical_t
from bench_core.analysis.targets import Finish, finishes, targets_of
from bench_core.analysis.times import SHORTEST_SECONDS, Time, times
from bench_core.store.study import Study

FEWEST_SIZES = 3
"""Two points fit any law, and leave nothing from which to judge the error."""
Law = Literal["polynomial", "exponential", "undecided"]


@dataclass(frozen=True)
class Line:
    """A least-squares line through log time against `scale(size)`."""

    scale: Callable[[Floats], Floats]
    centre: float
    level: float
    slope: float
    spread: float
    """The sum of squares of the scaled sizes about `centre`."""
    residual: float
    """The sum of squares of the residuals."""
    count: int

    @classmethod
    def fit(cls, scale: Callable[[Floats], Floats], sizes: Floats, logs: Floats) -> Line:
        centre, level = scale(sizes).mean(), logs.mean()
        offsets = scale(sizes) - centre
        spread = float(offsets @ offsets)
        slope = float(offsets @ logs) / spread
        residual = max(((logs - level - slope * offsets) ** 2).sum(), 1e-24)
        return cls(scale, centre, level, slope, spread, residual, len(sizes))

    @property
    def slopes(self) -> Floats:
        """The slope and its interval."""
        reach = critical_t(self.count - 2) * np.sqrt(self.residual / (self.count - 2) / self.spread)
        return self.slope + reach * np.array([0, -1, 1])

    def at(self, sizes: Floats) -> Floats:
        return self.level + self.slope * (self.scale(sizes) - self.centre)

    def resample(self, sizes: Floats, count: int, rng: np.random.Generator) -> Floats:
        """A parametric bootstrap of the line. It draws the noise level too, which few sizes leave uncertain."""
        noise = np.sqrt(self.residual / rng.chisquare(self.count - 2, count))
        errors = noise[:, None] * rng.standard_normal((count, 2)) / np.sqrt([self.count, self.spread])
        return self.at(sizes) + errors[:, :1] + errors[:, 1:] * (self.scale(sizes) - self.centre)


@dataclass(frozen=True)
class Scaling:
    """Time as a · size^exponent and as b · growth^size."""

    sizes: Floats
    seconds: Floats
    polynomial: Line
    exponential: Line
    floor_seconds: float = 0.0
    """What the method takes at the least, as at its smallest budget. No fitted time is shorter."""

    @property
    def exponent(self) -> Estimate:
        return Estimate(*self.polynomial.slopes.tolist())

    @property
    def growth(self) -> Estimate:
        """The factor by which time grows with each unit of size."""
        with np.errstate(over="ignore"):
            return Estimate(*np.exp(self.exponential.slopes).tolist())

    @property
    def polynomial_weight(self) -> float:
        """The probability of the polynomial law, if one of the two holds and they were equally likely before."""
        log_odds = (len(self.sizes) - 2) / 2 * np.log(self.exponential.residual / self.polynomial.residual)
        return float(1 + np.tanh(log_odds / 2)) / 2

    @property
    def better(self) -> Law:
        weight = self.polynomial_weight
        return "polynomial" if weight > 1 - LEVEL else "exponential" if weight < LEVEL else "undecided"

    @property
    def closer(self) -> Line:
        return self.polynomial if self.polynomial_weight >= 0.5 else self.exponential

    def predict(self, sizes: ArrayLike) -> Floats:
        """Seconds under the law that fits more closely."""
        return np.exp(self.log_seconds(np.asarray(sizes, dtype=np.float64)))

    def log_seconds(self, sizes: Floats) -> Floats:
        return self._bounded(sizes, self.closer.at(np.append(sizes, self.sizes[-1])))

    def resample(self, sizes: Floats, count: int, rng: np.random.Generator) -> Floats:
        """Shape (count, sizes): plausible curves of log time, from each law in proportion to its probability."""
        share = round(count * self.polynomial_weight)
        more = np.append(sizes, self.sizes[-1])
        curves = self.polynomial.resample(more, share, rng), self.exponential.resample(more, count - share, rng)
        return self._bounded(sizes, rng.permutation(np.concatenate(curves)))

    def _bounded(self, sizes: Floats, logs: Floats) -> Floats:
        """From fits at `sizes` and then at the largest measured size, past which a falling time is held level."""
        curve, last = logs[..., :-1], logs[..., -1:]
        curve = np.where(np.ravel(sizes) > self.sizes[-1], np.maximum(curve, last), curve)
        return np.maximum(curve, np.log(self.floor_seconds or SHORTEST_SECONDS)).reshape(logs.shape[:-1] + sizes.shape)


class Series(NamedTuple):
    """One method on one dataset, host and clock, across sizes."""

    dataset: str
    classifier: str
    variant: str
    method: str
    host: str
    clock: Clock

    @classmethod
    def of(cls, row: Time | Finish) -> Series:
        return cls(row.key.dataset, row.key.classifier, row.key.variant, row.key.method, row.host, row.clock)


class _Row(NamedTuple):
    sizes: int
    exponent: float
    exponent_low: float
    exponent_high: float
    growth: float
    growth_low: float
    growth_high: float
    better: Law


def fit_scaling(sizes: ArrayLike, seconds: ArrayLike, floor_seconds: float = 0.0) -> Scaling | None:
    """Fit both laws to the mean log time at each size; None without positive times at three positive sizes."""
    sizes, seconds = np.asarray(sizes, dtype=np.float64), np.asarray(seconds, dtype=np.float64)
    usable = (sizes > 0) & (seconds > 0) & np.isfinite(seconds)
    by_size = Partition(sizes[usable])
    if len(by_size) < FEWEST_SIZES:
        return None
    sizes, logs = by_size.labels, by_size.sum(np.log(seconds[usable])) / by_size.sizes
    return Scaling(sizes, np.exp(logs), Line.fit(np.log, sizes, logs), Line.fit(np.asarray, sizes, logs), floor_seconds)


def scaling_table(study: Study, target: float | None = None, clock: Clock = "measured") -> pd.DataFrame:
    """Both fits for each method and host: of the time to `target`, or without one of the time at the largest budget."""
    fits = {series: fit for series, fit in scalings(study, target).items() if series.clock == clock}
    rows = [(len(fit.sizes), *fit.exponent, *fit.growth, fit.better) for fit in fits.values()]
    return frame_of(Series, fits).join(frame_of(_Row, rows))


@per_study
def scalings(study: Study, target: float | None) -> dict[Series, Scaling]:
    """The fits of `scaling_table`, on both clocks."""
    rows: list[Time | Finish]
    if target is None:
        rows = [row for row in times(study) if row.final]
    else:
        targets = targets_of(study) if target in targets_of(study) else (target,)
        rows = [row for row in finishes(study, targets) if row.target == target and row.reached]
    every_budget, fits = grouped(times(study), Series.of), {}
    for series, points in grouped((row for row in rows if not row.disturbed), Series.of).items():
        floor = min(row.seconds for row in every_budget[series])
        if fit := fit_scaling([point.key.size for point in points], [point.seconds for point in points], floor):
            fits[series] = fit
    return fits
