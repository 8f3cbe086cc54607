"""A study in a script or a notebook: its figures as objects, and its table as HTML."""

import re
from html import escape
from io import BytesIO

import matplotlib.figure

from bench_core.analysis.across import entries
from bench_core.errors import unknown
from bench_core.plugin.registry import discover
from bench_core.report.answer.across import across_table, rank_sentences
from bench_core.report.answer.paragraphs import cautions
from bench_core.report.answer.reading import what_is_read
from bench_core.report.blocks import Figure
from bench_core.report.exports import Entry, columns_of
from bench_core.report.palette import Palette
from bench_core.report.rendering import lay_out
from bench_core.report.writer import builders, file_stem
from bench_core.store.study import Study


class ShownFigure(matplotlib.figure.Figure):
    """It shows itself in Jupyter, whether or not pyplot was imported."""

    def _repr_png_(self) -> bytes:
        self.savefig(png := BytesIO(), format="png", dpi=110)
        return png.getvalue()


def figure_of(study: Study, name: str) -> matplotlib.figure.Figure:
    names = []
    for _, build in builders(study, list(discover().sections.values())):
        section = build()
        for block in (each for each in section.blocks if isinstance(each, Figure)) if section else ():
            if name in (block.name, file_stem(block.name)):
                with matplotlib.rc_context({"text.parse_math": False}):  # Names are users' text.
                    return lay_out(block, Palette.of([study]), ShownFigure)
            names.append(file_stem(block.name))
    raise unknown("figure", name, names)


def html_of(study: Study) -> str:
    notes = list(cautions(study))
    shown = ""
    if entries(study):
        columns = columns_of(table := across_table(study))
        head = "".join(f"<th>{_text(column.heading)}</th>" for column in columns)
        rows = ("".join(map(_cell, row)) for row in zip(*(column.entries for column in columns), strict=True))
        shown = f"<table><thead><tr>{head}</tr></thead><tbody><tr>{'</tr><tr>'.join(rows)}</tr></tbody></table>"
        notes = [
            table.caption,
            " ".join(rank_sentences(study)) if len(entries(study)) > 1 else "",
            *what_is_read(study),
            *notes,
        ]
    return shown + "".join(f"<p>{_text(note)}</p>" for note in notes if note)


def _cell(entry: Entry) -> str:
    text = f"<b>{_text(entry.text)}</b>" if entry.bold else _text(entry.text)
    return f"<td>{text} <small>{entry.interval}</small></td>"


def _text(text: str) -> str:
    """Jupyter reads mathematics between two dollar signs of one element."""
    return re.sub(r"\$", "<span>$</span>", escape(text))
