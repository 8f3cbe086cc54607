"""A table's values as they are shown, in the page, the terminal and LaTeX."""

from math import isnan
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bench_core.report.blocks import Table
from bench_core.report.formats import MISSING, format_number

MOST_ROWS = 1500
"""The page and the LaTeX file stop here, and say so. The CSV file has every row."""


class Entry(NamedTuple):
    """One value of a table, as it is shown."""

    text: str
    aside: str
    """Its interval, spread or unit, in smaller type."""
    number: float | None
    """What the value sorts by, if not by its text."""
    bold: bool = False


class Column(NamedTuple):
    heading: str
    numeric: bool
    entries: list[Entry]


def columns_of(table: Table) -> list[Column]:
    """The table's first rows, formatted, with each interval, spread and aside folded into the column of its value."""
    frame = table.frame.head(MOST_ROWS)
    folded = {*table.spreads.values(), *table.bold.values()}
    for names in (*table.intervals.values(), *table.asides.values()):
        folded.update(names)
    return [_column(table, frame, name) for name in frame.columns if name not in folded]


def caption_of(table: Table) -> str:
    cut = f" The first {MOST_ROWS:,} of {len(table.frame):,} rows are shown; the CSV file has all."
    return table.caption + (cut if len(table.frame) > MOST_ROWS else "")


def _column(table: Table, frame: pd.DataFrame, name: str) -> Column:
    show = table.formats.get(name, _plain)
    bold = frame[table.bold[name]].tolist() if name in table.bold else [False] * len(frame)
    entries = []
    for value, aside, is_bold in zip(_values(frame, name), _asides(table, frame, name), bold, strict=True):
        if value is None:
            entries.append(Entry(MISSING, "", None))
        else:
            entries.append(Entry(show(value), aside, float(value) if isinstance(value, Real) else None, is_bold))
    return Column(str(name), pd.api.types.is_numeric_dtype(frame[name]), entries)


def _asides(table: Table, frame: pd.DataFrame, name: str) -> list[str]:
    show, parts = table.formats.get(name, _plain), [[""] * len(frame)]
    if name in table.intervals:
        bounds = frame[list(table.intervals[name])].astype(float).to_numpy().tolist()
        parts.append(["" if isnan(low) or isnan(high) else f"({show(low)} to {show(high)})" for low, high in bounds])
    if name in table.spreads:
        parts.append(["" if isnan(spread) else f"± {show(spread)}" for spread in frame[table.spreads[name]]])
    for other in table.asides.get(name, ()):
        show_other = table.formats.get(other, _plain)
        parts.append(["" if value is None else show_other(value) for value in _values(frame, other)])
    return [" ".join(filter(None, row)) for row in zip(*parts, strict=True)]


def _values(frame: pd.DataFrame, name: str) -> list[Any]:
    """With None for any that is missing."""
    return frame[name].astype(object).where(frame[name].notna(), None).tolist()


def _plain(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return f"{value:,}"
    return format_number(value, 6 if value.is_integer() else 4) if isinstance(value, float) else str(value)
