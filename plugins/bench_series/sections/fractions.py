"""Accuracy against the kept fraction."""

from functools import partial

import matplotlib.axes
import matplotlib.figure
import pandas as pd

from bench_core import Study
from bench_core.report import Figure, Palette, Section, Table, legend, percent_axis, size_axis
from bench_series.sections.scores import by_masks, datasets, spread_table, summarised, with_mean
from bench_series.settings import FRACTION_LABEL


def section(study: Study) -> Section | None:
    if study.size_label != FRACTION_LABEL:
        return None
    blocks: list[Figure | Table] = []
    for name, suffix, rows in datasets(study):
        if rows["size"].nunique() > 1:
            caption = f"Accuracy on {name} at each method's largest budget. Bars span the seeds."
            blocks.append(Figure(f"accuracy_against_fraction{suffix}", caption, partial(_draw, rows)))
        groups = with_mean(scores := by_masks(rows))
        columns = {method: summarised(groups, method) for method in scores}
        caption = (
            f"Accuracy on {name} in per cent: the mean and standard deviation over seeds, of which there are "
            f"{rows['seed'].nunique()}. Each seed has its own masks and initial weights."
        )
        blocks.append(spread_table(f"accuracy_by_fraction{suffix}", caption, list(groups), columns))
    return Section("Accuracy against the kept fraction", blocks) if blocks else None


def draw_method(axes: matplotlib.axes.Axes, rows: pd.DataFrame, palette: Palette) -> None:
    """One method's mean accuracy, with bars from its worst to its best pair of masks."""
    summary = rows.groupby("size")["accuracy"].agg(["mean", "min", "max"])
    style = palette.line(*rows.iloc[0][["classifier", "variant"]])
    axes.plot(summary.index, summary["mean"], **style)
    axes.vlines(summary.index, summary["min"], summary["max"], color=style["color"], gid=style["gid"], alpha=0.35)


def _draw(rows: pd.DataFrame, figure: matplotlib.figure.Figure, palette: Palette) -> None:
    axes = figure.subplots()
    for _, method in rows.groupby("method", sort=False):
        draw_method(axes, method, palette)
    axes.set(xlabel="Kept fraction", ylabel="Accuracy")
    percent_axis(axes.yaxis)
    size_axis(axes.xaxis, rows["size"])
    legend(figure)
