"""Accuracies by pair of masks, which both sections summarise."""

from collections.abc import Iterator

import pandas as pd

from bench_core import Study
from bench_core.analysis import method_name
from bench_core.report import Table


def datasets(study: Study) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """Each dataset's name, the suffix of its figures, and its cells at their largest budgets, failed ones included."""
    results = study.results.sort_values("budget", kind="stable")
    final = results.drop_duplicates(["dataset", "size", "classifier", "variant", "seed"], keep="last").sort_index()
    final = final.assign(method=list(map(method_name, final["classifier"], final["variant"], strict=True)))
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


def summarised(groups: dict[str, pd.DataFrame], method: str) -> dict[str, list[float]]:
    """For `spread_table`: a method's mean and standard deviation in each group, and its failed cells."""
    scores = [group[method] for group in groups.values()]
    return {
        "mean": [each.mean() for each in scores],
        "spread": [each.std() for each in scores],
        "failed": [each.isna().sum() for each in scores],
    }


def spread_table(name: str, caption: str, rows: list[str], columns: dict[str, dict[str, list[float]]]) -> Table:
    """Accuracies by kept fraction, each shown in per cent with its spread."""
    frame = pd.DataFrame({"Kept fraction": rows})
    for heading, own in columns.items():
        frame[heading], frame[f"{heading} spread"] = own["mean"], own["spread"]
        if any(own.get("failed", ())):
            frame[f"{heading} failed"] = own["failed"]
    formats = dict.fromkeys(columns, lambda share: f"{100 * share:.1f}")
    return Table(name, caption, frame, formats, spreads={heading: f"{heading} spread" for heading in columns})
