"""What the terminal, the page and a notebook all say of several datasets."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from bench_core.analysis.across import dataset_table, entries, methods_of
from bench_core.analysis.ranks import ranking
from bench_core.analysis.sampling import LEVEL
from bench_core.report.blocks import Table
from bench_core.report.formats import counted, format_p, join_words
from bench_core.report.tables import metric_heading
from bench_core.store.study import Study

MOST_DATASET_COLUMNS = 8


def across_table(study: Study) -> Table:
    """Methods by datasets, the best ranked first; datasets by methods where that is narrower."""
    found, ranks = dataset_table(study), ranking(study).ranks
    found = found.loc[list(dict.fromkeys([*ranks.index, *found.index]))]
    parts = {part: found.xs(part, axis=1, level=1) for part in ("mean", "spread", "best")}
    if is_turned := len(entries(study)) > max(MOST_DATASET_COLUMNS, len(found)):
        parts = {part: frame.T for part, frame in parts.items()}
    columns: dict[str, Any] = {"Dataset" if is_turned else "Method": parts["mean"].index}
    headings = [f"{name} " if name in ("Dataset", "Method", "Rank") else name for name in parts["mean"]]
    for heading, name in zip(headings, parts["mean"], strict=True):
        columns[heading] = parts["mean"][name].to_numpy()
        columns |= {f"{heading} {part}": parts[part][name].to_numpy() for part in ("spread", "best")}
    if not is_turned and len(headings) > 1:
        columns["Rank"] = ranks.reindex(found.index).to_numpy()
    caption = (
        f"{metric_heading(study)} in per cent: the mean, and the standard deviation over test folds and seeds. Bold "
        "marks the best on each dataset, and those that a paired test does not show to be worse."
    )
    if study.results.groupby("dataset")["size"].nunique().max() > 1:
        caption += " Each dataset is at its largest size."
    if study.finished["budget"].notna().any():
        caption += " Each method is at its largest budget."
    if partial := {method for row in entries(study).values() for method, entry in row.items() if entry.failed}:
        caption += f" Some seeds failed for {join_words(sorted(partial))}."
    return Table(
        "across_datasets",
        caption,
        pd.DataFrame(columns),
        dict.fromkeys(headings, lambda share: f"{100 * share:.1f}") | {"Rank": "{:.2f}".format},
        spreads={heading: f"{heading} spread" for heading in headings},
        bold={heading: f"{heading} best" for heading in headings},
    )


def rank_sentences(study: Study) -> Iterator[str]:
    (ranks, friedman_p, tests), datasets = ranking(study), len(entries(study))
    if len(ranks) > 1:
        leaders = list(ranks.index[ranks == ranks.iloc[0]])
        best = f"{'has' if len(leaders) == 1 else 'share'} the best average rank, {ranks.iloc[0]:.2f}"
        yield f"Over {counted(datasets, 'dataset')}, {join_words(leaders)} {best}."
        if len(ranks) > 2:
            finding = "finds" if friedman_p < LEVEL else "does not find"
            yield f"Friedman's test {finding} that the methods differ (p {_equal_to(friedman_p)})."
        if worse := [test.second for test in tests if test.different and test.first == ranks.index[0]]:
            yield f"Shown to differ from {ranks.index[0]}: {join_words(worse)}."
        elif datasets < (needed := next(count for count in range(64) if 2 * len(tests) / 2**count < LEVEL)):
            yield f"With {len(ranks)} methods, no rank test of two can be significant on fewer than {needed} datasets."
        else:
            yield f"No method is shown to differ from {ranks.index[0]}."
    if unranked := [method for method in methods_of(study) if method not in ranks.index]:
        yield f"Not ranked, for lack of a result on some dataset: {join_words(unranked)}."


def _equal_to(p: float) -> str:
    text = format_p(p)
    return f"< {text[1:]}" if text.startswith("<") else f"= {text}"
