"""Tables as text for the page, and as LaTeX."""

from collections.abc import Iterable
from math import isnan
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bench_core.report.blocks import Table
from bench_core.report.formats import MISSING, format_number

MOST_ROWS = 1500
"""The page and the LaTeX file stop here, and say so. The CSV file has every row."""
ROWS_ON_A_PAGE = 45

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # after \\ these would be read as its argument
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "–": "--", "µ": r"\textmu{}", "†": r"\dag{}", "\n": " ", "\r": " "}
    | {"×": r"$\times$", "∞": r"$\infty$", "≥": r"$\geq$", "≤": r"$\leq$", "±": r"$\pm$", "²": "$^2$", "−": "$-$"}
    | {"ε": r"$\epsilon$", "β": r"$\beta$", "η": r"$\eta$", "δ": r"$\delta$", "φ": r"$\varphi$", "π": r"$\pi$"}
)


class Entry(NamedTuple):
    """One value of a table, as it is shown."""

    text: str
    interval: str
    number: float | None
    """What the value sorts by, if not by its text."""
    bold: bool = False


class Column(NamedTuple):
    heading: str
    numeric: bool
    entries: list[Entry]


def columns_of(table: Table) -> list[Column]:
    """The table's first rows, formatted, with each interval folded into the column of its value."""
    frame = table.frame.head(MOST_ROWS)
    bounds = {name for pair in table.intervals.values() for name in pair} | {
        *table.spreads.values(),
        *table.bold.values(),
    }
    return [_column(table, frame, name) for name in frame.columns if name not in bounds]


def caption_of(table: Table) -> str:
    cut = f" The first {MOST_ROWS:,} of {len(table.frame):,} rows are shown; the CSV file has all."
    return table.caption + (cut if len(table.frame) > MOST_ROWS else "")


def to_latex(table: Table, columns: list[Column]) -> bytes:
    """A tabular environment, or a longtable if it would not fit a page."""
    long = len(table.frame) > ROWS_ON_A_PAGE
    environment = "longtable" if long else "tabular"
    texts = (map(_latex_entry, column.entries) for column in columns)
    lines = [
        f"% {' '.join(caption_of(table).split())}",
        f"% Needs \\usepackage{{booktabs{',longtable' if long else ''}}}.",
        f"\\begin{{{environment}}}{{{''.join('r' if column.numeric else 'l' for column in columns)}}}",
        r"\toprule",
        _latex_row([column.heading.translate(_LATEX) for column in columns]),
        r"\midrule\endhead" if long else r"\midrule",
        *map(_latex_row, zip(*texts, strict=True)),
        r"\bottomrule",
        f"\\end{{{environment}}}\n",
    ]
    return "\n".join(lines).encode(errors="replace")


def _latex_row(texts: Iterable[str]) -> str:
    return " & ".join(texts) + r" \\"


def _latex_entry(entry: Entry) -> str:
    text = entry.text.translate(_LATEX)
    return " ".join(filter(None, [f"\\textbf{{{text}}}" if entry.bold else text, entry.interval.translate(_LATEX)]))


def _column(table: Table, frame: pd.DataFrame, name: str) -> Column:
    show = table.formats.get(name, _plain)
    values, missing = frame[name].tolist(), frame[name].isna().tolist()
    intervals = [""] * len(values)
    if name in table.intervals:
        bounds = frame[list(table.intervals[name])].astype(float).to_numpy().tolist()
        intervals = ["" if isnan(low) or isnan(high) else f"({show(low)} to {show(high)})" for low, high in bounds]
    if name in table.spreads:
        intervals = ["" if isnan(spread) else f"± {show(spread)}" for spread in frame[table.spreads[name]]]
    bold = frame[table.bold[name]].tolist() if name in table.bold else [False] * len(values)
    entries = [
        Entry(MISSING, "", None)
        if absent
        else Entry(show(value), interval, float(value) if isinstance(value, Real) else None, is_bold)
        for value, absent, interval, is_bold in zip(values, missing, intervals, bold, strict=True)
    ]
    return Column(str(name), pd.api.types.is_numeric_dtype(frame[name]), entries)


def _plain(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return f"{value:,}"
    return format_number(value, 6 if value.is_integer() else 4) if isinstance(value, float) else str(value)
