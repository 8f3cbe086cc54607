"""Accuracy against budget, beside what independent trials would give."""

from textwrap import fill

import matplotlib.figure
import numpy as np
from matplotlib.axes import Axes

from bench_core.analysis.accuracy import Score
from bench_core.analysis.evidence import grouped
from bench_core.analysis.targets import targets_of
from bench_core.analysis.voting import Vote, votes, voting_table
from bench_core.report.axes import label_panels, legend, log_axis, panels, percent_axis
from bench_core.report.blocks import Block, Figure, Section
from bench_core.report.formats import format_number, format_percent, format_target, spaced
from bench_core.report.marks import read_as
from bench_core.report.palette import Palette
from bench_core.report.sections.plots import band, grid
from bench_core.report.tables import Field, metric_heading, table_of
from bench_core.report.views import View, drawn_views
from bench_core.store.study import Study

MOST_PANELS = 12
CURVE_POINTS = 16


def by_budget(study: Study) -> Section | None:
    blocks: list[Block] = [figure for view in drawn_views(study) if (figure := _figure(study, view))]
    if study.metric == "accuracy" and len(frame := voting_table(study)):
        goal = format_target(targets_of(study)[-1])
        blocks += [
            "If trials were independent, each right with probability ½ + ε, the binomial law would give the error of "
            "their majority, and about n = k²/2ε² trials would bring it down to δ, where k = erfcinv(2δ). But trials "
            "on one example are alike: where most of them are wrong, no number of them helps, and the measured curve "
            "levels off. With more than two classes the binomial figures are cautious, as wrong votes may split.",
            table_of(
                study,
                "voting",
                f"Trials needed for {goal}, in the unit of each method's budget. There is less than one vote per trial "
                "where trials abstain or are pooled. The estimate and the exact count treat all "
                "trials as independent. The counts per example use each example's own share of right votes, and "
                "leave out the examples whose vote never converges to the right answer.",
                frame.sort_values(["dataset", "size"], ascending=[True, False], kind="stable"),
                Field("method", "Method"),
                Field("one_trial", "One vote right", format_percent),
                Field("cast", "Votes per trial", format_number),
                Field("estimate", "Estimate k²/2ε²", format_number),
                Field("exact", "Exact binomial", format_number),
                Field("example_mean", "Per example, mean", format_number),
                Field("example_median", "Per example, median", format_number),
                Field("never", "Never converge", format_percent),
                folded=False,
            ),
        ]
    return Section(f"{metric_heading(study)} against budget", blocks) if blocks else None


def _figure(study: Study, view: View) -> Figure | None:
    rows = (row for row in view.scores if row.budget and row.key.method in view.methods)
    largest = {key.method: curve for key, curve in grouped(rows, lambda row: row.key).items() if len(curve) > 1}
    if not largest:
        return None
    curves = sorted(largest.values(), key=lambda curve: -curve[-1].accuracy)[:MOST_PANELS]
    curves.sort(key=lambda curve: curve[0].key.method)
    tallies = {vote.key: vote for vote in votes(study, targets_of(study)[-1]) if study.metric == "accuracy"}
    columns, inches = grid(len(curves), 4, 2.3)

    def draw(figure: matplotlib.figure.Figure, palette: Palette) -> None:
        made = panels(figure, len(curves), columns, sharex=False)
        label_panels(figure, "", f"Test {view.metric}")
        letters = int(12 * figure.get_figwidth() / made[0].get_gridspec().ncols)  # type: ignore[union-attr]
        for axes, curve in zip(made, curves, strict=True):
            key = curve[0].key
            _draw_curve(axes, view, curve, tallies.get(key), palette)
            title = key.method + f" at {format_number(key.size, 10)}" * (key.size != view.sizes[-1])
            axes.set_title(fill(spaced(title), letters), fontsize="medium")
            axes.set_xlabel(view.units[key.method])
        percent_axis(axes.yaxis)
        legend(figure)

    caption = f"Measured {view.metric} against budget at {view.at(view.sizes[-1])}, with 95% intervals."
    if len(largest) > len(curves):
        caption += f" These are the {len(curves)} most accurate of {len(largest)} methods with a budget."
    return Figure(f"accuracy_against_budget{view.suffix}", caption + view.scope, draw, inches)


def _draw_curve(axes: Axes, view: View, curve: list[Score], vote: Vote | None, palette: Palette) -> None:
    budgets = [row.budget or 1 for row in curve]
    style = palette.line(curve[0].key.classifier, curve[0].key.variant)
    style.update(label=None, markersize=4)
    line = axes.plot(budgets, [row.accuracy for row in curve], **style)
    read_as(line, [view.reading(row.key, row.budget) for row in curve])
    band(axes, budgets, [row.low for row in curve], [row.high for row in curve], style)
    log_axis(axes.xaxis)
    if vote is None or not vote.cast:
        return
    between = np.unique(np.geomspace(budgets[0], budgets[-1], CURVE_POINTS).astype(int) | 1).tolist()
    trials = budgets if vote.pooled else between
    predicted = [vote.predicted_accuracy(count) for count in trials]
    axes.plot(trials, predicted, color="#444444", linestyle=":", label="Binomial prediction for independent trials")
    if budgets[0] <= vote.estimate <= budgets[-1]:
        label = f"Estimate n = k²/2ε² for {format_target(vote.target)}"
        axes.plot(vote.estimate, vote.target, "+", color="#444444", markersize=9, label=label)
