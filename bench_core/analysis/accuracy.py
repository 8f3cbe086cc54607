"""Accuracy, with intervals that respect grouped examples and the spread between seeds.

Throughout the analysis, "accuracy" and "hits" are those of the study's metric.
"""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bench_core.analysis.evidence import failures, gather, per_study
from bench_core.analysis.names import Key, frame_of
from bench_core.analysis.sampling import Estimate, Floats, Sample, critical_t
from bench_core.store.study import Study


class Score(NamedTuple):
    """A method's accuracy at one budget."""

    key: Key
    budget: int | None
    final: bool
    accuracy: float
    low: float
    high: float
    examples: int
    seeds: int
    failed: int


def accuracy_interval(correct: ArrayLike, groups: ArrayLike | None = None, seeds: ArrayLike | None = None) -> Estimate:
    """The share of right predictions and its interval. Each argument has one entry for each prediction."""
    return Estimate(*map(float, wilson(*Sample.gather(correct, groups, seeds))))


def wilson(sample: Sample, hits: Floats) -> tuple[Floats, Floats, Floats]:
    """Accuracy and Wilson's interval at the effective number of examples, from hits of shape (..., units)."""
    accuracy = np.clip(sample.mean(hits), 0, 1)
    spread = sample.spread(hits)
    independent = sample.examples * accuracy * (1 - accuracy)
    # Without both right and wrong answers, or with one group, nothing shows how alike a group's examples are.
    known = (independent > 1e-9) & (len(sample.groups) > 1)
    independent = np.where(known, independent, 1.0)
    inflation = np.maximum(spread.total / independent, sample.imbalance * (1 + sample.overlap))
    effective = np.where(known, sample.examples / inflation, len(sample.groups) / sample.imbalance)
    weight = critical_t(sample.freedom(spread)) ** 2 / effective
    weight = np.maximum(weight, sample.least_reach(spread) ** 2 / (sample.examples * independent))
    centre = (accuracy + weight / 2) / (1 + weight)
    reach = np.sqrt(weight * accuracy * (1 - accuracy) + weight**2 / 4) / (1 + weight)
    return accuracy, np.clip(centre - reach, 0, accuracy), np.clip(centre + reach, accuracy, 1)


@per_study
def scores(study: Study) -> list[Score]:
    """The rows of `accuracy_table`."""
    rows = []
    for method in gather(study):
        counts = method.sample.examples, len(method.outcomes), method.failed
        estimates = np.transpose(wilson(method.sample, method.hits)).tolist()
        for budget, (accuracy, low, high) in zip(method.budgets, estimates, strict=True):
            rows.append(Score(method.key, budget, budget == method.budgets[-1], accuracy, low, high, *counts))
    scored = {row.key for row in rows}
    lost = ((key, count) for key, count in failures(study).items() if key not in scored)
    rows += [Score(key, None, True, np.nan, np.nan, np.nan, 0, 0, count) for key, count in lost]
    return sorted(rows, key=lambda row: (row.key.dataset, math.isnan(row.key.size), row.key.size, row.key.method))


def accuracy_table(study: Study) -> pd.DataFrame:
    """Accuracy over all seeds for each method, size and budget. `final` marks a method's largest budget.

    `seeds` finished and `failed` did not. A method none of whose seeds finished has one row, without an accuracy.
    """
    return frame_of(Score, scores(study))
