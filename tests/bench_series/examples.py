"""Small series for the tests."""

import numpy as np

from bench_series import Series


def ragged(seed, count=6, length=7, channels=1):
    """Series with any number of observations, on and off the grid. Of several channels, some are empty."""
    rng = np.random.default_rng(seed)
    candidates = np.concatenate([np.arange(length), rng.uniform(0, length - 1, length)])
    counts = rng.integers(channels == 1, length + 1, (count, channels))
    times = np.concatenate([np.sort(rng.choice(candidates, each, replace=False)) for each in counts.flat])
    return Series.from_counts(counts, times, rng.standard_normal(len(times)), length)


def slopes(seed, count=60, length=10, missing=0.0):
    """Noisy lines that fall, stay level or rise, far from unit scale, and their classes."""
    rng = np.random.default_rng(seed)
    labels = np.arange(count) % 3
    rows = 500 + 40 * (np.outer(labels - 1, np.linspace(-2, 2, length)) + 0.3 * rng.standard_normal((count, length)))
    rows[:, 1:-1][rng.random((count, length - 2)) < missing] = np.nan
    return Series.from_rows(rows), labels


def hidden_in_the_last_channel(seed, count=60):
    """Loud noise, a level of no meaning, a constant, a channel that is nearly always empty, and the slopes, tiny."""
    rng = np.random.default_rng(seed)
    series, labels = slopes(seed, count, length=6)
    noise, level, constant, rare = np.ones((4, count, 6)) * np.nan
    noise[:], level[:], constant[:] = 1e6 * rng.standard_normal((count, 6)), rng.standard_normal((count, 1)), 0.1
    rare[seed, 3] = 10.0**seed
    rows = np.stack([noise, level, constant, rare, 1e-12 * series.interpolated()], axis=1)
    rows[:, :, 1:-1][rng.random((count, 5, 4)) < 0.1] = np.nan
    return Series.from_rows(rows), labels


def listed(series):
    return [(times.tolist(), values.tolist()) for times, values in series.tracks]
