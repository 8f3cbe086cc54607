"""The kind `series`: a batch from what users hold, its facts, and its copies."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench_core import InputError
from bench_series.series import Series

AXES_ADVICE = "Time goes along the last axis: (channels, length)."


def as_series(inputs: Any) -> Series | None:
    """From arrays of shape (length,) or, as in aeon, (channels, length), of any lengths, with NaN for a gap."""
    members = inputs.to_numpy() if hasattr(inputs, "iloc") else inputs
    if any(hasattr(each, "nodes") or hasattr(each, "columns") for each in members):
        return None
    try:
        arrays = [np.asarray(each, dtype=np.float64) for each in members]
    except TypeError, ValueError:
        return None
    if not all(array.ndim in (1, 2) for array in arrays):
        return None
    arrays = [np.atleast_2d(array) for array in arrays]
    channels, length = len(arrays[0]), max(array.shape[1] for array in arrays)
    if length == 1 < channels:
        raise InputError(f"each series would have {channels} channels of one point. {AXES_ADVICE}")
    table = np.full((len(arrays), channels, length), np.nan)
    for place, array in enumerate(arrays):
        if len(array) != channels:
            raise InputError(f"series {place} has {len(array)} channels, but the first has {channels}. {AXES_ADVICE}")
        if np.isinf(array).any():
            raise InputError(f"series {place} has an infinite value")
        table[place, :, : array.shape[1]] = array
    return Series.from_rows(table)


def facts_of(series: Series) -> dict[str, Any]:
    return {"length": series.length, "channels": list(series.channels)}


def copies(series: Series) -> NDArray[np.intp]:
    """For each series, the place of the first that equals it."""
    firsts: dict[bytes, int] = {}
    found: list[int] = []
    bounds = pairwise(series.offsets[:: len(series.channels)].tolist())
    for counts, (start, end) in zip(series.counts.reshape(len(series), -1), bounds, strict=True):
        content = counts.tobytes() + series.times[start:end].tobytes() + series.values[start:end].tobytes()
        found.append(firsts.setdefault(content, len(found)))
    return np.array(found)
