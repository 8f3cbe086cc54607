"""The slowest inputs of methods whose times are uneven."""

from functools import partial

import matplotlib.figure
import pandas as pd

from bench_core.analysis.tails import tail_table
from bench_core.report.axes import label_panels, legend, panels, size_axis, time_axis
from bench_core.report.blocks import Block, Figure, Section
from bench_core.report.formats import capitalised, format_percent, format_seconds, format_size
from bench_core.report.palette import METHOD_TAG, Palette
from bench_core.report.tables import Field, table_of
from bench_core.report.views import drawn_views
from bench_core.store.study import Study

MOST_PANELS = 4
_LOOKS = {
    "slowest": ("Slowest", "#bbbbbb", ":", "^"),
    "p99": ("99th percentile", "#888888", "--", "v"),
    "mean": ("Mean", "black", "-", "o"),
    "median": ("Median", "#555555", "-.", "s"),
}


def slowest_inputs(study: Study) -> Section | None:
    if (tails := tail_table(study)).empty:
        return None
    worst = tails.loc[tails["slowest_share"].idxmax()]
    blocks: list[Block] = [
        f"A mean can hide a long wait. The times are most uneven for {worst['method']} on {worst['dataset']} at size "
        f"{format_size(worst['size'])}: the slowest 1% of the inputs take {format_percent(worst['slowest_share'])} of "
        f"the time. Half are decided within {format_seconds(worst['median'])}, the mean is "
        f"{format_seconds(worst['mean'])}, and the slowest takes {format_seconds(worst['slowest'])}."
    ]
    caption = "Measured times of every test input alone, at the method's largest budget."
    for view in drawn_views(study, timed=True):
        rows = tails[(tails["dataset"] == view.dataset) & (tails["host"] == view.host)]
        if rows["size"].nunique() > 1:
            draw = partial(_draw, rows, view.size_label)
            blocks.append(Figure(f"tails{view.suffix}", caption + view.scope, draw, (7.5, 3.2)))
    times = {"mean": "Mean", "median": "Median", "p90": "90%", "p99": "99%", "slowest": "Slowest"}
    fields = [Field("method", "Method"), *(Field(*each, format_seconds) for each in times.items())]
    fields.append(Field("slowest_share", "Share of the slowest 1%", format_percent))
    return Section("The slowest inputs", [*blocks, table_of(study, "tails", caption, tails, *fields)])


def _draw(rows: pd.DataFrame, size_label: str, figure: matplotlib.figure.Figure, palette: Palette) -> None:
    methods = list(rows.groupby("method"))[:MOST_PANELS]
    for axes, (method, own) in zip(panels(figure, len(methods)), methods, strict=True):
        for column, (label, colour, dashes, marker) in _LOOKS.items():
            axes.plot(own["size"], own[column], label=label, color=colour, linestyle=dashes, marker=marker)
        axes.set(title=method, gid=f"{METHOD_TAG}{method}")
        size_axis(axes.xaxis, rows["size"])
        time_axis(axes.yaxis)
    label_panels(figure, capitalised(size_label), "Time for one input")
    legend(figure)
