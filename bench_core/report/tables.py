"""Headings and formats for the columns of the analysis tables."""

from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd

from bench_core.analysis.evidence import budget_units
from bench_core.metrics import METRIC_NAMES
from bench_core.report.blocks import Table
from bench_core.report.formats import capitalised, format_size, unit_for
from bench_core.store.study import Study


class Field(NamedTuple):
    """A column of an analysis table, as the report shows it."""

    source: str
    heading: str
    show: Callable[[Any], str] | None = None
    interval: tuple[str, str] | None = None


def metric_heading(study: Study) -> str:
    return capitalised(METRIC_NAMES[study.metric])


def table_of(study: Study, name: str, caption: str, frame: pd.DataFrame, *fields: Field, folded: bool = True) -> Table:
    """A table of those fields that have a value, after whichever of dataset, host and size tell the rows apart."""
    places = []
    if study.results["dataset"].nunique() > 1:
        places.append(Field("dataset", "Dataset"))
    if study.finished["host"].nunique() > 1:
        places.append(Field("host", "Host"))
    places.append(Field("size", "Size", format_size))
    columns, formats, intervals, asides = {}, {}, {}, {}
    for source, heading, show, interval in (*places, *fields):
        if source not in frame or frame[source].isna().all():
            continue
        columns[heading] = frame[source]
        if show:
            formats[heading] = show
        if source == "budget" and "method" in frame and heading == "Budget":
            columns[f"{heading} unit"] = units_of(study, frame)
            asides[heading] = [f"{heading} unit"]
        if interval:
            intervals[heading] = f"{heading} low", f"{heading} high"
            columns |= {bound: frame[origin] for bound, origin in zip(intervals[heading], interval, strict=True)}
    if "disturbed" in frame and frame["disturbed"].any():
        columns["Disturbed"] = frame["disturbed"]
    if "failed" in frame and frame["failed"].any():
        columns["Failed seeds"] = frame["failed"]
    return Table(name, caption, pd.DataFrame(columns), formats, intervals, folded, asides=asides)


def units_of(study: Study, frame: pd.DataFrame) -> pd.Series:
    """For each row's method and budget."""
    units, budgets = budget_units(study), frame["budget"].fillna(0)
    named = [unit_for(budget, units.get(method, "")) for method, budget in zip(frame["method"], budgets, strict=True)]
    return pd.Series(named, frame.index)


def beside(measured: pd.DataFrame, twins: pd.DataFrame, *keys: str, suffix: str = "_modelled") -> pd.DataFrame:
    """Measured rows with the columns of their twins beside them, named with the suffix."""
    return measured.merge(twins, "left", ["dataset", "method", "host", *keys], suffixes=("", suffix))
