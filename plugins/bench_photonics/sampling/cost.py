"""About how long the chain rule will take, from the state alone."""

import math
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from bench_core import InputError
from bench_photonics.sampling.states import State

MOST_SECONDS = 3600.0
MOST_CHAIN_PHOTONS = 100.0
MOST_ENTRIES = 2**22
"""Of the table of hafnians. A brighter shot goes to thewalrus, whose cost grows with the square root of that."""
MODE_SECONDS, PAIR_SECONDS, ENTRY_SECONDS, WALRUS_SECONDS = 8e-8, 5e-10, 1.2e-8, 2e-3
BUNCHING = 0.85
"""Photons bunch, which makes the table smaller than if each mode had its mean share."""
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
    chances = state.totals(int(40 + 25 * mean))
    totals = np.arange(np.searchsorted(chances.cumsum(), 1 - 0.5 / shots) + 1)[: len(chances)]
    logs = BUNCHING * np.log1p(totals[:, None] * photons[:-1] / mean).sum(axis=1)  # The last mode is in no table.
    entries = np.exp(np.minimum(logs, 200))
    by_table = ENTRY_SECONDS * (entries + totals**2)
    last_modes = 1 + modes / np.maximum(totals, 1)
    seconds = last_modes * np.where(entries <= MOST_ENTRIES, by_table, WALRUS_SECONDS * np.sqrt(entries))
    return shots * (usual + float(chances[totals] @ seconds))


def check_cost(states: Sequence[State], shots: int, count: int = 1) -> float:
    """The expected seconds for so many shots of each of `count` states like these, unless they are too many."""
    if (seconds := count * fmean(expected_seconds(state, shots) for state in states)) > MOST_SECONDS:
        photons = fmean(state.photons.sum() for state in states)
        each = f" of each of {count:,} graphs" if count > 1 else ""
        hours = f"about {seconds / 3600:,.0f} hours" if seconds < 1e9 else "years"
        cause = (
            f"would take {hours}" if math.isfinite(seconds) else f"are past the limit of {MOST_CHAIN_PHOTONS:g} photons"
        )
        raise InputError(
            f"{shots:,} shots{each} with a mean of {photons:.3g} photons {cause}; the cost grows exponentially "
            "with the photons. Lower the squeezing, the displacement, the transmissivity or the shots."
        )
    return seconds
