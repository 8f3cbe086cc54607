"""thewalrus's hafnian sampler, as a reference."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from bench_photonics.sampling.states import State

NEGLECTED = 1e-4
"""The cutoff keeps the chance of more photons in one mode below about this."""

_GLOBAL_STREAM = Lock()


class WalrusSampler:
    """Shots of one state."""

    def __init__(self, state: State, streams: NDArray[np.uint64]) -> None:
        self._state, self._stream = state, np.random.default_rng(streams)
        tails = 1 - state.totals().cumsum()
        self._cutoff = 2 + int(np.sum(tails > NEGLECTED))

    def fill(self, first: int, counts: NDArray[np.int32]) -> None:
        """Write the next shots into `counts`, of shape (1, shots, modes)."""
        from thewalrus.samples import hafnian_sample_state

        covariance, mean = self._state
        if self._state.photons.sum() < 1e-12:
            counts[:] = 0
            return
        with _seeded_globally(self._stream):
            counts[0] = hafnian_sample_state(
                covariance, counts.shape[1], mean, cutoff=self._cutoff, max_photons=math.inf
            )


@contextmanager
def _seeded_globally(stream: np.random.Generator) -> Iterator[None]:
    """thewalrus draws from NumPy's global state, so borrow it and put it back."""
    with _GLOBAL_STREAM:
        saved = np.random.get_state()  # noqa: NPY002
        np.random.seed(stream.integers(2**32, size=4))  # noqa: NPY002
        try:
            yield
        finally:
            np.random.set_state(saved)  # noqa: NPY002
