"""thewalrus's hafnian sampler, which takes any symmetric matrix."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from bench_photonics.sampling.encoding import graph_covariance, largest_amplitude

NEGLECTED = 1e-4
"""The cutoff keeps the chance of more photons in one mode below about this."""

_GLOBAL_STREAM = Lock()


class WalrusSampler:
    """Shots of a stack of matrices, with a random stream each."""

    def __init__(
        self, matrices: NDArray, squeezing_db: float, transmissivity: NDArray[np.float64], states: NDArray[np.uint64]
    ) -> None:
        self._covariances = [graph_covariance(matrix, squeezing_db, transmissivity) for matrix in matrices]
        self._streams = [np.random.default_rng(state) for state in states]
        amplitude, kept = largest_amplitude(squeezing_db), transmissivity.max()
        decay = amplitude * kept / (1 - amplitude + amplitude * kept)
        self._cutoff = 2 + math.ceil(math.log(NEGLECTED) / math.log(max(decay, NEGLECTED)))

    def fill(self, first: int, counts: NDArray[np.int32]) -> None:
        """Write the next shots of the graphs from `first` on into `counts`, of shape (graphs, shots, modes)."""
        from thewalrus.samples import hafnian_sample_state

        for graph, patterns in enumerate(counts, first):
            covariance = self._covariances[graph]
            if np.allclose(covariance, np.eye(len(covariance)), rtol=0, atol=1e-12):
                patterns[:] = 0
                continue
            with _seeded_globally(self._streams[graph]):
                patterns[:] = hafnian_sample_state(covariance, len(patterns), cutoff=self._cutoff, max_photons=math.inf)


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
