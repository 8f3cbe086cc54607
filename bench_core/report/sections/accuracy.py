"""Error against size."""

from textwrap import fill

import matplotlib.figure
import numpy as np

from bench_core.analysis.accuracy import Score, accuracy_table
from bench_core.analysis.evidence import grouped
from bench_core.report.axes import label_panels, legend, panels, percent_axis, size_axis
from bench_core.report.blocks import Block, Figure, Section
from bench_core.report.formats import format_percent
from bench_core.report.marks import read_as
from bench_core.report.palette import GREY, Palette
from bench_core.report.sections.plots import band, grid, thinned
from bench_core.report.tables import Field, metric_heading, table_of
from bench_core.report.views import View, drawn_views, views
from bench_core.store.study import Study

MOST_IN_ONE_PANEL = 4


def by_size(study: Study) -> Section | None:
    if not views(study):
        return None
    frame, control = accuracy_table(study), study.config.get("control")
    blocks: list[Block] = [
        "Intervals are 95% intervals that allow for test examples that belong together and, where there are several "
        "seeds or folds, for the spread between them. With one seed and one split they describe that one fitted model."
    ]
    blocks += [
        _error_figure(view, control) if len(view.sizes) > 1 else _interval_figure(view) for view in drawn_views(study)
    ]
    blocks.append(
        table_of(
            study,
            "accuracy",
            f"{metric_heading(study)} of every method, size and budget.",
            frame,
            Field("method", "Method"),
            Field("budget", "Budget"),
            Field("accuracy", metric_heading(study), format_percent, ("low", "high")),
            Field("examples", "Predictions"),
            Field("seeds", "Seeds"),
        )
    )
    return Section(metric_heading(study), blocks)


def _error_label(view: View) -> str:
    return "Test error" if view.metric == "accuracy" else f"100% less the test {view.metric}"


def _final(view: View) -> dict[str, list[Score]]:
    return grouped(
        (row for row in view.scores if row.final and row.key.method in view.methods), lambda row: row.key.method
    )


def _error_figure(view: View, control: str | None) -> Figure:
    methods = _final(view)
    errors = {}
    for method, rows in methods.items():
        known = {row.key.size: (row.accuracy, row.high, row.low) for row in rows}
        errors[method] = 1 - np.transpose([known.get(size, (np.nan,) * 3) for size in view.sizes])
    keys = [methods[method][0].key for method in sorted(methods)]
    facets = grouped(keys, lambda key: key.classifier) if len(keys) > MOST_IN_ONE_PANEL else {"": keys}
    columns, inches = grid(len(facets), 5, 1.75)

    def draw(figure: matplotlib.figure.Figure, palette: Palette) -> None:
        for axes, (title, members) in zip(panels(figure, len(facets), columns), facets.items(), strict=True):
            for key in (key for key in keys if key.classifier == control and key not in members):
                axes.plot(view.sizes, errors[key.method][0], color=GREY, linewidth=1, label=f"Control, {control}")
            for key in members:
                error, low, high = errors[key.method]
                style = palette.line(key.classifier, key.variant) | thinned(len(view.sizes))
                if title:
                    style |= {"markersize": 3.6} | ({} if key.variant or len(members) > 1 else {"label": None})
                readings = {row.key.size: view.reading(row.key, row.budget) for row in methods[key.method]}
                line = axes.plot(view.sizes, error, **style, clip_on=False)
                read_as(line, [readings.get(size, "") for size in view.sizes])
                band(axes, view.sizes, low, high, style)
                if partial := [
                    (row.key.size, 1 - row.accuracy) for row in methods[key.method] if row.failed and row.seeds
                ]:
                    axes.plot(*np.transpose(partial), "o", color="black", mfc="none", ms=10, label="Some seeds failed")
            axes.set_title(fill(title, 20))
        percent_axis(axes.yaxis)
        size_axis(axes.xaxis, view.sizes)
        axes.set_ylim(bottom=0)
        label_panels(figure, view.size_label, _error_label(view))
        legend(figure)

    caption = "Error against size at each method's largest budget, with 95% intervals."
    if any(not row.seeds for row in view.scores):
        caption += " A point is missing where every seed failed."
    return Figure(f"error_against_size{view.suffix}", caption + view.scope, draw, inches)


def _interval_figure(view: View) -> Figure:
    rows = sorted((rows[0] for rows in _final(view).values()), key=lambda row: row.accuracy)
    names = [fill(row.key.method + f", {row.failed} failed" * bool(row.failed), 56) for row in rows]

    def draw(figure: matplotlib.figure.Figure, palette: Palette) -> None:
        axes = figure.subplots()
        for place, row in enumerate(rows):
            style = palette.line(row.key.classifier, row.key.variant)
            errors = [1 - row.high, 1 - row.accuracy, 1 - row.low]
            line = axes.plot(errors, [place] * 3, **style, markevery=[1], clip_on=False)
            read_as(line, [view.reading(row.key, row.budget)] * 3)
        axes.set_yticks(range(len(rows)), names)
        axes.set(xlabel=_error_label(view), ylim=(-0.7, len(rows) - 0.3), xlim=(0, None))
        percent_axis(axes.xaxis)

    caption = f"Error at {view.at(view.size)} and each method's largest budget, with 95% intervals.{view.scope}"
    height = 0.9 + len(rows) * (0.1 + 0.14 * max(name.count("\n") + 1 for name in names))
    return Figure(f"error{view.suffix}", caption, draw, (7.5, height))
