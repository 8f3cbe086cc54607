"""The exact sampler for any Gaussian state. A mixed one is a pure one with a random displacement in each shot."""

import numpy as np
from numpy.typing import NDArray

from bench_core import InputError
from bench_photonics.sampling.chain_rule import Room, fill_shots
from bench_photonics.sampling.states import State, bargmann_matrix

NUMBERS_AT_ONCE = 2**15
TABLE_ENTRIES = 2**11
"""From about here on, elimination is quicker than the table of sub-patterns."""


class GaussianSampler:
    """Shots of one state. The brightest modes go last, which keeps the tables small."""

    def __init__(self, state: State, streams: NDArray[np.uint64]) -> None:
        order = np.argsort(state.photons, kind="stable")
        self._places, ordered, modes = np.argsort(order), state.reordered(order), len(order)
        pure, mixing = ordered.purified()
        self._matrix = matrix = bargmann_matrix(pure)
        self._streams, self._room = streams, Room.of(TABLE_ENTRIES)
        self._rng = np.random.Generator(np.random.SFC64(streams))
        # Each row is what one standard normal number, and lastly the mean, adds to the field and to its outcome.
        heterodyne = np.linalg.cholesky(pure + np.eye(len(pure)))
        fields = np.vstack([0 * heterodyne, mixing.T, ordered.mean])
        outcomes = np.vstack([heterodyne.T, mixing.T, ordered.mean])
        fields, outcomes = ((each[:, :modes] + 1j * each[:, modes:]) / 2 for each in (fields, outcomes))
        loops = fields - fields.conj() @ matrix + outcomes.conj() @ np.tril(matrix, -1)
        self._loops, self._outcomes = (each.view(np.float64) for each in (loops, outcomes.conj()))

    def fill(self, first: int, counts: NDArray[np.int32]) -> None:
        """Write the next shots into `counts`, of shape (1, shots, modes)."""
        step = max(64, NUMBERS_AT_ONCE // len(self._loops))
        for start in range(0, counts.shape[1], step):
            part = counts[0, start : start + step]
            numbers = self._rng.standard_normal((len(part), len(self._loops)))
            numbers[:, -1] = 1
            loops, outcomes = ((numbers @ each).view(np.complex128) for each in (self._loops, self._outcomes))
            part[:] = self._counts(loops, outcomes)[:, self._places]

    def _counts(self, loops: NDArray, outcomes: NDArray) -> NDArray[np.int32]:
        counts, limit = np.empty(loops.shape, np.int32), "double precision"
        try:
            if fill_shots(self._matrix, loops, outcomes, self._streams, self._room, counts):
                return counts
        except MemoryError:
            limit = "the memory"
        raise InputError(f"a shot is too bright for {limit}. Lower the squeezing or the displacement.")
