"""`sample_graph`."""

import hashlib
import secrets
from numbers import Integral, Real
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bench_core import InputError, unknown
from bench_photonics.sampling.encoding import squeezing_for
from bench_photonics.sampling.matrices import symmetric_rows
from bench_photonics.sampling.walks import WalkSampler
from bench_photonics.sampling.walrus import WalrusSampler
from bench_photonics.settings import MOST_SQUEEZING_DB, Detection, Sampler, check_modes

MOST_COUNTS = 1_000_000_000
DETECTIONS, SAMPLERS = get_args(Detection), get_args(Sampler)


def sample_graph(
    graph: Any,
    shots: int | float,
    *,
    squeezing_db: float = 5.0,
    mean_photons: float | None = None,
    transmissivity: ArrayLike = 1.0,
    seed: int | np.random.Generator | None = None,
    detection: Detection = "number",
    sampler: Sampler = "auto",
) -> NDArray[np.int32]:
    """Photon counts of shape (shots, modes) from a Gaussian boson sampler that encodes a graph.

    Args:
        graph: A networkx graph, whose modes follow its vertex order, or a symmetric matrix, dense or sparse.
        shots: The number of independent samples.
        squeezing_db: The squeezing of the most squeezed mode.
        mean_photons: In all modes, before any loss. It sets the squeezing in place of `squeezing_db`.
        transmissivity: The chance that a photon is detected: one number, or one for each mode.
        seed: Without one, every call gives new samples.
        detection: "threshold" gives 1 for a mode with any photon.
        sampler: "auto" is "walks", unless an entry is negative or complex; those need the far slower "thewalrus".
    """
    if isinstance(shots, float) and shots.is_integer():
        shots = int(shots)
    if not isinstance(shots, int | Integral) or shots < 0:
        raise InputError(f"shots must be a whole number of 0 or more, not {shots!r}.")
    if not isinstance(squeezing_db, float | Real) or not 0 <= squeezing_db <= MOST_SQUEEZING_DB:
        raise InputError(f"squeezing_db must be a number from 0 to {MOST_SQUEEZING_DB:g}, not {squeezing_db!r}.")
    if detection not in DETECTIONS:
        raise unknown("detection", detection, DETECTIONS)
    if sampler not in SAMPLERS:
        raise unknown("sampler", sampler, SAMPLERS)
    matrix = symmetric_rows(graph)
    shots, modes = int(shots), matrix.modes
    if shots * modes > MOST_COUNTS:
        raise InputError(
            f"{shots:,} shots of {modes:,} modes exceed the {MOST_COUNTS:,} counts that one call returns. "
            "Draw them in several calls, with different seeds."
        )
    kept, states = _per_mode(transmissivity, modes), _first_state(seed)
    walkable = matrix.weights.dtype.kind == "f" and matrix.weights.min(initial=0) >= 0
    if sampler == "walks" and not walkable:
        raise InputError("the sampler 'walks' takes no negative or complex entry. Use sampler='auto' or 'thewalrus'.")
    counts = np.empty((1, shots, modes), dtype=np.int32)
    if not counts.size:
        return counts[0]
    if mean_photons is not None:
        if not isinstance(mean_photons, float | Real) or not 0 <= mean_photons < np.inf:
            raise InputError(f"mean_photons must be a number of 0 or more, not {mean_photons!r}.")
        squeezing_db = float(squeezing_for(np.linalg.svd(matrix.dense(), compute_uv=False), mean_photons))
    if walkable and sampler != "thewalrus":
        WalkSampler(modes, *matrix, float(squeezing_db), kept, states).fill(0, counts)
    else:
        check_modes(modes, "thewalrus")
        WalrusSampler(matrix.dense()[None], squeezing_db, kept, states).fill(0, counts)
    return counts[0] if detection == "number" else np.minimum(counts[0], 1, out=counts[0])


def _per_mode(transmissivity: ArrayLike, modes: int) -> NDArray[np.float64]:
    kept = np.empty(modes)
    if isinstance(transmissivity, float) and 0 <= transmissivity <= 1:
        kept.fill(transmissivity)
        return kept
    given = np.asarray(transmissivity)
    if given.shape not in ((), (modes,)):
        raise InputError(f"transmissivity must be one number, or {modes} of them, but has the shape {given.shape}.")
    if given.dtype.kind not in "iuf" or not np.all((given >= 0) & (given <= 1)):
        raise InputError(f"transmissivity is a chance from 0 to 1, not {transmissivity!r}.")
    kept[:] = given
    return kept


def _first_state(seed: int | np.random.Generator | None) -> NDArray[np.uint64]:
    if seed is None:
        seed = secrets.randbits(64)
    elif isinstance(seed, np.random.Generator):
        seed = int(seed.integers(2**63))
    elif not isinstance(seed, int | Integral):
        raise InputError(f"seed must be an integer, a numpy.random.Generator or None, not {seed!r}.")
    digest = hashlib.blake2b(b"%x" % int(seed), digest_size=8).digest()
    return np.array([int.from_bytes(digest)], dtype=np.uint64)
