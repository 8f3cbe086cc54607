"""Paired tests between methods on the same test examples, corrected for multiple comparisons."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import combinations
from math import exp, log
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import bdtr, ndtr, ndtri, stdtr

from bench_core.analysis.evidence import Evidence, gather, grouped, per_study, sample_of
from bench_core.analysis.names import frame_of, method_name
from bench_core.analysis.sampling import LEVEL, Estimate, Floats, Sample, Spread, critical_t
from bench_core.errors import unknown
from bench_core.store.study import Study

MOST_METHODS_FOR_ALL_PAIRS = 30
CLEAR_LEVEL = 1e-4
"""One seed's lead is clear if its p stays below this when the training set, too, counts as drawn by chance."""


class Standing(StrEnum):
    """How one method stands to another."""

    BEATS = "yes"
    NARROWLY = "narrowly"
    CLOSE = "close"
    NOT_SHOWN = "not shown"
    WORSE = "worse"


class Comparison(NamedTuple):
    """The accuracy of `first` less that of `second`, each at its largest budget, on the seeds that both finished."""

    dataset: str
    size: float
    first: str
    second: str
    difference: float
    low: float
    high: float
    p: float
    p_adjusted: float
    different: bool
    clear: bool
    """Whether the difference should show under another seed too."""

    @property
    def beats(self) -> bool:
        return self.different and self.difference > 0

    @property
    def standing(self) -> Standing:
        if self.beats:
            return Standing.BEATS if self.clear else Standing.NARROWLY
        if self.different:
            return Standing.WORSE
        return Standing.CLOSE if self.difference > 0 and self.p < LEVEL else Standing.NOT_SHOWN


def paired_test(
    first: ArrayLike, second: ArrayLike, groups: ArrayLike | None = None, seeds: ArrayLike | None = None
) -> tuple[Estimate, float]:
    """The difference in accuracy and its two-sided p-value, from which examples each of two methods got right."""
    *difference, p = map(float, _test(*Sample.gather(np.subtract(first, second, dtype=np.float64), groups, seeds)))
    return Estimate(*difference), p


def holm(p_values: ArrayLike, family: int | None = None) -> Floats:
    """Holm's adjusted p-values. If they are only some of a `family` of tests, the rest count as not significant."""
    p = np.asarray(p_values, dtype=np.float64)
    order = np.argsort(p)
    adjusted = np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(p[order] * ((family or len(p)) - np.arange(len(p))))
    return np.minimum(adjusted, 1.0)


def paired_tests(study: Study, pairs: Sequence[tuple[str, str]] | None = None) -> pd.DataFrame:
    """Tests of the given pairs of method names wherever both ran, corrected together.

    Without `pairs`, every two methods are tested with the more accurate first, and corrected within each dataset and
    size. Past 30 methods only the most accurate is tested against the rest, still corrected for every pair.
    """
    if pairs is None:
        return frame_of(Comparison, all_comparisons(study))
    known = set(map(method_name, study.results["classifier"], study.results["variant"], strict=True))
    if strange := [name for pair in pairs for name in pair if name not in known]:
        raise unknown("method", strange[0], known)
    chosen = [
        (methods[first], methods[second])
        for methods in _by_point(study)
        for first, second in pairs
        if first in methods and second in methods
    ]
    return frame_of(Comparison, compare_pairs(chosen))


def control_tests(study: Study) -> pd.DataFrame:
    """Tests of every other method against the suite's control, corrected within each dataset."""
    rows = control_comparisons(study)
    beats = np.array([row.beats for row in rows], dtype=bool)
    return frame_of(Comparison, rows).assign(beats=beats, standing=[str(row.standing) for row in rows])


