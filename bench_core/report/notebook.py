"""A study in a script or a notebook: its figures as objects, and its table as HTML."""

import re
from dataclasses import replace
from html import escape
from io import BytesIO

import matplotlib.figure

from bench_core.analysis.across import entries
from bench_core.errors import InputError, unknown
from bench_core.plugin.registry import discover
from bench_core.report.answer.across import across_table, rank_sentences
from bench_core.report.answer.paragraphs import cautions
from bench_core.report.answer.reading import what_is_read
from bench_core.report.blocks import Figure
from bench_core.report.columns import Entry, columns_of
from bench_core.report.page import file_stem
from bench_core.report.palette import Palette
from bench_core.report.rendering import lay_out
from bench_core.report.writer import builders
from bench_core.store.study import Study

LEAST_INCHES, MOST_INCHES = 2.5, 50.0


class ShownFigure(matplotlib.figure.Figure):
    """It shows itself in Jupyter, whether or not pyplot was imported."""

    def _repr_png_(self) -> bytes:
        self.savefig(png := BytesIO(), format="png", dpi=110)
        return png.getvalue()


def figure_of(study: Study, name: str, width: float | None) -> matplotlib.figure.Figure:
    if width is not None and not LEAST_INCHES <= width <= MOST_INCHES:
        raise InputError(f"a figure's width is in inches, from {LEAST_INCHES:g} to {MOST_INCHES:g}, not {width!r}.")
    names = []
    for _, build in builders(study, list(discover().sections.values())):
        section = build()
        for block in (each for each in section.blocks if isinstance(each, Figure)) if section else ():
            if name in (block.name, file_stem(block.name)):
                # Names are users' text.
                with matplotlib.rc_context({"text.parse_math": False, "text.usetex": False}):
                    return lay_out(_resized(block, width), Palette.of([study]), ShownFigure)
            names.append(file_stem(block.name))
    raise unknown("figure", name, names)


def _resized(block: Figure, width: float | None) -> Figure:
    """Text keeps its size, so the height follows the width only in part."""
    usual, height = block.inches
    return block if width is None else replace(block, inches=(width, height * (width / usual) ** 0.4))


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
    return f"<td>{text} <small>{_text(entry.aside)}</small></td>"


def _text(text: str) -> str:
    """Jupyter reads mathematics between two dollar signs of one element."""
    return re.sub(r"\$", "<span>$</span>", escape(text))
