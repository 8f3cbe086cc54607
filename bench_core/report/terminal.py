"""The summary that a run prints. It imports no matplotlib, as it is printed even when nothing was recomputed."""

from dataclasses import replace

import rich.table
from rich import box
from rich.console import Group, RenderableType
from rich.text import Text

from bench_core.report.answer.paragraphs import paragraphs
from bench_core.report.blocks import Notice, Table
from bench_core.report.exports import columns_of
from bench_core.report.formats import spaced
from bench_core.report.standings import standings
from bench_core.report.views import views
from bench_core.store.study import Study

MOST_ROWS = 24


def summary(study: Study) -> RenderableType:
    """A compact table for each dataset, then the answer in a few sentences."""
    parts: list[RenderableType] = []
    for view in views(study):
        parts += [
            Text(f"\n{view.dataset} at {view.at(view.size)}", style="bold"),
            _table(standings(study, view), view.methods),
        ]
    parts += [Text(f"\n{text}", style="yellow" if isinstance(text, Notice) else "") for text in paragraphs(study)]
    return Group(*parts)


def _table(table: Table, leading: list[str]) -> rich.table.Table:
    frame = table.frame if len(table.frame) <= MOST_ROWS else table.frame[table.frame["Method"].isin(leading)]
    frame = frame.drop(columns="Budget", errors="ignore")
    columns = columns_of(replace(table, frame=frame, formats={**table.formats, "Method": spaced}))
    hidden = len(table.frame) - len(frame)
    note = (
        "Time per decision at the largest budget, in a batch or alone."
        + f" {hidden:,} more methods are in the report." * (hidden > 0)
    )
    shown = rich.table.Table(
        box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0), caption=note, caption_justify="left"
    )
    for index, column in enumerate(columns):
        heading = column.heading.replace(" ", "\n")
        shown.add_column(heading, justify="right" if column.numeric else "left", overflow="fold", no_wrap=index > 0)
    for row in zip(*(column.entries for column in columns), strict=True):
        shown.add_row(*(Text(entry.text) for entry in row))
    return shown
