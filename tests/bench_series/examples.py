"""Small series for the tests."""

import numpy as np

from bench_series import Series


def ragged(seed, count=6, length=7):
    """Series with any number of observations, on and off the grid."""
    rng = np.random.default_rng(seed)
    candidates = np.concatenate([np.arange(length), rng.uniform(0, length - 1, length)])
    counts = rng.integers(1, length + 1, count)
    times = np.concatenate([np.sort(rng.choice(candidates, each, replace=False)) for each in counts])
    return Series.from_counts(counts, times, rng.standard_normal(len(times)), length)


def slopes(seed, count=60, length=10, missing=0.0):
    """Noisy lines that fall, stay level or rise, far from unit scale, and their classes."""
    rng = np.random.default_rng(seed)
    labels = np.arange(count) % 3
    rows = 500 + 40 * (np.outer(labels - 1, np.linspace(-2, 2, length)) + 0.3 * rng.standard_normal((count, length)))
    rows[:, 1:-1][rng.random((count, length - 2)) < missing] = np.nan
    return Series.from_rows(rows), labels


def listed(series):
    return [(times.tolist(), values.tolist()) for times, values in series]
