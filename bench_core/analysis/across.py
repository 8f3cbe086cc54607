"""Every method on every dataset: the table that a paper leads with, and the times behind it."""

from statistics import fmean, geometric_mean
from typing import NamedTuple

import numpy as np
import pandas as pd

from bench_core.analysis.comparison import all_comparisons
from bench_core.analysis.evidence import Evidence, gather, grouped, per_study
from bench_core.analysis.names import Key, method_name
from bench_core.analysis.times import times
from bench_core.store.study import Study


class Entry(NamedTuple):
    """A method on one dataset, at the largest size and its largest budget."""

    key: Key
    mean: float
    spread: float
    """The standard deviation over the test folds of all seeds; NaN for one."""
    best: bool
    """Whether it is the best, or not shown to be worse."""
    failed: int


class Overall(NamedTuple):
    """A method over all datasets. Times are geometric means on one host, and NaN without one."""

    key: Key
    host: str
    mean: float
    seconds: float
    fit_seconds: float


@per_study
def entries(study: Study) -> dict[str, dict[str, Entry]]:
    """By dataset, in the order of the run, and by method."""
    by_dataset = grouped(gather(study), lambda method: method.key.dataset)
    differing = {(row.dataset, row.size, row.first, row.second) for row in all_comparisons(study) if row.different}
    found: dict[str, dict[str, Entry]] = {}
    for dataset in filter(by_dataset.__contains__, study.results["dataset"].unique()):
        size = max(method.key.size for method in by_dataset[dataset])
        methods = [method for method in by_dataset[dataset] if method.key.size == size]
        leader = max(methods, key=lambda method: method.accuracy).key.method
        found[dataset] = {}
        for method in methods:
            is_worse = (dataset, size, leader, method.key.method) in differing
            entry = Entry(method.key, method.accuracy, _spread(method), not is_worse, method.failed)
            found[dataset][method.key.method] = entry
    return found


def methods_of(study: Study) -> list[str]:
    """In the order of the run, with those that never finished."""
    return list(dict.fromkeys(map(method_name, study.results["classifier"], study.results["variant"], strict=True)))


@per_study
def means(study: Study) -> pd.DataFrame:
    """Methods by datasets, of the methods that have a result on each."""
    columns = {name: {method: entry.mean for method, entry in row.items()} for name, row in entries(study).items()}
    return pd.DataFrame(columns, index=methods_of(study), dtype=np.float64).dropna()


def dataset_table(study: Study) -> pd.DataFrame:
    """A row for each method, and for each dataset the columns `mean`, `spread` and `best`, as in `Entry`."""
    methods, columns = methods_of(study), {}
    for dataset, row in entries(study).items():
        columns[dataset, "mean"] = [row[each].mean if each in row else np.nan for each in methods]
        columns[dataset, "spread"] = [row[each].spread if each in row else np.nan for each in methods]
        columns[dataset, "best"] = [each in row and row[each].best for each in methods]
    return pd.DataFrame(columns, index=pd.Index(methods, name="method"))


def overall(study: Study) -> list[Overall]:
    """For each method of `means`, a row for each host that timed it undisturbed on every dataset, or one for none."""
    table = entries(study)
    final = (row for row in times(study) if row.final and row.clock == "measured" and not row.disturbed)
    timed = grouped(final, lambda row: row.key)
    rows = []
    for method, values in means(study).iterrows():
        keys = [row[str(method)].key for row in table.values()]
        by_host = grouped((row for key in keys for row in timed.get(key, [])), lambda row: row.host)
        own = [
            (host, geometric_mean(row.seconds for row in found), geometric_mean(row.fit_seconds for row in found))
            for host, found in by_host.items()
            if len(found) == len(keys)
        ]
        rows += [Overall(keys[0], host, fmean(values), *both) for host, *both in own or [("", np.nan, np.nan)]]
    return rows


def _spread(method: Evidence) -> float:
    return float(pd.Series([value for outcome in method.outcomes for value in outcome.by_fold]).std())
