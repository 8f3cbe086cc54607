"""Rows of text to numbers. The csv module and `float` define the result; plain rows take a compiled short cut."""

import csv
import math

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_series.series import Floats
from bench_series.ucr.source import Line

MISSING = frozenset({"", "?", "nan", "na", "n/a", "#n/a", "null"})

_SPACE, _NEWLINE, _PLUS, _MINUS, _POINT, _QUESTION, _ZERO, _NINE, _A, _E, _N = b" \n+-.?09aen"
_LOWER_CASE = 32
_POWERS_OF_TEN = np.array([float(10**power) for power in range(23)])
_EXACT_DIGITS = 15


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
    content = np.frombuffer("\n".join([*texts, "\n\n"]).encode(), dtype=np.uint8)
    counts, values = np.zeros(len(texts), dtype=np.int64), np.empty(len(content))
    if _parse_plain(content, ord(separator), counts, values):
        return counts, values[: counts.sum()]
    rows = [
        np.array([parse_value(line, field, place) for place, field in enumerate(fields(text, separator), 1)])
        for line, text in zip(lines, texts, strict=True)
    ]
    return np.array([len(row) for row in rows]), np.concatenate(rows)


@compiled
def _parse_plain(text: NDArray[np.uint8], separator: int, counts: NDArray[np.int64], values: Floats) -> bool:
    """Read decimals of up to 15 digits, NaN and ?; give up at anything else.

    Such a decimal is an exact integer times or over an exact power of ten, so one operation rounds it as `float` does.
    """
    at, filled = np.uint64(0), 0
    one = np.uint64(1)
    for row in range(len(counts)):
        first = filled
        while True:
            while text[at] == _SPACE:
                at += one
            if text[at] == _QUESTION:
                value = math.nan
                at += one
            elif text[at] | _LOWER_CASE == _N:
                if text[at + one] | _LOWER_CASE != _A or text[at + one + one] | _LOWER_CASE != _N:
                    return False
                value = math.nan
                at += np.uint64(3)
            else:
                negative = text[at] == _MINUS
                at, whole, digits = _digits(text, at + np.uint64(negative), 0)
                exponent = 0
                if text[at] == _POINT:
                    at, whole, decimals = _digits(text, at + one, whole)
                    digits, exponent = digits + decimals, -decimals
                if text[at] | _LOWER_CASE == _E:
                    sign = text[at + one]
                    at, power, width = _digits(text, at + one + np.uint64(sign in (_PLUS, _MINUS)), 0)
                    if not 0 < width <= 3:
                        return False
                    exponent += -power if sign == _MINUS else power
                if not 0 < digits <= _EXACT_DIGITS or abs(exponent) >= len(_POWERS_OF_TEN):
                    return False
                value = whole / _POWERS_OF_TEN[-exponent] if exponent < 0 else whole * _POWERS_OF_TEN[exponent]
                value *= 1 - 2 * negative
            values[filled] = value
            filled += 1
            if text[at] != separator:
                break
            at += one
        if text[at] != _NEWLINE:
            return False
        at += one
        counts[row] = filled - first
    return True


@compiled
def _digits(text: NDArray[np.uint8], at: np.uint64, number: int) -> tuple[np.uint64, int, int]:
    """Append a run of digits to `number`. Returns the place after them, the number, and how many they were."""
    count = 0
    while _ZERO <= text[at] <= _NINE:
        number = 10 * number + (text[at] - _ZERO)
        at += np.uint64(1)
        count += 1
    return at, number, count
