"""Tables as text for the page, as CSV and as LaTeX."""

import re
from collections.abc import Iterable
from math import isnan
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bench_core.files.atomic import write_atomically
from bench_core.report.blocks import Table
from bench_core.report.formats import MISSING, format_number

MOST_ROWS = 1500
"""The page and the LaTeX file stop here, and say so. The CSV file has every row."""
ROWS_ON_A_PAGE = 45

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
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


class Column(NamedTuple):
    heading: str
    numeric: bool
    entries: list[Entry]


def write_csv(frame: pd.DataFrame, path: str | PathLike[str]) -> None:
    """Write a frame atomically. Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    write_atomically(Path(path), to_csv(frame))


def to_csv(frame: pd.DataFrame) -> bytes:
    safe = frame.rename(columns=_as_text)
    for index, dtype in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(index, [_as_text(value) for value in frame.iloc[:, index].tolist()])
    return safe.to_csv(index=False).encode(errors="replace")


def columns_of(table: Table) -> list[Column]:
    """The table's first rows, formatted, with each interval folded into the column of its value."""
    frame = table.frame.head(MOST_ROWS)
    bounds = {name for pair in table.intervals.values() for name in pair}
    return [_column(table, frame, name) for name in frame.columns if name not in bounds]


def caption_of(table: Table) -> str:
    cut = f" The first {MOST_ROWS:,} of {len(table.frame):,} rows are shown; the CSV file has all."
    return table.caption + (cut if len(table.frame) > MOST_ROWS else "")


def to_latex(table: Table, columns: list[Column]) -> bytes:
    """A tabular environment, or a longtable if it would not fit a page."""
    long = len(table.frame) > ROWS_ON_A_PAGE
    environment = "longtable" if long else "tabular"
    texts = ([f"{entry.text} {entry.interval}".strip() for entry in column.entries] for column in columns)
    lines = [
        f"% {' '.join(caption_of(table).split())}",
        f"% Needs \\usepackage{{booktabs{',longtable' if long else ''}}}.",
        f"\\begin{{{environment}}}{{{''.join('r' if column.numeric else 'l' for column in columns)}}}",
        r"\toprule",
        _latex_row([column.heading for column in columns]),
        r"\midrule\endhead" if long else r"\midrule",
        *map(_latex_row, zip(*texts, strict=True)),
        r"\bottomrule",
        f"\\end{{{environment}}}\n",
    ]
    return "\n".join(lines).encode(errors="replace")


def _as_text(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    # The csv module leaves a carriage return unquoted, which would start a new row.
    return "'" * bool(_FORMULA.match(value)) + re.sub(r"\r\n?", "\n", value)


def _latex_row(texts: Iterable[str]) -> str:
    return " & ".join(text.translate(_LATEX) for text in texts) + r" \\"


def _column(table: Table, frame: pd.DataFrame, name: str) -> Column:
    show = table.formats.get(name, _plain)
    values, missing = frame[name].tolist(), frame[name].isna().tolist()
    intervals = [""] * len(values)
    if name in table.intervals:
        bounds = frame[list(table.intervals[name])].astype(float).to_numpy().tolist()
        intervals = ["" if isnan(low) or isnan(high) else f"({show(low)} to {show(high)})" for low, high in bounds]
    entries = [
        Entry(MISSING, "", None)
        if absent
        else Entry(show(value), interval, float(value) if isinstance(value, Real) else None)
        for value, absent, interval in zip(values, missing, intervals, strict=True)
    ]
    return Column(str(name), pd.api.types.is_numeric_dtype(frame[name]), entries)


def _plain(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return f"{value:,}"
    return format_number(value, 6 if value.is_integer() else 4) if isinstance(value, float) else str(value)
