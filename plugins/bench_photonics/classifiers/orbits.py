"""`gbs_orbit`: the graph features of Schuld et al. (arXiv:1905.12646), estimated from shots.

An orbit is a photon pattern up to the order of its modes: a partition of its number of photons.
"""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench_core import Metric, compiled, derive_seed, timed
from bench_core.learning import Svm
from bench_graphs import GraphPairs, Graphs, sides
from bench_photonics.classifiers.shots import Block, shot_blocks
from bench_photonics.classifiers.workload import Training, gbs_workload
from bench_photonics.settings import OrbitSettings

TOTAL_SHIFT = 32
"""A pattern's code holds its photons above this bit, and its orbit's key below."""


class OrbitSvm:
    """An SVM on the square roots of orbit frequencies, whose sampling noise is then the same for every orbit."""

    def __init__(self, settings: OrbitSettings, seed: int) -> None:
        self.settings, self.seed = settings, seed

    def fit(
        self,
        inputs: Graphs | GraphPairs,
        labels: NDArray[np.integer],
        groups: NDArray | None = None,
        metric: Metric = "accuracy",
    ) -> "OrbitSvm":
        self.svms, self.trainings = {}, {}
        for shots in sorted(set(self.settings.budgets)):
            features = self._features(inputs, self._blocks(inputs, shots, "fit"), shots)
            # Scaling each column would magnify the noise of rare orbits in the RBF kernel's distances.
            svm = Svm(self.settings.kernel, self.seed, standardise=self.settings.kernel == "linear")
            learning = timed(partial(svm.fit, features, labels, groups, metric))
            self.svms[shots], self.trainings[shots] = svm, Training(len(inputs), shots, learning.seconds)
        return self

    def fit_and_validate(
        self, inputs: Graphs | GraphPairs, labels: NDArray[np.integer], groups: NDArray | None, metric: Metric
    ) -> float:
        self.fit(inputs, labels, groups, metric)
        return self.svms[max(self.svms)].validation

    def predict(self, inputs: Graphs | GraphPairs, budget: int | None = None) -> NDArray[np.integer]:
        svm, features = self._case(inputs, budget)
        return svm.predict(features)

    def decision_function(self, inputs: Graphs | GraphPairs, budget: int | None = None) -> NDArray[np.float64]:
        svm, features = self._case(inputs, budget)
        return svm.decision_function(features)

    def _case(self, inputs: Graphs | GraphPairs, budget: int | None) -> tuple[Svm, NDArray[np.float64]]:
        shots = budget or max(self.svms)
        return self.svms[self._nearest(shots)], self._features(inputs, self._blocks(inputs, shots, "predict"), shots)

    def workload(self, inputs: Graphs | GraphPairs, budget: int) -> dict[str, float]:
        last_shots = list(self._blocks(inputs, 1, "predict"))
        svm, training = self.svms[self._nearest(budget)], self.trainings[self._nearest(budget)]
        return gbs_workload(inputs, budget, lambda: svm.predict(self._features(inputs, last_shots, 1)), training)

    def details(self) -> dict[str, Any]:
        return self.svms[max(self.svms)].details() | {
            f"{shots} shots": svm.details() for shots, svm in self.svms.items()
        }

    def _nearest(self, shots: int) -> int:
        return min(self.svms, key=lambda trained: abs(np.log(trained / shots)))

    def _blocks(self, inputs: Graphs | GraphPairs, shots: int, purpose: str) -> Iterator[Block]:
        return shot_blocks(inputs, shots, self.settings, derive_seed(self.seed, purpose))

    def _features(self, inputs: Graphs | GraphPairs, blocks: Iterable[Block], shots: int) -> NDArray[np.float64]:
        tallies = tally_orbits(blocks, len(inputs), len(sides(inputs)), self.settings.max_photons)
        return np.sqrt(tallies / shots).reshape(len(inputs), np.prod(tallies.shape[1:]))


@cache
def list_orbits(max_photons: int) -> tuple[tuple[int, ...], ...]:
    """Every orbit of up to `max_photons` photons, as descending counts without the zeros."""
    orbits: list[tuple[int, ...]] = [()]
    for orbit in orbits:
        largest = min(max_photons - sum(orbit), orbit[-1] if orbit else max_photons)
        orbits += [(*orbit, count) for count in range(1, largest + 1)]
    return tuple(orbits)


def tally_orbits(blocks: Iterable[Block], inputs: int, graphs: int, max_photons: int) -> NDArray[np.int64]:
    """Shape (inputs, graphs of an input, orbits + max_photons + 1).

    The first columns count the shots in each orbit of `list_orbits`. A large graph's shots nearly all have more
    photons than that, so the rest count, over those shots, the modes that hold 1, 2, ... and more than `max_photons`.
    """
    codes, columns = _codes(max_photons)
    orbits = len(list_orbits(max_photons))
    tallies = np.zeros((inputs, graphs, orbits + max_photons + 1), dtype=np.int64)
    for block in blocks:
        for side, patterns in enumerate(block.counts):
            _tally(patterns, block.members, side, codes, columns, orbits, tallies)
    return tallies


@cache
def _codes(max_photons: int) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
    """What a mode with each count adds to its pattern's code, and the orbit of each key.

    A key has a digit for each count: the number of modes that hold it.
    """
    counts = np.arange(1, max_photons + 2)
    places = np.cumprod([1, *(max_photons // counts[:-1] + 1)])
    columns = np.zeros(places[-1], dtype=np.uint8)
    for column, orbit in enumerate(list_orbits(max_photons)):
        columns[sum(places[count - 1] for count in orbit)] = column
    return np.append(0, (counts << TOTAL_SHIFT) + places), columns


@compiled
def _tally(
    patterns: NDArray, members: NDArray, side: int, codes: NDArray, columns: NDArray, orbits: int, tallies: NDArray
) -> None:
    graphs, shots, modes = patterns.shape
    beyond = np.uint32(len(codes) - 1)
    for graph in range(graphs):
        tally = tallies[members[graph], side]
        for shot in range(shots):
            code = 0
            for mode in range(modes):
                code += codes[min(np.uint32(patterns[graph, shot, mode]), beyond)]
            if code >> TOTAL_SHIFT < beyond:
                tally[columns[np.uint32(code)]] += 1
                continue
            for mode in range(modes):
                count = min(np.uint32(patterns[graph, shot, mode]), beyond)
                if count:
                    tally[orbits + count - 1] += 1
