"""The top of the report: the answer with one figure, and the standings."""

import matplotlib.figure
import numpy as np
from matplotlib.axes import Axes

from bench_core.metrics import evaluate, needs_scores
from bench_core.report.answer import device
from bench_core.report.answer.paragraphs import cautions, paragraphs
from bench_core.report.answer.verdict import fastest, verdict
from bench_core.report.axes import legend
from bench_core.report.blocks import Block, Figure, Notice, Section
from bench_core.report.formats import capitalised, format_percent, format_size, format_target
from bench_core.report.palette import Palette
from bench_core.report.sections.labels import name_curves
from bench_core.report.sections.plots import accuracy_against_time, time_against_size
from bench_core.report.standings import standings
from bench_core.report.views import View, drawn_views, views
from bench_core.store.records import PointRecord
from bench_core.store.study import Study

LEAST_INCHES_FOR_TWO = 5.5


def answer(study: Study) -> Section:
    blocks: list[Block | None] = [verdict(study), fastest(study), " ".join(device.description(study))]
    blocks += map(Notice, cautions(study))
    if len(views(study)) == 1:
        blocks += map(_figure, drawn_views(study, timed=True))
    return Section("The answer", [block for block in blocks if block])


def in_detail(study: Study) -> Section | None:
    blocks: list[Block] = [*paragraphs(study), *(_what_was_read(study, view) for view in views(study))]
    if len(views(study)) > 1:
        blocks += map(_figure, drawn_views(study, timed=True))
    return Section("The answer in detail", blocks) if blocks else None


def leaderboard(study: Study) -> Section | None:
    return Section("Standings", [standings(study, view) for view in views(study)]) if views(study) else None


def _what_was_read(study: Study, view: View) -> str:
    rows = study.finished
    point = study.point(rows.loc[(rows["dataset"] == view.dataset) & (rows["size"] == view.size), "point"].iloc[0])
    return f"The data, {view.dataset} at {view.at(view.size)}: {point.summary} {_by_guessing(study, view, point)}"


def _by_guessing(study: Study, view: View, point: PointRecord) -> str:
    commonest = int(np.argmax(point.class_counts or np.bincount(point.labels)))
    answers = np.full(len(point.labels), commonest)
    if needs_scores(study.metric):
        answers = np.zeros((len(point.labels), 1 if len(point.classes) == 2 else len(point.classes)))
    score = format_percent(evaluate(study.metric, point.labels, answers, point.folds))
    sought = f", for finding {point.classes[1]}" if study.metric == "auprc" and len(point.classes) == 2 else ""
    return f"Always answering {point.classes[commonest]}, the commonest class, scores {score} {view.metric}{sought}."


def _figure(view: View) -> Figure:
    race = view.headline if view.races[0].size < view.size else None

    def draw(figure: matplotlib.figure.Figure, palette: Palette) -> None:
        main, *side = _two_panels(figure) if race else [figure.subplots()]
        accuracy_against_time(main, view, view.size, palette)
        main.set(xlabel="Time per decision", ylabel=f"Test {view.metric}")
        main.set_title(f"{view.dataset}, {view.size_label} = {format_size(view.size)}")
        if race:
            time_against_size(side[0], view, race.target, palette)
            side[0].set(xlabel=view.size_label, ylabel="Time per decision")
        if view.headline:
            goal = view.headline.target
            main.axhline(goal, color="#555555", linewidth=0.8, linestyle=":", label=f"Target, {format_target(goal)}")
        main.margins(0.16, 0.07)
        legend(figure)
        named = [row for row in view.times if row.key.size == view.size and row.key.method in view.methods]
        name_curves(main, named, palette)

    caption = f"{capitalised(view.metric)} against time at {view.at(view.size)}: up and to the left is better."
    caption += " Names in bold are on the Pareto front."
    if any(row.budget for row in view.times):
        caption += " A thin line joins one method's budgets."
    if any(row.clock == "modelled" for row in view.times):
        caption += " Hollow markers and dashed lines are modelled device times, not measurements."
    if race:
        caption += f" The smaller panel has the time to {format_target(race.target)} at each size."
    return Figure(f"answer{view.suffix}", caption + view.scope, draw, (9.0 if race else 7.5, 4.8))


def _two_panels(figure: matplotlib.figure.Figure) -> list[Axes]:
    width, height = figure.get_size_inches()
    if width >= LEAST_INCHES_FOR_TWO:
        return list(figure.subplots(1, 2, width_ratios=[2.4, 1]))
    figure.set_size_inches(width, 1.6 * height)
    return list(figure.subplots(2, 1, height_ratios=[1.6, 1]))
