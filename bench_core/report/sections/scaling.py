"""How time grows with size, and where one method overtakes another."""

import matplotlib.figure
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from bench_core.analysis.crossover import Duel, duels
from bench_core.analysis.names import CLOCKS
from bench_core.analysis.scaling import Scaling, Series, scaling_table, scalings
from bench_core.analysis.targets import targets_of
from bench_core.report.axes import label_panels, legend, panels, size_axis, time_axis
from bench_core.report.blocks import Block, Figure, Section, Table
from bench_core.report.formats import format_number, format_size, format_target
from bench_core.report.palette import MODELLED, Palette
from bench_core.report.sections.plots import thinned
from bench_core.report.tables import Field, table_of
from bench_core.report.views import View, drawn_views
from bench_core.store.study import Study

_OUTCOMES = {
    "in range": "crossover",
    "extrapolated": "extrapolated",
    "undecided": "undecided",
    "none": "no crossover in range",
}


def growth(study: Study) -> Section | None:
    if not scalings(study, None):
        return None
    blocks: list[Block] = [
        "Time is fitted as a · size^exponent and as b · growth^size. Over a short range of sizes the two laws look "
        "alike, and one is named only if it is 19 times as likely as the other. Fits of the time to a target use "
        "only the sizes at which the method reaches it. No fit goes below the method's shortest time at any "
        "budget, and a falling time is held level past the measured sizes."
    ]
    blocks += [figure for view in drawn_views(study, timed=True) if (figure := _figure(study, view))]
    if found := [duel for target in reversed(targets_of(study)) for duel in duels(study, target)]:
        blocks.append(_crossover_table(study, found))
    return Section("Scaling and crossover", [*blocks, _fits_table(study)])


def _figure(study: Study, view: View) -> Figure | None:
    def mine(series: Series) -> bool:
        return (series.dataset, series.host) == (view.dataset, view.host) and series.method in view.methods

    shown = {"At the largest budget": {series: fit for series, fit in scalings(study, None).items() if mine(series)}}
    if not any(shown.values()):
        return None
    target = view.headline and view.headline.target
    contests = [duel for duel in duels(study, target) if mine(duel.leader) and mine(duel.rival)] if target else []
    if target and contests:
        rivals = [contests[0].leader, *(duel.rival for duel in contests)]
        shown[f"To {format_target(target)}"] = {series: scalings(study, target)[series] for series in rivals}

    def draw(figure: matplotlib.figure.Figure, palette: Palette) -> None:
        made = panels(figure, len(shown), sharex=False, sharey=False)
        ends = [view.size, max((duel.crossover.searched[1] for duel in contests), default=view.size)]
        for axes, (title, fits), end in zip(made, shown.items(), ends, strict=False):
            for series, fit in sorted(fits.items()):
                _draw_fit(axes, series, fit, end, palette)
            time_axis(axes.yaxis)
            size_axis(axes.xaxis, [*view.sizes, *([end] if end > view.sizes[-1] else [])])
            axes.set_title(title)
            if end > view.size:
                axes.axvspan(view.size, end, color="#f0f0f0", zorder=0, label="Extrapolated")
        for duel in contests:
            if target and duel.crossover.size and duel.crossover.status != "undecided":
                size, low, high = np.clip(duel.crossover.size, *duel.crossover.searched)
                seconds = scalings(study, target)[duel.leader].predict(size)
                reach, label = [[size - low], [high - size]], "Crossover, 95% interval"
                made[-1].errorbar(size, seconds, xerr=reach, fmt="x", color="black", capsize=3, label=label)
        label_panels(figure, view.size_label, "Time per decision")
        legend(figure)

    caption = "Time against size. Markers are the results, and each line is the law that fits them more closely."
    return Figure(f"scaling{view.suffix}", caption + view.scope, draw, (9.0 if contests else 7.5, 4.0))


def _draw_fit(axes: Axes, series: Series, fit: Scaling, end: float, palette: Palette) -> None:
    style = palette.line(series.classifier, series.variant, series.clock == "modelled")
    sizes = np.geomspace(fit.sizes[0], max(end, fit.sizes[-1]), 40)
    axes.plot(sizes, fit.predict(sizes), **style, markevery=[], linewidth=1)
    style.update(linestyle="none", label=None)
    axes.plot(fit.sizes, fit.seconds, **style, **thinned(len(fit.sizes)))


def _crossover_table(study: Study, found: list[Duel]) -> Table:
    rows = []
    for target, leader, rival, crossover in found:
        sooner, later = (leader, rival) if crossover.first_is_sooner else (rival, leader)
        names = [each.method + MODELLED if each.clock == "modelled" else each.method for each in (sooner, later)]
        size = crossover.size or (np.nan,) * 3
        rows.append(
            (leader.dataset, leader.host, target, *names, _OUTCOMES[crossover.status], *size, crossover.searched[1])
        )
    return table_of(
        study,
        "crossover",
        "Crossovers in time to a target, between the soonest method at the largest size and its nearest rivals, with "
        "bootstrap intervals. An infinite end lies outside the sizes searched.",
        pd.DataFrame(
            rows, columns=["dataset", "host", "target", "sooner", "later", "outcome", "at", "low", "high", "to"]
        ),
        Field("target", "Target", format_target),
        Field("sooner", "Sooner in the end"),
        Field("later", "Later in the end"),
        Field("outcome", "Result"),
        Field("at", "At size", format_number, ("low", "high")),
        Field("to", "Searched up to", format_size),
        folded=False,
    )


def _fits_table(study: Study) -> Table:
    frames = [
        scaling_table(study, target, clock).assign(of=f"to {format_target(target)}" if target else "largest budget")
        for target in (None, *reversed(targets_of(study)))
        for clock in CLOCKS
    ]
    return table_of(
        study,
        "scaling",
        "Both fits for every method with times at three sizes or more.",
        pd.concat(frames, ignore_index=True),
        Field("method", "Method"),
        Field("of", "Time"),
        Field("clock", "Clock"),
        Field("sizes", "Sizes"),
        Field("exponent", "Exponent", "{:.2f}".format, ("exponent_low", "exponent_high")),
        Field("growth", "Growth", format_number, ("growth_low", "growth_high")),
        Field("better", "Law"),
    )
