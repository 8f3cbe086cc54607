"""Time to each target, and accuracy against time."""

import matplotlib.figure
import numpy as np
import pandas as pd

from bench_core.analysis.soonest import MOST_TIED_RATIO, Race, races
from bench_core.analysis.targets import targets_of, time_to_target
from bench_core.analysis.times import time_table
from bench_core.report.axes import label_panels, legend, panels
from bench_core.report.blocks import Block, Figure, Section, Table
from bench_core.report.formats import (
    capitalised,
    format_percent,
    format_seconds,
    format_size,
    format_target,
    join_words,
)
from bench_core.report.palette import Palette
from bench_core.report.sections.plots import accuracy_against_time, grid, time_against_size
from bench_core.report.tables import Field, beside, metric_heading, table_of
from bench_core.report.views import View, drawn_views, spread
from bench_core.store.study import Study

MOST_PANELS = 6


def targets(study: Study) -> Section | None:
    if not races(study):
        return None
    blocks: list[Block] = [
        "A method's budget for a target is chosen on four fifths of the test groups and scored on the other fifth, in "
        "turn, so no label both chooses and scores. A result is borderline unless the score's interval is clear of "
        "the target: above it at the chosen or at the best budget, or below it at both. Methods tie if their "
        f"intervals of time overlap, and the times are within a factor of {MOST_TIED_RATIO:g}. A case "
        "is close if another run could well have another winner. Fitting is not part of the time per decision."
    ]
    drawn = [
        view
        for view in drawn_views(study, timed=True)
        if len(view.sizes) > 1 and any(race.winner for race in view.races)
    ]
    blocks += [_targets_figure(view, spread(targets_of(study), MOST_PANELS)) for view in drawn]
    blocks += [_soonest_table(study, alone) for alone in (False, True) if races(study, alone)]
    return Section("Time to target", [*blocks, _targets_table(study)])


def trade_off(study: Study) -> Section | None:
    if not races(study):
        return None
    frame = beside(time_table(study), time_table(study, "modelled"), "size", "budget")
    frame = beside(frame, time_table(study, alone=True), "size", "budget", suffix="_alone")
    every_budget = table_of(
        study,
        "accuracy_against_time",
        f"{metric_heading(study)} and time per decision at every budget. A point is on the Pareto front if no "
        "other measured point is as quick and as accurate, and better in one of the two.",
        frame,
        Field("method", "Method"),
        Field("budget", "Budget"),
        Field("accuracy", metric_heading(study), format_percent),
        Field("seconds", "Measured", format_seconds, ("low", "high")),
        Field("seconds_alone", "Alone", format_seconds, ("low_alone", "high_alone")),
        Field("seconds_modelled", "Modelled", format_seconds),
        Field("fit_seconds", "Fit", format_seconds),
        Field("pareto", "Pareto front"),
    )
    figures = [_trade_off_figure(view) for view in drawn_views(study, timed=True) if view.races[0].size < view.size]
    return Section(f"{metric_heading(study)} against time", [*figures, every_budget])


def _targets_figure(view: View, goals: list[float]) -> Figure:
    columns, inches = grid(len(goals), 5, 3.4)

    def draw(figure: matplotlib.figure.Figure, palette: Palette) -> None:
        for axes, target in zip(panels(figure, len(goals), columns), goals, strict=True):
            time_against_size(axes, view, target, palette)
        label_panels(figure, view.size_label, "Time per decision")
        legend(figure)

    caption = "Time to each target. A method has no point at a size where it does not reach the target."
    return Figure(f"time_to_target{view.suffix}", caption + view.scope, draw, inches)


def _trade_off_figure(view: View) -> Figure:
    sizes = spread(sorted({race.size for race in view.races}), MOST_PANELS)
    columns, inches = grid(len(sizes), 3, 2.5)

    def draw(figure: matplotlib.figure.Figure, palette: Palette) -> None:
        for axes, size in zip(panels(figure, len(sizes), columns), sizes, strict=True):
            accuracy_against_time(axes, view, size, palette, marker_size=3.6)
            axes.set_title(f"{view.size_label} = {format_size(size)}")
        label_panels(figure, "Time per decision", f"Test {view.metric}")
        legend(figure)

    some = f" at {len(sizes)} of the {len(view.sizes):,} sizes" if len(sizes) < len(view.sizes) else " at each size"
    return Figure(
        f"accuracy_against_time{view.suffix}",
        f"{capitalised(view.metric)} against time{some}.{view.scope}",
        draw,
        inches,
    )


def _soonest_table(study: Study, alone: bool) -> Table:
    frame = pd.DataFrame(map(_soonest_row, races(study, alone))).astype({"budget": "Int64"})
    return table_of(
        study,
        "soonest_alone" if alone else "soonest",
        f"The soonest method to each target, {'for one input at a time' if alone else 'per input in a batch'}.",
        frame.sort_values(["dataset", "host", "size", "target"], ascending=[True, True, False, False]),
        Field("target", "Target", format_target),
        Field("method", "Soonest"),
        Field("margin", "Its accuracy"),
        Field("budget", "Budget"),
        Field("seconds", "Measured", format_seconds, ("low", "high")),
        Field("fit_seconds", "Fit", format_seconds),
        Field("tied", "Tied with"),
        Field("close", "Close to"),
        Field("device", "Soonest on the device"),
        Field("device_seconds", "Modelled", format_seconds),
        Field("verdict", "The device is"),
    )


def _soonest_row(race: Race) -> dict[str, object]:
    row: dict[str, object] = {"dataset": race.dataset, "host": race.host, "size": race.size, "target": race.target}
    row |= {"method": "disturbed" if race.disturbed else "not reached", "budget": None, "failed": 0}
    if winner := race.winner:
        row |= {name: getattr(winner, name) for name in ("budget", "seconds", "low", "high", "fit_seconds", "failed")}
        row |= {"method": winner.key.method, "margin": None if winner.certain else "borderline"}
        row["tied"] = join_words((finish.key.method for finish in race.tied), 3) or None
        row["close"] = join_words((finish.key.method for finish in race.challengers), 3) or None
    if race.modelled:
        row |= {
            "device": race.modelled[0].key.method,
            "device_seconds": race.modelled[0].seconds,
            "verdict": race.device,
        }
    return row


def _targets_table(study: Study) -> Table:
    frame = beside(time_to_target(study), time_to_target(study, clock="modelled"), "size", "target")
    verdict = np.char.add(
        np.where(frame["reached"], "reached", "not reached"), np.where(frame["certain"], "", ", borderline")
    )
    return table_of(
        study,
        "time_to_target",
        "Every method against every target, with its held-out score.",
        frame.assign(verdict=verdict),
        Field("method", "Method"),
        Field("target", "Target", format_target),
        Field("verdict", "Result"),
        Field("budget", "Budget"),
        Field("accuracy", metric_heading(study), format_percent, ("accuracy_low", "accuracy_high")),
        Field("seconds", "Measured", format_seconds, ("low", "high")),
        Field("seconds_modelled", "Modelled", format_seconds, ("low_modelled", "high_modelled")),
        Field("fit_seconds", "Fit", format_seconds),
    )
