"""Rows of text to numbers. The csv module and `float` define the result; NumPy reads plain rows faster."""

import csv
import math
from contextlib import suppress
from warnings import catch_warnings

import numpy as np
from numpy.typing import NDArray

from bench_series.series import Floats
from bench_series.ucr.source import Line

MISSING = frozenset({"", "?", "nan", "-nan", "+nan", "na", "n/a", "#n/a", "null"})


def fields(text: str, separator: str) -> list[str]:
    """The fields of one row. A space as the separator stands for any run of white space."""
    row = text.strip().replace("\t", " ") if separator == " " else text
    try:
        return next(csv.reader([row], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return [row]


def parse_value(line: Line, field: str, place: int) -> float:
    """A finite number, or NaN for a missing value."""
    if field.strip().lower() in MISSING:
        return math.nan
    try:
        value = float(field.replace("−", "-"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise line.error(
            f"value {place} is '{field.strip()[:40]}', which is not a finite number. "
            "Write numbers like -1234.5, and NaN where one is missing."
        )
    return value


def parse_rows(lines: list[Line], texts: list[str], separator: str) -> tuple[NDArray[np.int64], Floats]:
    """The number of values in each text, and all the values end to end."""
    with suppress(ValueError), catch_warnings(action="ignore"):  # NumPy warns of rows that hold nothing.
        joined = separator.join(texts).replace(f"{separator}?", f"{separator}nan")
        values = np.loadtxt([joined], delimiter=separator.strip(" ") or None, comments=None, ndmin=1)
        counts = np.array([len(text.split()) if separator == " " else text.count(separator) + 1 for text in texts])
        if counts.sum() == len(values) and not np.isinf(values).any():
            return counts, values
    rows = [
        np.array([parse_value(line, field, place) for place, field in enumerate(fields(text, separator), 1)])
        for line, text in zip(lines, texts, strict=True)
    ]
    return np.array([len(row) for row in rows]), np.concatenate(rows)
