"""Random numbers for compiled loops. A stream's whole state is one word, passed in and handed back."""

import math

import numpy as np

from bench_core import compiled
from bench_graphs import GOLDEN, mix

LARGEST_MEAN = 500.0
"""Of one inversion, so that exp(-mean) does not underflow."""


@compiled
def uniform(state: np.uint64) -> tuple[np.uint64, float]:
    """The next state, and a number in [0, 1)."""
    return state + GOLDEN, np.int64(mix(state) >> np.uint64(11)) * 2.0**-53


@compiled
def poisson(state: np.uint64, mean: float) -> tuple[np.uint64, int]:
    """The next state, and a Poisson count, by inversion. It costs less than the events that it counts."""
    total = 0
    while mean > 0:
        part = min(mean, LARGEST_MEAN)
        mean -= part
        state, rest = uniform(state)
        if rest < 1 - part:  # exp(-part) is larger still
            continue
        count = 0
        probability = math.exp(-part)
        while rest >= probability > 1e-300:
            rest -= probability
            count += 1
            probability *= part / count
        total += count
    return state, total
