"""The smallest budget, and so the time, that reaches a target accuracy.

The budget is cross-fitted: each fifth of the test groups is scored at the budget that the other four fifths chose.
Choosing and scoring on the same labels would let a method with many budgets reach a target by luck.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bench_core.analysis.accuracy import wilson
from bench_core.analysis.evidence import gather, per_study
from bench_core.analysis.names import Clock, Key, frame_of
from bench_core.analysis.sampling import LEVEL, Floats, Partition, Sample
from bench_core.analysis.times import Curve, curves
from bench_core.learning.folds import deal_folds
from bench_core.store.study import Study

FOLDS = 5
RESAMPLES = 400
MOST_BLOCKS = 500
"""More groups than this are resampled in blocks, which bounds the cost."""
ROUNDING = 1e-12


class Choice(NamedTuple):
    """What cross-fitting gives for one target. Budgets are positions in the method's ladder."""

    reached: bool
    certain: bool
    position: int
    earliest: int
    latest: int
    accuracy: float
    low: float
    high: float


class Finish(NamedTuple):
    """How one method fares against one target, on one host and one clock."""

    key: Key
    host: str
    clock: Clock
    target: float
    reached: bool
    certain: bool
    budget: int | None
    budget_unit: str
    accuracy: float
    accuracy_low: float
    accuracy_high: float
    seconds: float
    low: float
    high: float
    fit_seconds: float
    disturbed: bool
    failed: int


def targets_of(study: Study) -> tuple[float, ...]:
    """The study's own targets, increasing."""
    return tuple(sorted(set(study.config["target_accuracy"])))


def time_to_target(
    study: Study, targets: Iterable[float] | None = None, clock: Clock = "measured", alone: bool = False
) -> pd.DataFrame:
    """Budget and seconds per decision for each method, size, host and target (by default the study's own).

    `reached` says whether the held-out `accuracy` is at the target; if not, there is no budget and no time.
    `certain` is false where another test set could well reverse that. `low` and `high` bound the time, which is
    the latency if `alone`.
    """
    rows = finishes(study, targets_of(study) if targets is None else tuple(targets), alone)
    return frame_of(Finish, (row for row in rows if row.clock == clock))


@per_study
def finishes(study: Study, targets: tuple[float, ...], alone: bool = False) -> list[Finish]:
    """The rows of `time_to_target`, on both clocks."""
    choices = _choices(study, targets)
    return [
        _finish(curve, target, choice)
        for curve in curves(study, alone)
        for target, choice in zip(targets, choices[curve.method.key], strict=True)
    ]


@per_study
def _choices(study: Study, targets: tuple[float, ...]) -> dict[Key, list[Choice]]:
    return {method.key: choose_budgets(method.sample, method.hits, targets) for method in gather(study)}


def _finish(curve: Curve, target: float, choice: Choice) -> Finish:
    method, at, plausible = curve.method, choice.position, slice(choice.earliest, choice.latest + 1)
    return Finish(
        key=method.key,
        host=curve.host,
        clock=curve.clock,
        target=target,
        reached=choice.reached,
        certain=choice.certain,
        budget=method.budgets[at] if choice.reached else None,
        budget_unit=method.unit,
        accuracy=choice.accuracy,
        accuracy_low=choice.low,
        accuracy_high=choice.high,
        seconds=float(curve.seconds[at]) if choice.reached else np.nan,
        low=float(curve.low[plausible].min()) if choice.reached else np.nan,
        high=float(curve.high[plausible].max()) if choice.reached else np.nan,
        fit_seconds=float(curve.fit_seconds[at]),
        disturbed=choice.reached and bool(curve.disturbed[at]),
        failed=method.failed,
    )


def choose_budgets(sample: Sample, hits: Floats, targets: tuple[float, ...]) -> list[Choice]:
    """Cross-fit the budget for each target, from hits of shape (budgets, units)."""
    goals = np.array([*targets, 1.0])  # the last asks for the method's best, which says how safe a verdict is
    if len(hits) == 1 or len(sample.groups) == 1:  # nothing to choose, or nothing to choose with
        position = earliest = latest = np.full(len(goals), len(hits) - 1)
        accuracy, low, high = np.repeat(wilson(sample, hits[-1:]), len(goals), axis=1)
    else:
        folds = _folds_of(sample, FOLDS)
        chosen = _choose_for_folds(sample, hits, folds, goals)
        accuracy, low, high = wilson(sample, hits[chosen[:, folds], np.arange(len(folds))])
        position = np.sort(chosen, axis=1)[:, chosen.shape[1] // 2]
        earliest, latest = _resample_budgets(sample, hits, goals)
        earliest, latest = np.minimum(earliest, position), np.maximum(latest, position)
    reached = accuracy >= goals - ROUNDING
    certain = np.where(reached, np.maximum(low, low[-1]) >= goals, np.maximum(high, high[-1]) < goals)
    columns = (column[:-1].tolist() for column in (reached, certain, position, earliest, latest, accuracy, low, high))
    return [Choice(*values) for values in zip(*columns, strict=True)]


def _folds_of(sample: Sample, count: int) -> NDArray[np.int64]:
    """A fold for each unit. The deal is shuffled, as data may be ordered, and is the same for every method."""
    return deal_folds(np.zeros(len(sample.counts), dtype=np.int64), sample.groups.index, count, seed=0)


def _choose_for_folds(sample: Sample, hits: Floats, folds: NDArray[np.int64], goals: Floats) -> NDArray[np.intp]:
    """Shape (goals, folds): the choice made without each fold."""
    by_fold = Partition(folds)
    examples = sample.examples - by_fold.sum(sample.counts)
    accuracy = (hits.sum(axis=1, keepdims=True) - by_fold.sum(hits)) / examples
    # A budget that only just touches the target misses it half the time on new data: ask for a standard error more.
    return _first_to_reach(accuracy, goals[:, None] + np.sqrt((goals * (1 - goals))[:, None] / examples))


def _resample_budgets(sample: Sample, hits: Floats, goals: Floats) -> NDArray[np.intp]:
    """Shape (2, goals): a bootstrap interval, over groups, for the first budget that truly reaches each goal."""
    blocks = Partition(_folds_of(sample, MOST_BLOCKS))
    weights = _resampling_weights(len(blocks))
    accuracy = blocks.sum(hits) @ weights / (blocks.sum(sample.counts) @ weights)
    tail = int(RESAMPLES * LEVEL / 2)
    return np.sort(_first_to_reach(accuracy, goals[:, None]), axis=1)[:, [tail, -1 - tail]].T


@lru_cache(maxsize=16)
def _resampling_weights(blocks: int) -> Floats:
    return np.random.default_rng(0).multinomial(blocks, np.full(blocks, 1 / blocks), RESAMPLES).T.astype(np.float64)


def _first_to_reach(accuracy: Floats, goals: Floats) -> NDArray[np.intp]:
    """For accuracy of shape (budgets, cases), the first budget at each goal or, failing that, the best one."""
    thresholds = np.minimum(goals, accuracy.max(axis=0)) - ROUNDING
    return (accuracy >= thresholds[:, None, :]).argmax(axis=1)
