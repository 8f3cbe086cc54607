"""Several runs side by side."""

from collections.abc import Sequence
from math import nan
from pathlib import Path

import matplotlib.figure
import pandas as pd

from bench_core.analysis.changes import Change, changes
from bench_core.analysis.soonest import races
from bench_core.plugin.settings import short_paths
from bench_core.report.answer.verdict import verdict
from bench_core.report.axes import label_panels, legend, panels
from bench_core.report.blocks import Block, Figure, Section, Table
from bench_core.report.formats import (
    format_p,
    format_percent,
    format_points,
    format_ratio,
    format_seconds,
    format_size,
    format_target,
    join_words,
)
from bench_core.report.palette import Palette
from bench_core.report.sections.differences import differences
from bench_core.report.sections.plots import accuracy_against_time, grid
from bench_core.report.tables import Field, metric_heading, table_of
from bench_core.report.views import View, views
from bench_core.store.study import Study


def labels(studies: Sequence[Study]) -> list[str]:
    """A short name for each run: as much of the end of its path as sets it apart."""
    paths = [str(study.folder.absolute()) for study in studies]
    if len(short := short_paths(paths)) == len(paths):
        return list(short.values())
    return [f"{Path(path).name} {number}" for number, path in enumerate(paths, 1)]


def comparison(studies: Sequence[Study]) -> Section:
    named = dict(zip(labels(studies), studies, strict=True))
    (first, old), *others = named.items()
    blocks: list[Block] = []
    tables: list[Block] = []
    for name, new in others:
        found = changes(old, new) if old.metric == new.metric else []
        blocks += [f"From {first} (before) to {name} (after):", *differences(old, new, found)]
        tables += [_changes_table(first, name, new, found)] if found else []
    blocks += [f"{name}: {verdict(study)}" for name, study in named.items()]
    if drawn := {name: views(study)[0] for name, study in named.items() if views(study)}:
        blocks += [_figure(drawn), _soonest(named)]
    return Section("The runs compared", blocks + tables)


def _figure(drawn: dict[str, View]) -> Figure:
    columns, inches = grid(len(drawn), 3, 3.4)

    def draw(figure: matplotlib.figure.Figure, palette: Palette) -> None:
        for axes, (name, view) in zip(panels(figure, len(drawn), columns), drawn.items(), strict=True):
            accuracy_against_time(axes, view, view.size, palette)
            axes.set_title(f"{name}\n{view.dataset}, {view.size_label} = {format_size(view.size)}")
        label_panels(
            figure, "Time per decision", f"Test {join_words(dict.fromkeys(view.metric for view in drawn.values()))}"
        )
        legend(figure)

    caption = "Accuracy against time in each run, on its first dataset at the largest size."
    if len(hosts := dict.fromkeys(view.host for view in drawn.values())) > 1:
        caption += f" The hosts differ ({join_words(hosts)}), so compare times only within a panel."
    return Figure("runs_compared", caption, draw, inches)


def _soonest(named: dict[str, Study]) -> Table:
    rows = []
    for name, study in named.items():
        for race in races(study):
            winner = (
                (race.winner.key.method, race.winner.seconds)
                if race.winner
                else ("disturbed" if race.disturbed else "not reached", nan)
            )
            rows.append((race.dataset, race.size, race.target, name, race.host, *winner, len(race.tied)))
    frame = pd.DataFrame(rows, columns=["Dataset", "Size", "Target", "Run", "Host", "Soonest", "Measured", "Ties"])
    return Table(
        "soonest_by_run",
        "The soonest method to each target in each run.",
        frame.sort_values(["Dataset", "Size", "Target"], ascending=[True, False, False], kind="stable"),
        {"Size": format_size, "Target": format_target, "Measured": format_seconds},
    )


def _changes_table(old_name: str, new_name: str, new: Study, found: list[Change]) -> Table:
    rows = [
        change._asdict()
        | change.key._asdict()
        | (change.test._asdict() if change.test else {})
        | {"measured": change.measured.value, "modelled": change.modelled.value}
        for change in found
    ]
    return table_of(
        new,
        f"changes {new_name}",
        f"From {old_name} (before) to {new_name} (after). Each row is at the largest budget that both runs have. The "
        "change, in points, is a paired test on the test examples that they share. Ratios are after over before, on "
        "one host.",
        pd.DataFrame(rows).astype({"budget": "Int64"}),
        Field("method", "Method"),
        Field("budget", "Budget"),
        Field("before", f"{metric_heading(new)} before", format_percent),
        Field("after", f"{metric_heading(new)} after", format_percent),
        Field("difference", "Change", format_points, ("low", "high")),
        Field("p_adjusted", "Corrected p", format_p),
        Field("measured", "Time ratio", format_ratio),
        Field("modelled", "Modelled time ratio", format_ratio),
        folded=False,
    )
