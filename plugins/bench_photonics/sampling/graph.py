"""`sample_graph` and `sample_state`."""

from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bench_core import unknown, with_progress
from bench_photonics.sampling.arguments import (
    chances,
    checked_shots,
    checked_squeezing,
    first_stream,
    in_range,
    per_mode,
)
from bench_photonics.sampling.choice import Light, source_of
from bench_photonics.sampling.cost import check_cost
from bench_photonics.sampling.detectors import DARK_STREAM, Detectors
from bench_photonics.sampling.encoding import after_loss, squeezing_for
from bench_photonics.sampling.matrices import symmetric_rows
from bench_photonics.sampling.states import State
from bench_photonics.settings import MOST_MEAN_PHOTONS, Detection, Sampler, check_modes

SAMPLERS = get_args(Sampler)
STEP_SECONDS = 0.1
"""Ctrl-C is noticed between steps."""
LONG_SECONDS = 5.0


def sample_graph(
    graph: Any,
    shots: int | float,
    *,
    squeezing_db: float = 5.0,
    mean_photons: float | None = None,
    transmissivity: ArrayLike = 1.0,
    displacement: ArrayLike = 0,
    dark_counts: float = 0.0,
    saturation: int | None = None,
    seed: int | np.random.Generator | None = None,
    detection: Detection = "number",
    sampler: Sampler = "auto",
) -> NDArray[np.int32]:
    """Photon counts of shape (shots, modes) from a Gaussian boson sampler that encodes a graph.

    Args:
        graph: A networkx graph, whose modes follow its vertex order, or a symmetric matrix, dense or sparse.
        shots: The number of independent samples.
        squeezing_db: The squeezing of the most squeezed mode.
        mean_photons: From the squeezers, in all modes and before any loss. It takes the place of `squeezing_db`.
        transmissivity: The chance that a photon is detected: one number, or one for each mode.
        displacement: The mean field α before the loss, likewise. It may be complex, and adds |α|² photons.
        dark_counts: The mean number of false counts in each mode and shot.
        saturation: The most that a detector counts.
        seed: Without one, every call gives new samples.
        detection: "threshold" gives 1 for a mode with any count.
        sampler: "auto" is "walks" where those apply, and otherwise "chain". "thewalrus" is the slow reference.
    """
    if sampler not in SAMPLERS:
        raise unknown("sampler", sampler, SAMPLERS)
    squeezing_db, detectors = checked_squeezing(squeezing_db), Detectors.of(detection, dark_counts, saturation)
    matrix, streams = symmetric_rows(graph), first_stream(seed)
    counts = np.empty((1, checked_shots(shots, matrix.modes), matrix.modes), dtype=np.int32)
    if mean_photons is not None:
        values = np.linalg.svd(matrix.dense(), compute_uv=False)
        squeezing_db = float(squeezing_for(values, in_range("mean_photons", mean_photons, MOST_MEAN_PHOTONS)))
    field = None
    if not isinstance(displacement, int | float) or displacement:
        field = per_mode("displacement", displacement, matrix.modes, "iufc")
        field = field if field.any() else None
    light = Light(matrix, squeezing_db, chances(transmissivity, matrix.modes), field)
    dark_streams, sampler = streams ^ DARK_STREAM, light.chosen(sampler)
    if counts.size and sampler == "walks":
        light.walks(streams).fill(0, counts)
    elif counts.size:
        _fill_in_steps(light.state(), sampler, streams, counts)
    detectors.apply(counts, dark_streams)
    return counts[0]


def sample_state(
    covariance: ArrayLike,
    shots: int | float,
    *,
    mean: ArrayLike | None = None,
    transmissivity: ArrayLike = 1.0,
    displacement: ArrayLike = 0,
    dark_counts: float = 0.0,
    saturation: int | None = None,
    seed: int | np.random.Generator | None = None,
    detection: Detection = "number",
) -> NDArray[np.int32]:
    """Photon counts of shape (shots, modes) from any Gaussian state.

    The convention is thewalrus's: all positions, then all momenta, and the vacuum's covariance is the identity. The
    other arguments are those of `sample_graph`.
    """
    state, detectors = State.of(covariance, mean), Detectors.of(detection, dark_counts, saturation)
    modes, streams = len(state.mean) // 2, first_stream(seed)
    kept, field = chances(transmissivity, modes), per_mode("displacement", displacement, modes, "iufc")
    centre = np.tile(np.sqrt(kept), 2) * (state.mean + 2 * np.concatenate([field.real, field.imag]))
    counts, dark_streams = np.empty((1, checked_shots(shots, modes), modes), dtype=np.int32), streams ^ DARK_STREAM
    if counts.size:
        _fill_in_steps(State(after_loss(state.covariance, kept), centre), "chain", streams, counts)
    detectors.apply(counts, dark_streams)
    return counts[0]


def _fill_in_steps(state: State, sampler: Sampler, streams: NDArray[np.uint64], counts: NDArray[np.int32]) -> None:
    _, shots, modes = counts.shape
    check_modes(modes, sampler)
    seconds = check_cost([state], shots)
    source = source_of(state, sampler, streams)
    step = max(1, int(shots * STEP_SECONDS / seconds))
    starts: Any = range(0, shots, step)
    if seconds > LONG_SECONDS:
        starts = with_progress(iter(starts), len(starts), "sampling")
    for start in starts:
        source.fill(0, counts[:, start : start + step])
