"""The opening of a study of several datasets: the table, the ranks, and the metric against time."""

from textwrap import fill
from typing import Any

import matplotlib.figure
import numpy as np
import pandas as pd

from bench_core.analysis.across import Overall, entries, overall
from bench_core.analysis.evidence import grouped
from bench_core.analysis.names import Key
from bench_core.analysis.ranks import Ranking, rank_tests, ranking
from bench_core.metrics import METRIC_NAMES
from bench_core.report.answer.across import across_table, rank_sentences
from bench_core.report.answer.reading import what_is_read
from bench_core.report.axes import label_panels, legend, panels, percent_axis, time_axis
from bench_core.report.blocks import Block, Figure, Section
from bench_core.report.formats import format_p, format_percent, format_seconds
from bench_core.report.palette import Palette
from bench_core.report.tables import Field, metric_heading, table_of
from bench_core.store.study import Study

INK = "#1c2128"
ROW_INCHES = 0.2


def across_datasets(study: Study) -> Section | None:
    if len(entries(study)) < 2:
        return None
    blocks: list[Block] = [across_table(study), " ".join(rank_sentences(study)), *what_is_read(study)]
    rows = overall(study)
    if len(ranking(study).ranks) > 1:
        blocks.append(_rank_figure(ranking(study), {row.key.method: row.key for row in rows}))
        fields = [Field("first", "Method"), Field("second", "Against")]
        fields += [Field(name, name.title()) for name in ("wins", "ties", "losses")]
        fields += [
            Field("p", "p", format_p),
            Field("p_adjusted", "Corrected p", format_p),
            Field("different", "Different"),
        ]
        caption = "Wilcoxon's signed-rank test of each two methods over the datasets, with Holm's correction."
        blocks.append(table_of(study, "rank_tests", caption, rank_tests(study), *fields))
    if any(row.host for row in rows):
        blocks += [_time_figure(study, rows), _time_table(study, rows)]
    return Section("Across the datasets", blocks)


def _rank_figure(found: Ranking, keys: dict[str, Key]) -> Figure:
    count, cliques = len(found.ranks), found.cliques()
    half, top = (count + 1) // 2, 0.9 + 0.45 * len(cliques)
    names = {method: fill(f"{method}, {rank:.2f}", 36) for method, rank in found.ranks.items()}
    step = max(name.count("\n") + 1 for name in names.values())

    def draw(figure: matplotlib.figure.Figure, palette: Palette) -> None:
        axes = figure.subplots()
        for place, (method, rank) in enumerate(found.ranks.items()):
            is_left = place < half
            depth, edge = top + step * (place if is_left else count - 1 - place), 1 if is_left else count
            style = palette.line(keys[str(method)].classifier, keys[str(method)].variant)
            axes.plot(
                [rank, rank, edge],
                [0, depth, depth],
                color=style["color"],
                gid=style["gid"],
                linewidth=1,
                clip_on=False,
            )
            side: dict[str, Any] = {
                "xytext": (-4 if is_left else 4, 0),
                "ha": "right" if is_left else "left",
                "va": "center",
                "gid": style["gid"],
            }
            axes.annotate(names[method], (edge, depth), textcoords="offset points", annotation_clip=False, **side)
        for level, clique in enumerate(cliques):
            ends = found.ranks[[clique[0], clique[-1]]]
            axes.plot(ends, [0.5 + 0.45 * level] * 2, color=INK, linewidth=3, marker="s", markersize=2, clip_on=False)
        axes.set(xlim=(1, count), ylim=(top + step * (half - 0.5), 0), yticks=[], xlabel="Average rank")
        axes.set_xticks(range(1, count + 1, -(-count // 15)))
        axes.xaxis.tick_top()
        axes.xaxis.set_label_position("top")
        axes.spines[:].set_visible(False)
        axes.spines["top"].set_visible(True)
        axes.grid(False)

    caption = (
        "Critical-difference diagram: average ranks, where 1 is the best. A bar joins methods of which no two are "
        "shown to differ, by Wilcoxon's test with Holm's correction."
    )
    return Figure("ranks", caption, draw, (7.5, 0.6 + ROW_INCHES * (top + step * half)))


def _time_figure(study: Study, rows: list[Overall]) -> Figure:
    hosts = grouped((row for row in rows if row.host), lambda row: row.host)

    def draw(figure: matplotlib.figure.Figure, palette: Palette) -> None:
        made = panels(figure, 2 * len(hosts), columns=2, sharex=False)
        label_panels(figure, "", f"Mean test {METRIC_NAMES[study.metric]}")
        for place, axes in enumerate(made):
            (host, timed), is_fit = list(hosts.items())[place // 2], place % 2
            for row in timed:
                style = palette.line(row.key.classifier, row.key.variant)
                style.update(linestyle="none", markersize=6.5)
                axes.plot(row.fit_seconds if is_fit else row.seconds, row.mean, **style)
            for row in (row for row in rows if not row.host):
                style = palette.line(row.key.classifier, row.key.variant)
                axes.axhline(
                    row.mean,
                    color=style["color"],
                    gid=style["gid"],
                    linestyle=":",
                    label=f"{style['label']}, without a time",
                )
            axes.set(xlabel="Time to fit" if is_fit else "Time per decision", title=host if len(hosts) > 1 else "")
            time_axis(axes.xaxis)
            axes.margins(0.12)
        percent_axis(made[0].yaxis)
        legend(figure)

    caption = (
        f"{metric_heading(study)} against measured time over all datasets: the mean of the first, and the geometric "
        "mean of the second, at each method's largest budget. Up and to the left is better."
    )
    return Figure("across_time", caption, draw, (9.0, 0.3 + 3.2 * len(hosts)))


def _time_table(study: Study, rows: list[Overall]) -> Block:
    frame = pd.DataFrame(rows).assign(method=[row.key.method for row in rows]).replace({"host": {"": np.nan}})
    return table_of(
        study,
        "across_time",
        "The numbers of that figure. A method has no time unless one host timed it, undisturbed, on every dataset.",
        frame,
        Field("method", "Method"),
        Field("mean", metric_heading(study), format_percent),
        Field("seconds", "Measured", format_seconds),
        Field("fit_seconds", "Fit", format_seconds),
    )
