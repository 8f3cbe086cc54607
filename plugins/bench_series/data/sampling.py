"""Thinning and shortening series."""

import numpy as np
from numpy.typing import NDArray

from bench_series.series import Series


def subsample(series: Series, fraction: float, sides: NDArray[np.int64], rng: np.random.Generator) -> Series:
    """Keep `fraction` of each series' observations, and at least one.

    Each series is on side 0 or 1, and one random order of the grid decides for a whole side. So the complete series of
    a side all get the same mask (section D.1).
    """
    orders = np.array([rng.permutation(series.length), rng.permutation(series.length)])
    priority = orders[sides[series.owners], np.rint(series.times).astype(np.int64)]
    counts = np.maximum(1, np.rint(fraction * series.counts).astype(np.int64))
    order = np.argsort(series.owners * series.length + priority, kind="stable")
    kept = np.sort(order[series.ranks < np.repeat(counts, series.counts)])
    return Series.from_counts(counts, series.times[kept], series.values[kept], series.length)


def resample(series: Series, length: int) -> Series:
    """Cut the grid into `length` equal cells, and give each the mean of its observations. Empty cells stay missing."""
    cells = ((series.times + 0.5) * length / series.length).astype(np.int64)
    keys, slots, sizes = np.unique(series.owners * length + cells, return_inverse=True, return_counts=True)
    counts = np.bincount(keys // length, minlength=len(series))
    return Series.from_counts(counts, keys % length, np.bincount(slots, series.values) / sizes, length)
