"""The plots that more than one section draws."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bench_core.analysis.evidence import grouped
from bench_core.report.axes import percent_axis, size_axis, time_axis
from bench_core.report.formats import format_target
from bench_core.report.marks import read_as
from bench_core.report.palette import GREY, Palette
from bench_core.report.views import View

MOST_MARKERS = 25
MOST_INCHES = 9.0


def grid(count: int, columns: int, height: float) -> tuple[int, tuple[float, float]]:
    """Columns that fill the rows evenly, and the figure's inches, for `count` panels of about this `height`."""
    rows = ceil(count / columns)
    columns = ceil(count / rows)
    return columns, (min(MOST_INCHES, 1.5 + 4 * columns), 0.5 + (max(height, 3.0) if count < 3 else height) * rows)


def thinned(points: int) -> dict[str, Any]:
    """Keywords that keep the markers of a long line apart."""
    return {"markevery": ceil(points / MOST_MARKERS)} if points > MOST_MARKERS else {}


def band(axes: Axes, x: Sequence[float], low: Sequence[float], high: Sequence[float], style: dict[str, Any]) -> None:
    """Shade the intervals of a line, or draw that of a single point."""
    if np.isfinite(low).sum() > 1:
        axes.fill_between(x, low, high, color=style["color"], gid=style["gid"], alpha=0.15, linewidth=0)
    else:
        axes.vlines(x, low, high, color=style["color"], gid=style["gid"], alpha=0.5)


def accuracy_against_time(axes: Axes, view: View, size: float, palette: Palette, marker_size: float = 4.8) -> None:
    """Every method's curve at one size, over the measured Pareto front."""
    points = [row for row in view.times if row.key.size == size]
    front = sorted((row for row in points if row.pareto and row.clock == "measured"), key=lambda row: row.seconds)
    drawn = sorted((row for row in points if row.key.method in view.methods), key=lambda row: row.key.method)
    for (key, clock), curve in grouped(drawn, lambda row: (row.key, row.clock)).items():
        style = palette.line(key.classifier, key.variant, clock == "modelled")
        if len(curve) > 1:
            style |= {"markersize": 0.8 * marker_size, "linewidth": 1.0}
        else:
            style |= {"markersize": 1.35 * marker_size, "linestyle": "none", "zorder": 3}
        line = axes.plot([row.seconds for row in curve], [row.accuracy for row in curve], **style)
        read_as(line, [view.reading(key, row.budget, clock) for row in curve])
    if disturbed := [(row.seconds, row.accuracy) for row in drawn if row.disturbed and row.clock == "measured"]:
        axes.plot(*np.transpose(disturbed), "x", color="black", markersize=2 * marker_size, label="Disturbed timing")
    if front:
        axes.plot(
            [*(row.seconds for row in front), max(row.seconds for row in points)],
            [*(row.accuracy for row in front), front[-1].accuracy],
            drawstyle="steps-post",
            color=GREY,
            alpha=0.3,
            linewidth=4,
            zorder=1,
            label="Pareto front, measured",
        )
        # Axes that hugged one or two points would magnify their noise.
        best = front[-1]
        axes.update_datalim(
            [(best.seconds / 2, best.accuracy - 0.07), (best.seconds * 2, min(best.accuracy + 0.03, 1))]
        )
    time_axis(axes.xaxis)
    percent_axis(axes.yaxis)


def time_against_size(axes: Axes, view: View, target: float, palette: Palette) -> None:
    """The time to one target of every method that reaches it, with gaps where it does not."""
    contests = [race for race in view.races if race.target == target]
    sizes = [race.size for race in contests]
    reached = (row for race in contests for row in (*race.measured, *race.modelled) if row.key.method in view.methods)
    for (_, clock), rows in sorted(grouped(reached, lambda row: (row.key.method, row.clock)).items()):
        by_size = {row.key.size: row.seconds for row in rows}
        seconds = [by_size.get(size, np.nan) for size in sizes]
        style = palette.line(rows[0].key.classifier, rows[0].key.variant, clock == "modelled")
        readings = {row.key.size: view.reading(row.key, row.budget, clock) for row in rows}
        read_as(axes.plot(sizes, seconds, **style, **thinned(len(sizes))), [readings.get(size, "") for size in sizes])
    if not axes.lines:
        axes.text(0.5, 0.5, "not reached", transform=axes.transAxes, ha="center", va="center", color="#555555")
    axes.update_datalim([(sizes[0], 1.0), (sizes[-1], 1.0)], updatey=False)
    axes.set_title(f"Time to {format_target(target)}")
    time_axis(axes.yaxis)
    size_axis(axes.xaxis, sizes)
