"""Each method against itself in another run, like with like."""

import math
from dataclasses import replace
from typing import NamedTuple

from bench_core.analysis.comparison import Comparison, compare_pairs
from bench_core.analysis.evidence import Evidence, gather, sample_of
from bench_core.analysis.names import Clock, Key
from bench_core.analysis.times import Time, times
from bench_core.store.study import Study


class Ratio(NamedTuple):
    """A time after over the time before."""

    value: float = math.nan
    is_clear: bool = False
    """Whether the two intervals lie apart."""


class Change(NamedTuple):
    """Every figure is at one budget, the largest that both runs have."""

    key: Key
    budget: int | None
    before: float
    after: float
    test: Comparison | None
    """Where the runs share test examples. The two accuracies are then of those alone."""
    measured: Ratio
    modelled: Ratio
    failed: int


def changes(old: Study, new: Study) -> list[Change]:
    """For the methods, datasets and sizes of both runs, where they have a budget in common."""
    earlier = {method.key: method for method in gather(old)}
    found = (_alike(method, earlier[method.key]) for method in gather(new) if method.key in earlier)
    pairs = [pair for pair in found if pair]
    tests = {(test.dataset, test.size, test.first): test for test in compare_pairs(pairs)}
    ratios, rows = _ratios(old, new), []
    for after, before in pairs:
        key, budget = after.key, after.budgets[-1]
        measured, modelled = (ratios.get((key, budget, clock), Ratio()) for clock in ("measured", "modelled"))
        test, failed = tests.get((key.dataset, key.size, key.method)), before.failed + after.failed
        rows.append(Change(key, budget, before.accuracy, after.accuracy, test, measured, modelled, failed))
    return rows


def _alike(first: Evidence, second: Evidence) -> tuple[Evidence, Evidence] | None:
    if not (budgets := [budget for budget in first.budgets if budget in second.budgets]):
        return None
    points = set.intersection(*({(each.seed, each.point) for each in method.outcomes} for method in (first, second)))

    def narrowed(method: Evidence) -> Evidence:
        count = method.budgets.index(budgets[-1]) + 1
        kept = [each for each in method.outcomes if (each.seed, each.point) in points or not points]
        outcomes = [replace(each, hits=each.hits[:count]) for each in kept]
        return replace(method, budgets=method.budgets[:count], outcomes=outcomes, sample=sample_of(outcomes))

    return narrowed(first), narrowed(second)


def _ratios(old: Study, new: Study) -> dict[tuple[Key, int | None, Clock], Ratio]:
    """Of undisturbed times on one host."""

    def place(row: Time) -> tuple[Key, int | None, Clock, str]:
        return row.key, row.budget, row.clock, row.host

    earlier, ratios = {place(row): row for row in times(old) if not row.disturbed}, {}
    for after in times(new):
        if (before := earlier.get(place(after))) and not after.disturbed:
            is_clear = after.low > before.high or after.high < before.low
            ratios[after.key, after.budget, after.clock] = Ratio(after.seconds / before.seconds, is_clear)
    return ratios
