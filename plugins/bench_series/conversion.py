"""The kind `series`: a batch from what users hold, its facts, and its copies."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench_core import InputError
from bench_series.series import Series


def as_series(inputs: Any) -> Series | None:
    """From rows of values, of any lengths, with NaN for a gap; aeon's shape (series, 1, length) too. Else None."""
    try:
        rows = [np.asarray(row, dtype=np.float64) for row in (inputs.to_numpy() if hasattr(inputs, "iloc") else inputs)]
    except (TypeError, ValueError):
        return None
    if any(hasattr(each, "nodes") for each in inputs) or not all(
        row.ndim and row.size == row.shape[-1] for row in rows
    ):
        return None
    table = np.full((len(rows), max(row.size for row in rows)), np.nan)
    for place, row in enumerate(rows):
        if np.isinf(row).any():
            raise InputError(f"series {place} has an infinite value")
        table[place, : row.size] = row.ravel()
    return Series.from_rows(table)


def facts_of(series: Series) -> dict[str, Any]:
    return {"length": series.length}


def copies(series: Series) -> NDArray[np.intp]:
    """For each series, the place of the first that equals it."""
    firsts: dict[bytes, int] = {}
    contents = (times.tobytes() + values.tobytes() for times, values in series)
    return np.array([firsts.setdefault(content, place) for place, content in enumerate(contents)])
