"""Thinning and shortening series."""

import numpy as np
from numpy.typing import NDArray

from bench_series.series import Series


def subsample(series: Series, fraction: float, tested: NDArray[np.bool_] | None, rng: np.random.Generator) -> Series:
    """Keep `fraction` of each track's observations, and at least one if it has any.

    For each channel, one random order of the grid decides for all `tested` series and another for the rest, so that
    the complete series of a side keep the same times (section D.1). Without sides, each series draws for itself.
    """
    if fraction == 1:
        return series
    channels, owners = len(series.channels), series.owners
    if tested is None:
        priority = rng.integers(2**31, size=len(owners))
    else:
        orders = np.array([rng.permutation(series.length) for _ in range(2 * channels)])
        priority = orders[2 * (owners % channels) + tested[owners // channels], np.rint(series.times).astype(np.int64)]
    counts = np.maximum(series.counts > 0, np.rint(fraction * series.counts).astype(np.int64))
    order = np.argsort(owners * 2**31 + priority, kind="stable")
    kept = np.sort(order[series.ranks < np.repeat(counts, series.counts)])
    return Series.from_counts(counts, series.times[kept], series.values[kept], series.length, series.channels)


def resample(series: Series, length: int) -> Series:
    """Cut the grid into `length` equal cells, and give each the mean of its observations. Empty cells stay missing."""
    cells = ((series.times + 0.5) * length / series.length).astype(np.int64)
    keys, slots, sizes = np.unique(series.owners * length + cells, return_inverse=True, return_counts=True)
    counts = np.bincount(keys // length, minlength=len(series.counts))
    means = np.bincount(slots, series.values) / sizes
    return Series.from_counts(counts, keys % length, means, length, series.channels)
