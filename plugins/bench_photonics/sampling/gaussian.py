"""The exact sampler for any Gaussian state. A mixed one is a pure one with a random displacement in each shot."""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

from bench_core import InputError
from bench_photonics.sampling.chain_rule import DONE, MOST_PHOTONS, NEEDS_ROOM, Room, fill_shots
from bench_photonics.sampling.cost import MOST_ENTRIES
from bench_photonics.sampling.states import State, bargmann_matrix

NUMBERS_AT_ONCE = 2**15
FIRST_ENTRIES = 2**10
NEGLECTED = 1e-7
"""thewalrus's hafnians are taken up to the count whose chance falls below this."""


class GaussianSampler:
    """Shots of one state. The brightest modes go last, which keeps the tables small."""

    def __init__(self, state: State, states: NDArray[np.uint64]) -> None:
        order = np.argsort(state.photons, kind="stable")
        self._places, ordered, modes = np.argsort(order), state.reordered(order), len(order)
        pure, mixing = ordered.purified()
        self._matrix = matrix = bargmann_matrix(pure)
        self._states, self._room = states, Room.of(FIRST_ENTRIES)
        self._rng = np.random.Generator(np.random.SFC64(states))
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
        counts, shot = np.empty(loops.shape, np.int32), 0
        while True:
            ending, shot, mode = fill_shots(self._matrix, loops, outcomes, self._states, self._room, shot, counts)
            if ending == DONE:
                return counts
            if ending != NEEDS_ROOM:
                raise InputError(_too_bright(counts[shot, :mode]))
            if (entries := len(self._room.table)) < MOST_ENTRIES:
                self._room = Room.of(min(16 * entries, MOST_ENTRIES))  # The shot starts again, with the same luck.
                continue
            self._finish_with_thewalrus(loops[shot], outcomes[shot], mode, counts[shot])
            self._states[0] = np.random.default_rng(self._states).integers(2**63)
            shot += 1

    def _finish_with_thewalrus(self, loops: NDArray, outcomes: NDArray, first: int, counts: NDArray) -> None:
        from thewalrus.loop_hafnian_batch import loop_hafnian_batch

        rng, later = np.random.default_rng([*self._states, 1]), np.triu(self._matrix, 1)
        for mode in range(first, len(counts)):
            lit = np.flatnonzero(counts[:mode])
            own = np.append(lit, mode)
            own_loops = loops[own] - later[own, : mode + 1] @ outcomes[: mode + 1]
            cutoff = 12
            while True:
                hafnians = loop_hafnian_batch(
                    self._matrix[np.ix_(own, own)], own_loops, counts[lit].astype(int), cutoff
                )
                weights = np.abs(hafnians) ** 2 / _factorials(cutoff)
                if weights[-2:].sum() <= NEGLECTED * weights.sum():
                    break
                if (cutoff := 2 * cutoff) > 100:
                    raise InputError(_too_bright(counts[:mode]))
            counts[mode] = rng.choice(len(weights), p=weights / weights.sum())


@cache
def _factorials(most: int) -> NDArray[np.float64]:
    return np.array([float(math.factorial(count)) for count in range(most + 1)])


def _too_bright(counts: NDArray) -> str:
    return (
        f"a shot of over {min(counts.sum(), MOST_PHOTONS)} photons is too bright for double precision. "
        "Lower the squeezing or the displacement."
    )