@per_study
def all_comparisons(study: Study) -> list[Comparison]:
    """The rows of `paired_tests`."""
    rows = []
    for methods in _by_point(study):
        ranked = sorted(methods.values(), key=lambda method: method.accuracy, reverse=True)
        few = len(ranked) <= MOST_METHODS_FOR_ALL_PAIRS
        pairs = combinations(ranked, 2) if few else ((ranked[0], other) for other in ranked[1:])
        rows += compare_pairs(pairs, family=len(ranked) * (len(ranked) - 1) // 2)
    return [row if row.difference >= 0 else _reversed(row) for row in rows]


def _reversed(row: Comparison) -> Comparison:
    """If some seeds failed, the method that is ahead on its own seeds can be behind on the shared ones."""
    return row._replace(first=row.second, second=row.first, difference=-row.difference, low=-row.high, high=-row.low)


@per_study
def control_comparisons(study: Study) -> list[Comparison]:
    """The rows of `control_tests`. A control with several variants is represented by its most accurate one."""
    control, pairs = study.config.get("control"), []
    for methods in _by_point(study):
        if controls := [method for method in methods.values() if method.key.classifier == control]:
            best = max(controls, key=lambda method: method.accuracy)
            pairs += [(method, best) for method in methods.values() if method.key.classifier != control]
    return [
        row for family in grouped(pairs, lambda pair: pair[0].key.dataset).values() for row in compare_pairs(family)
    ]


def _by_point(study: Study) -> list[dict[str, Evidence]]:
    points = grouped(gather(study), lambda method: method.key[:2])
    return [{method.key.method: method for method in methods} for methods in points.values()]


def compare_pairs(pairs: Iterable[tuple[Evidence, Evidence]], family: int | None = None) -> list[Comparison]:
    """A test for each pair that shares test examples, corrected together."""
    tested = [(first, second.key, _test(*shared)) for first, second in pairs if (shared := _shared(first, second))]
    adjusted = holm([test[-1] for *_, test in tested], family).tolist()
    rows = []
    for (first, second, test), p in zip(tested, adjusted, strict=True):
        names = first.key.dataset, first.key.size, first.key.method, second.method
        rows.append(Comparison(*names, *test, p, p < LEVEL, p < LEVEL and _outlasts_retraining(first, *test[:3])))
    return rows


def _outlasts_retraining(method: Evidence, lead: float, low: float, high: float) -> bool:
    """Several seeds or folds show that. For one, Nadeau and Bengio's correction stands in for another training set."""
    if len(method.outcomes) > 1 or method.sample.overlap:
        return True
    inflation = 1 + method.outcomes[0].batch_size / method.outcomes[0].train_count
    error = max(lead - low, high - lead) / ndtri(1 - LEVEL / 2)
    return bool(2 * ndtr(-abs(lead) / (error * inflation**0.5)) < CLEAR_LEVEL)


def _shared(first: Evidence, second: Evidence) -> tuple[Sample, Floats] | None:
    """The examples on which both were scored, and the first's lead in each unit."""
    if first.sample is second.sample:
        return first.sample, first.hits[-1] - second.hits[-1]
    others = {(outcome.seed, outcome.point): outcome for outcome in second.outcomes}
    common = [outcome for outcome in first.outcomes if (outcome.seed, outcome.point) in others]
    leads = [outcome.hits[-1] - others[outcome.seed, outcome.point].hits[-1] for outcome in common]
    return (sample_of(common), np.concatenate(leads)) if common else None


def _test(sample: Sample, leads: Floats) -> tuple[float, float, float, float]:
    """McNemar's test, on the totals of groups in place of single examples."""
    difference = float(sample.mean(leads))
    spread = sample.spread(leads)
    freedom = sample.freedom(spread)
    # One imagined disagreement keeps the interval from vanishing when the two methods agree on every example.
    imagined = (sample.examples / len(sample.groups)) ** 2
    usual = critical_t(freedom) * np.sqrt(spread.total + imagined)
    reach = float(np.maximum(usual, sample.least_reach(spread))) / sample.examples
    p = _p_value(sample.groups.sum(leads), float(spread.added_by_seeds + spread.retraining), float(freedom))
    p = _no_less_than_the_bound(p, sample, spread, abs(float(leads.sum())))
    return difference, max(difference - reach, -1.0), min(difference + reach, 1.0), p


def _no_less_than_the_bound(p: float, sample: Sample, spread: Spread, lead: float) -> float:
    """The level at which `least_reach` equals the lead, if that is above `p`."""
    smallest = max(p, 1e-12)
    if sample.least_reach(spread, smallest) <= lead:
        return p
    low, high = log(smallest), 0.0
    for _ in range(30):
        middle = (low + high) / 2
        low, high = (middle, high) if sample.least_reach(spread, exp(middle)) > lead else (low, middle)
    return exp(high)


def _p_value(by_group: Floats, from_models: float, freedom: float) -> float:
    """Exact where every disagreement weighs the same; otherwise from Student's t, with a continuity correction."""
    weights = np.abs(by_group[by_group != 0])
    if not len(weights):
        return 1.0
    if weights.min() == weights.max() and from_models == 0:
        wins = int((by_group > 0).sum())
        return min(2 * float(bdtr(min(wins, len(weights) - wins), len(weights), 0.5)), 1.0)
    excess = max(abs(by_group.sum()) - weights.min(), 0.0)
    return float(2 * stdtr(freedom, -excess / np.sqrt(weights @ weights + from_models)))
