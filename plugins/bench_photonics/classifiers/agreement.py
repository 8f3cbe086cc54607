"""Whether recorded shots fit the modelled device.

Each input's shots are set against as many simulated ones. Every statistic is scaled by the two samples' pooled spread,
which gives it its nominal mean however few the shots are, so the inputs' statistics can be added up.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc

from bench_core import Examples, derive_seed
from bench_core.analysis import holm
from bench_graphs import GraphPairs, Graphs
from bench_photonics.classifiers.recorded import Recorded, read_recorded
from bench_photonics.classifiers.shots import shot_blocks
from bench_photonics.settings import OrbitSettings

MOST_COMPARED_SHOTS = 1_000_000
"""Of each input."""
FEWEST_IN_A_BIN = 10
MOST_TOTAL = 30
TESTS = ("mean photon number", "means of the modes", "photon-number distribution", "orbits")


def recorded_inputs(settings: OrbitSettings, examples: Examples) -> Recorded:
    recorded = read_recorded(settings, examples)
    return replace(recorded, fit=fit_to_device(recorded, examples.inputs, settings, examples.seed))


def fit_to_device(
    recorded: Recorded, inputs: Graphs | GraphPairs, settings: OrbitSettings, seed: int
) -> dict[str, Any]:
    """Holm's p for each of `TESTS`; and the recorded and the modelled mean and distribution of a graph's photons."""
    chi_squares = np.zeros((3, 2))  # For each of the tests after the first: its statistic and degrees of freedom.
    photon_gap = gap_variance = 0.0
    totals, photons = np.zeros((2, MOST_TOTAL + 1)), np.zeros(2)
    for row, counts in enumerate(each[:MOST_COMPARED_SHOTS] for each in recorded.shots):
        blocks = list(shot_blocks(inputs[[row]], len(counts), settings, derive_seed(seed, "model", row)))
        for side, own in enumerate(np.split(counts, recorded.widths[row].cumsum()[:-1], axis=1)):
            both = np.concatenate([own, *(block.counts[side][0] for block in blocks)]).astype(np.int64)
            sums = both.sum(axis=1)
            chi_squares += [_of_means(both), _of_bins(sums), _of_bins(_orbit_keys(both))]
            halves = sums.reshape(2, -1)
            photon_gap += halves[0].sum() - halves[1].sum()
            gap_variance += len(sums) * sums.var(ddof=1)
            photons += halves.sum(axis=1)
            totals += [np.bincount(np.minimum(half, MOST_TOTAL), minlength=MOST_TOTAL + 1) for half in halves]
    of_mean = (photon_gap**2 / gap_variance if gap_variance else 0.0, 1)
    p_values = holm([chdtrc(freedom, statistic) if freedom else 1.0 for statistic, freedom in (of_mean, *chi_squares)])
    shots = totals[0].sum()
    return {
        "p": dict(zip(TESTS, p_values.tolist(), strict=True)),
        "shots": int(shots),
        "means": (photons / shots).tolist(),
        "totals": (totals / shots).tolist(),
    }


def _of_means(both: NDArray) -> tuple[float, int]:
    """Hotelling's statistic between the two halves of the rows, and its degrees of freedom."""
    centred = both - both.mean(axis=0)
    values, axes = np.linalg.eigh(centred.T @ centred / (len(both) - 1))
    varying = values > 1e-10 * values.max(initial=0)
    difference = 2 * centred[: len(both) // 2].sum(axis=0) @ axes[:, varying]
    return float(np.sum(difference**2 / values[varying]) / len(both)), int(varying.sum())


def _of_bins(keys: NDArray) -> tuple[float, int]:
    """The same for Pearson's statistic on the keys' frequencies. Rare keys share a bin."""
    _, places, pooled = np.unique(keys, return_inverse=True, return_counts=True)
    places = np.where(pooled < FEWEST_IN_A_BIN, 0, np.arange(1, len(pooled) + 1))[places]
    pooled = np.bincount(places)
    first, filled = np.bincount(places[: len(keys) // 2], minlength=len(pooled)), pooled > 0
    statistic = np.sum((2 * first - pooled)[filled] ** 2 / pooled[filled]) * (1 - 1 / len(keys))
    return float(statistic), int(filled.sum()) - 1


def _orbit_keys(counts: NDArray) -> NDArray[np.uint64]:
    """A word for each pattern, whatever the order of its modes."""
    words = np.random.default_rng(0).integers(2**64, size=counts.max(initial=0) + 1, dtype=np.uint64)
    return words[counts].sum(axis=1)
