"""Accuracies by pair of masks, which both sections summarise."""

from collections.abc import Iterator

import pandas as pd

from bench_core import Study
from bench_core.analysis import method_name


def datasets(study: Study) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """Each dataset's name, the suffix of its figures, and its cells at their largest budgets, failed ones included."""
    results = study.results.sort_values("budget", kind="stable")
    final = results.drop_duplicates(["dataset", "size", "classifier", "variant", "seed"], keep="last").sort_index()
    final = final.assign(method=list(map(method_name, final["classifier"], final["variant"])))
    for number, (name, rows) in enumerate(final.groupby("dataset", sort=False)):
        if rows["accuracy"].notna().any():
            yield str(name), f"_{number + 1}" if number else "", rows


def by_masks(rows: pd.DataFrame) -> pd.DataFrame:
    """A row for each fraction and seed, and a column for each method. A failed cell is NaN."""
    table = rows.pivot(index=["size", "seed"], columns="method", values="accuracy")
    return table[rows["method"].unique()].sort_index(ascending=[False, True])


def with_mean(scores: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The seeds' accuracies under each fraction's heading, and then each seed's mean over the fractions."""
    groups = {f"{fraction:g}": rows for fraction, rows in scores.groupby("size", sort=False)}
    if len(groups) > 1:
        groups["Mean"] = scores.groupby("seed").mean().mask(scores.isna().groupby("seed").any())
    return groups


def mean_and_spread(accuracies: pd.Series) -> str:
    """Such as "76.0 ± 8.5", in per cent, with the number of failed cells if there are any."""
    done = 100 * accuracies.dropna()
    text = f"{done.mean():.1f} ± {done.std():.1f}" if len(done) > 1 else f"{done.mean():.1f}"
    if len(done) == len(accuracies):
        return text
    return f"{text} ({len(accuracies) - len(done)} failed)" if len(done) else "failed"
