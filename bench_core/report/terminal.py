"""The summary that a run prints. It imports no matplotlib, as it is printed even when nothing was recomputed."""

from dataclasses import replace

import rich.table
from rich import box
from rich.console import Group, RenderableType
from rich.text import Text

from bench_core.report.answer import device
from bench_core.report.answer.across import across_table, rank_sentences
from bench_core.report.answer.paragraphs import cautions
from bench_core.report.answer.reading import glossary, what_is_read
from bench_core.report.answer.verdict import fastest, verdict
from bench_core.report.blocks import Table
from bench_core.report.columns import Column, columns_of
from bench_core.report.formats import spaced
from bench_core.report.standings import standings
from bench_core.report.tables import metric_heading
from bench_core.report.views import View, views
from bench_core.store.study import Study

MOST_ROWS = 24
MOST_TARGETS = 3


def summary(study: Study) -> RenderableType:
    """The standings and the fastest methods, and then the verdict, which stays in sight."""
    found = views(study)
    parts: list[RenderableType] = []
    if len(found) > 1:
        note = f"{metric_heading(study)} in per cent. * The best, or not shown to be worse."
        parts += [Text(""), _drawn(columns_of(across_table(study)), note)]
        parts += [Text(f"\n{text}") for text in (" ".join(rank_sentences(study)), *what_is_read(study))]
    for view in found if len(found) == 1 else ():
        parts += [Text(f"\n{view.dataset} at {view.at(view.size)}", "bold"), _standings(study, view)]
    if (grid := fastest(study, MOST_TARGETS)) and len(grid.frame) > 1:
        parts += [Text("\nThe fastest method to each target", "bold"), _grid(grid)]
    notes = [" ".join(glossary(study)), " ".join(device.description(study))]
    parts += [Text(f"\n{note}") for note in notes if note]
    parts += [Text(f"\n{caution}", "yellow") for caution in cautions(study)]
    return Group(*parts, Text(f"\n{verdict(study)}", "bold"))


def _standings(study: Study, view: View) -> rich.table.Table:
    table = standings(study, view)
    frame = table.frame if len(table.frame) <= MOST_ROWS else table.frame[table.frame["Method"].isin(view.methods)]
    frame = frame.drop(columns=["Budget", "Budget unit", "Reads"], errors="ignore")
    columns = columns_of(replace(table, frame=frame, formats={**table.formats, "Method": spaced}))
    note = "Times are for one decision at the largest budget: in a batch, or alone."
    if hidden := len(table.frame) - len(frame):
        note += f" {hidden:,} more methods are in the report."
    return _drawn(columns, note)


def _grid(table: Table) -> rich.table.Table:
    """Names only, as the times would not fit."""
    columns = []
    for column in columns_of(table):
        names = [each._replace(text=spaced(each.text) + "*" * each.aside.endswith("*")) for each in column.entries]
        columns.append(column._replace(entries=names))
    return _drawn(columns, "* Another run could well name another. – None reaches it.")


def _drawn(columns: list[Column], note: str) -> rich.table.Table:
    shown = rich.table.Table(
        box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0), caption=note, caption_justify="left"
    )
    for column in columns:
        heading = column.heading.replace(" ", "\n")
        shown.add_column(
            heading, justify="right" if column.numeric else "left", overflow="fold", no_wrap=column.numeric
        )
    for row in zip(*(column.entries for column in columns), strict=True):
        shown.add_row(*(Text(f"*{entry.text}", "bold") if entry.bold else Text(entry.text) for entry in row))
    return shown
