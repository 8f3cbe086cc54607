"""Which sampler serves a matrix."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from bench_core import InputError, compiled
from bench_photonics.sampling.encoding import covariance_of
from bench_photonics.sampling.gaussian import GaussianSampler
from bench_photonics.sampling.matrices import SymmetricRows
from bench_photonics.sampling.states import State
from bench_photonics.sampling.walks import WalkSampler
from bench_photonics.sampling.walrus import WalrusSampler
from bench_photonics.settings import Sampler, check_modes


class Source(Protocol):
    def fill(self, first: int, counts: NDArray[np.int32]) -> NDArray[np.uint8] | None:
        """Write the next shots of the graphs from `first` on into `counts`, of shape (graphs, shots, modes).

        It may return a mark for each shot, as `WalkSampler` does.
        """


class Light(NamedTuple):
    """What encodes one matrix, and what becomes of it."""

    matrix: SymmetricRows
    squeezing_db: float
    kept: NDArray[np.float64]
    displacement: NDArray | None
    """Each mode's mean field, before the loss."""

    def is_walkable(self) -> bool:
        """Phases on the modes change no count, so it is enough that some would leave no negative entry."""
        rows, neighbours, weights = self.matrix
        if self.displacement is not None or weights.dtype.kind == "c":
            return False
        return weights.min(initial=0) >= 0 or _is_switchable(rows, neighbours, weights)

    def state(self) -> State:
        check_modes(self.matrix.modes, "chain")
        field = np.sqrt(self.kept) * (0 if self.displacement is None else self.displacement)
        covariance = covariance_of(self.matrix.dense(), self.squeezing_db, self.kept)
        return State(covariance, 2 * np.concatenate([field.real, field.imag]))

    def chosen(self, sampler: Sampler) -> Sampler:
        if sampler not in ("auto", "walks"):
            return sampler
        if self.is_walkable():
            return "walks"
        if sampler == "walks":
            raise InputError("the sampler 'walks' takes no displacement, and no negative or complex entry. Use 'auto'.")
        return "chain"

    def walks(self, streams: NDArray[np.uint64]) -> WalkSampler:
        rows, neighbours, weights = self.matrix
        return WalkSampler(self.matrix.modes, rows, neighbours, np.abs(weights), self.squeezing_db, self.kept, streams)


def source_of(state: State, sampler: Sampler, streams: NDArray[np.uint64]) -> Source:
    return WalrusSampler(state, streams) if sampler == "thewalrus" else GaussianSampler(state, streams)


@compiled
def _is_switchable(rows: NDArray, neighbours: NDArray, weights: NDArray) -> bool:
    """Whether, in each component, turning the signs of some vertices makes all entries positive, or all negative."""
    modes = len(rows) - 1
    signs, parities, queue = np.zeros(modes), np.zeros(modes), np.empty(modes, np.int64)
    for root in range(modes):
        if signs[root]:
            continue
        signs[root], parities[root], queue[0], stop = 1, 1, root, 1
        start, can_be_positive, can_be_negative = 0, True, True
        while start < stop:
            vertex, start = queue[start], start + 1
            for arc in range(rows[vertex], rows[vertex + 1]):
                other, sign = neighbours[arc], signs[vertex] * np.sign(weights[arc])
                if not signs[other]:
                    signs[other], parities[other], queue[stop], stop = sign, -parities[vertex], other, stop + 1
                can_be_positive &= signs[other] == sign
                can_be_negative &= signs[other] * parities[other] == -sign * parities[vertex]
        if not (can_be_positive or can_be_negative):
            return False
    return True
