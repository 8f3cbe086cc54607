"""Checks of what the samplers are given."""

import hashlib
import secrets
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bench_core import InputError
from bench_photonics.settings import MOST_SQUEEZING_DB

MOST_COUNTS = 1_000_000_000


def checked_shots(shots: Any, modes: int) -> int:
    if isinstance(shots, float) and shots.is_integer():
        shots = int(shots)
    if not isinstance(shots, int | Integral) or shots < 0:
        raise InputError(f"shots must be a whole number of 0 or more, not {shots!r}.")
    if int(shots) * modes > MOST_COUNTS:
        raise InputError(
            f"{shots:,} shots of {modes:,} modes exceed the {MOST_COUNTS:,} counts that one call returns. "
            "Draw them in several calls, with different seeds."
        )
    return int(shots)


def checked_squeezing(squeezing_db: Any) -> float:
    return in_range("squeezing_db", squeezing_db, MOST_SQUEEZING_DB)


def in_range(name: str, value: Any, most: float) -> float:
    if not isinstance(value, float | Real) or not 0 <= float(value) <= most:
        raise InputError(f"{name} must be a number from 0 to {most:g}, not {value!r}.")
    return float(value)


def per_mode(name: str, values: ArrayLike, modes: int, kinds: str = "iuf") -> NDArray:
    given = np.asarray(values)
    if given.shape not in ((), (modes,)):
        raise InputError(f"{name} must be one number, or {modes} of them, but has the shape {given.shape}.")
    if given.dtype.kind not in kinds or not np.isfinite(given).all():
        raise InputError(f"{name} must be finite numbers, not {values!r:.80}.")
    return given + np.zeros(modes)


def chances(transmissivity: ArrayLike, modes: int) -> NDArray[np.float64]:
    if isinstance(transmissivity, float) and 0 <= transmissivity <= 1:
        return np.full(modes, transmissivity)
    given = np.asarray(transmissivity)
    if given.dtype.kind not in "iuf" or not np.all((given >= 0) & (given <= 1)):
        raise InputError(f"transmissivity is a chance from 0 to 1, not {transmissivity!r}.")
    return per_mode("transmissivity", given, modes)


def first_stream(seed: int | np.random.Generator | None) -> NDArray[np.uint64]:
    if seed is None:
        seed = secrets.randbits(64)
    elif isinstance(seed, np.random.Generator):
        seed = int(seed.integers(2**63))
    elif not isinstance(seed, int | Integral):
        raise InputError(f"seed must be an integer, a numpy.random.Generator or None, not {seed!r}.")
    digest = hashlib.blake2b(b"%x" % int(seed), digest_size=8).digest()
    return np.array([int.from_bytes(digest)], dtype=np.uint64)
