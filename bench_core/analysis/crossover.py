"""The size at which one method overtakes another."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from bench_core.analysis.evidence import grouped, per_study
from bench_core.analysis.sampling import LEVEL, Estimate, Floats
from bench_core.analysis.scaling import Scaling, Series, scalings
from bench_core.analysis.soonest import Race, races
from bench_core.store.study import Study

RESAMPLES = 1000
STEPS = 80
RIVALS = 3
"""How many methods on each clock are set against the leader, besides those that lead at some size."""


@dataclass(frozen=True)
class Crossover:
    """Where two fitted curves of time cross."""

    status: Literal["in range", "extrapolated", "undecided", "none"]
    """Undecided: the fits cross, but resampled ones could cross anywhere or nowhere."""
    size: Estimate | None
    """An end of the interval is infinite where it lies outside `searched`."""
    first_is_sooner: bool
    """After the crossover; without one, throughout."""
    measured: tuple[float, float]
    """The sizes between which both were timed."""
    searched: tuple[float, float]


class Duel(NamedTuple):
    """The leader at the largest size against one rival, in time to a target."""

    target: float
    leader: Series
    rival: Series
    crossover: Crossover


def find_crossover(first: Scaling, second: Scaling, until: float | None = None) -> Crossover:
    """The last crossing within the measured sizes, or else the first one from there to `until`.

    By default that is twice the largest size, but no more than 1 where all sizes are fractions.
    """
    start, end = float(max(first.sizes[0], second.sizes[0])), float(min(first.sizes[-1], second.sizes[-1]))
    largest = float(max(first.sizes[-1], second.sizes[-1]))
    if until is None:
        until = min(2 * largest, 1.0) if largest <= 1 else 2 * largest
    sizes = np.geomspace(start, max(until, end), STEPS)
    ranges = (start, end), (start, float(sizes[-1]))
    gap = first.log_seconds(sizes) - second.log_seconds(sizes)
    steps = np.flatnonzero((gap[:-1] < 0) != (gap[1:] < 0))
    if not len(steps):
        return Crossover("none", None, bool(gap[-1] < 0), *ranges)
    step = max(steps[sizes[steps] < end], default=steps[0])
    sign = -1 if gap[step + 1] < 0 else 1
    rng = np.random.default_rng(0)
    gaps = first.resample(sizes, RESAMPLES, rng) - second.resample(sizes, RESAMPLES, rng)
    size, *resampled = _rising_roots(sizes, sign * np.vstack([gap, gaps]), step).tolist()
    low, high = np.quantile(resampled, [LEVEL / 2, 1 - LEVEL / 2], method="nearest").tolist()
    estimate = Estimate(size, min(low, size), max(high, size))
    if np.isinf(low) and np.isinf(high):
        return Crossover("undecided", estimate, sign < 0, *ranges)
    return Crossover("in range" if size <= end else "extrapolated", estimate, sign < 0, *ranges)


@per_study
def duels(study: Study, target: float) -> list[Duel]:
    """For each dataset and host, the crossovers of the soonest method at the largest size with its nearest rivals."""
    fits, found = scalings(study, target), []
    contests = grouped((race for race in races(study) if race.target == target), lambda race: (race.dataset, race.host))
    for by_size in contests.values():
        contenders = _contenders(by_size[::-1], fits)
        found += [
            Duel(target, contenders[0], rival, find_crossover(fits[contenders[0]], fits[rival]))
            for rival in contenders[1:]
        ]
    return found


def _contenders(largest_first: list[Race], fits: dict[Series, Scaling]) -> list[Series]:
    def fitted(rows: list) -> list[Series]:
        return [series for series in dict.fromkeys(map(Series.of, rows)) if series in fits]

    measured = fitted([row for race in largest_first for row in race.measured])
    modelled = fitted([row for race in largest_first for row in race.modelled])
    winners = fitted([race.winner for race in largest_first if race.winner])
    return list(dict.fromkeys([*measured[: 1 + RIVALS], *winners[: 1 + RIVALS], *modelled[:RIVALS]]))


def _rising_roots(sizes: Floats, gaps: Floats, near: int) -> Floats:
    """For each row, the upward crossing of zero nearest to step `near`; infinite if it came earlier or is to come."""
    rising = (gaps[:, :-1] <= 0) & (gaps[:, 1:] > 0)
    step = np.where(rising, np.abs(np.arange(len(sizes) - 1) - near), len(sizes)).argmin(axis=1)
    rows, crosses = np.arange(len(gaps)), rising.any(axis=1)
    before, after = gaps[rows, step], gaps[rows, step + 1]
    share = -before / np.where(crosses, after - before, 1.0)
    roots = sizes[step] + share * (sizes[step + 1] - sizes[step])
    return np.where(crosses, roots, np.where(gaps[:, near] > 0, -np.inf, np.inf))
