"""What to know beside a method's result: what it read, and how it fares on shuffled inputs."""

from math import nan
from statistics import fmean
from typing import NamedTuple

from bench_core.analysis.evidence import grouped, key_of, per_study
from bench_core.analysis.names import Key
from bench_core.store.study import Study


class Remarks(NamedTuple):
    reads: str
    shuffled: float
    """The metric at the largest budget, as a mean over seeds; NaN for a method that declares invariance."""


NO_REMARKS = Remarks("not declared", nan)


@per_study
def remarks(study: Study) -> dict[Key, Remarks]:
    final = study.finished.sort_values("budget", kind="stable").drop_duplicates(
        ["dataset", "size", "classifier", "variant", "seed"], keep="last"
    )
    return {
        key: Remarks(rows[0].reads or NO_REMARKS.reads, fmean(row.shuffled for row in rows))
        for key, rows in grouped(final.itertuples(), key_of).items()
    }
