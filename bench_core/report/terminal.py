"""The summary that a run prints. It imports no matplotlib, as it is printed even when nothing was recomputed."""

from dataclasses import replace

import rich.table
from rich import box
from rich.console import Group, RenderableType
from rich.text import Text

from bench_core.report.answer.across import across_table, rank_sentences
from bench_core.report.answer.paragraphs import cautions, paragraphs
from bench_core.report.answer.reading import what_is_read
from bench_core.report.answer.soonest import in_batches
from bench_core.report.blocks import Notice, Table
from bench_core.report.exports import Column, columns_of
from bench_core.report.formats import spaced
from bench_core.report.standings import standings
from bench_core.report.tables import metric_heading
from bench_core.report.views import views
from bench_core.store.study import Study

MOST_ROWS = 24


def summary(study: Study) -> RenderableType:
    """A compact table, then the answer in a few sentences."""
    found = views(study)
    if len(found) > 1:
        table = across_table(study)
        parts: list[RenderableType] = [
            Text(""),
            _drawn(columns_of(table), f"{metric_heading(study)} in per cent. * The best, or not shown to be worse."),
        ]
        texts = [" ".join(rank_sentences(study)), *(next(in_batches(view)) for view in found), *what_is_read(study)]
        texts += map(Notice, cautions(study))
    else:
        parts = [Text(f"\n{view.dataset} at {view.at(view.size)}", style="bold") for view in found]
        parts += [_table(standings(study, view), view.methods) for view in found]
        texts = paragraphs(study)
    return Group(*parts, *(Text(f"\n{text}", style="yellow" if isinstance(text, Notice) else "") for text in texts))


def _table(table: Table, leading: list[str]) -> rich.table.Table:
    frame = table.frame if len(table.frame) <= MOST_ROWS else table.frame[table.frame["Method"].isin(leading)]
    frame = frame.drop(columns=["Budget", "Reads"], errors="ignore")
    columns = columns_of(replace(table, frame=frame, formats={**table.formats, "Method": spaced}))
    hidden = len(table.frame) - len(frame)
    note = (
        "Time per decision at the largest budget, in a batch or alone."
        + f" {hidden:,} more methods are in the report." * (hidden > 0)
    )
    return _drawn(columns, note)


def _drawn(columns: list[Column], note: str) -> rich.table.Table:
    shown = rich.table.Table(
        box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0), caption=note, caption_justify="left"
    )
    for index, column in enumerate(columns):
        heading = column.heading.replace(" ", "\n")
        shown.add_column(heading, justify="right" if column.numeric else "left", overflow="fold", no_wrap=index > 0)
    for row in zip(*(column.entries for column in columns), strict=True):
        shown.add_row(*(Text(f"*{entry.text}", "bold") if entry.bold else Text(entry.text) for entry in row))
    return shown
