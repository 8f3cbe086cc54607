"""About how long the chain rule will take, from the state alone."""

import math
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from bench_core import InputError
from bench_photonics.sampling.states import State

MOST_SECONDS = 3600.0
MOST_CHAIN_PHOTONS = 100.0
MOST_PATTERNS = 2.0**32
"""Sub-patterns of the brightest shot. A few times as many would not fit in memory."""
MODE_SECONDS, PAIR_SECONDS, PATTERN_SECONDS = 8e-8, 5e-10, 1.2e-7
GROWTH = 0.72
"""A hafnian's time goes with about this power of its sub-patterns."""
BUNCHING = 0.85
"""Photons bunch, which makes the sub-patterns fewer than if each mode had its mean share."""
DIM_PHOTONS = 0.3


def expected_seconds(state: State, shots: int) -> float:
    """Within a factor of a few. The brightest shots cost the most, up to the brightest that so many would hold."""
    photons = np.sort(state.photons)
    modes, mean = len(photons), float(photons.sum())
    usual = modes * (MODE_SECONDS + modes * PAIR_SECONDS)
    if mean < DIM_PHOTONS:
        return shots * usual
    if mean > MOST_CHAIN_PHOTONS:
        return math.inf
    chances = state.totals()
    totals = np.arange(np.searchsorted(chances.cumsum(), 1 - 0.5 / shots) + 1)[: len(chances)]
    logs = BUNCHING * np.log1p(totals[:, None] * photons[:-1] / mean).sum(axis=1)  # The last mode is in no hafnian.
    if logs[-1] > math.log(MOST_PATTERNS):
        return math.inf
    last_modes = 1 + modes / np.maximum(totals, 1)
    seconds = last_modes * PATTERN_SECONDS * (np.exp(GROWTH * logs) + totals**2 / 10)
    return shots * (usual + float(chances[totals] @ seconds))


def check_cost(states: Sequence[State], shots: int, count: int = 1) -> float:
    """The expected seconds for so many shots of each of `count` states like these, unless they are too many."""
    if (seconds := count * fmean(expected_seconds(state, shots) for state in states)) > MOST_SECONDS:
        photons = fmean(state.photons.sum() for state in states)
        each = f" of each of {count:,} graphs" if count > 1 else ""
        cause = (
            f"would take about {seconds / 3600:,.0f} hours" if math.isfinite(seconds) else "are too bright to sample"
        )
        raise InputError(
            f"{shots:,} shots{each} with a mean of {photons:.3g} photons {cause}; the cost grows exponentially "
            "with the photons. Lower the squeezing, the displacement, the transmissivity or the shots."
        )
    return seconds
