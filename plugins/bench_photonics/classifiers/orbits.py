"""`gbs_orbit`: the graph features of Schuld et al. (arXiv:1905.12646), estimated from shots.

An orbit is a photon pattern up to the order of its modes: a partition of its number of photons.
"""

from collections.abc import Iterable
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_core.learning import Svm
from bench_graphs import GraphPairs, Graphs, sides
from bench_photonics.classifiers.frequencies import Described, Draw, FrequencySvm
from bench_photonics.classifiers.named import NamedTally
from bench_photonics.classifiers.recorded import Recorded
from bench_photonics.classifiers.shots import Block
from bench_photonics.sampling.walks import UNUSUAL
from bench_photonics.settings import OrbitSettings

TOTAL_SHIFT = 32
"""A pattern's code holds its photons above this bit, and its orbit's key below."""


def orbit_svm(settings: OrbitSettings, seed: int) -> FrequencySvm:
    """An SVM on the square roots of orbit frequencies, whose sampling noise is then the same for every orbit."""
    # Scaling each column would magnify the noise of rare orbits in the RBF kernel's distances.
    svm = partial(Svm, settings.kernel, seed, standardise=settings.kernel == "linear")
    return FrequencySvm(partial(_describe, settings), svm, settings, seed)


def _describe(settings: OrbitSettings, inputs: Graphs | GraphPairs | Recorded, shots: int, draw: Draw) -> Described:
    graphs = inputs.widths.shape[1] if isinstance(inputs, Recorded) else len(sides(inputs))
    blocks = draw(np.arange(len(inputs)), shots, 0)
    named = NamedTally(inputs) if settings.named and isinstance(inputs, GraphPairs) else None
    tallies = tally_orbits(named.watching(blocks) if named else blocks, len(inputs), graphs, settings.max_photons)
    features = np.sqrt(tallies / shots).reshape(len(inputs), graphs * tallies.shape[2])
    return Described(np.hstack([features, named.features(shots)]) if named else features, shots)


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
        for side, (patterns, marks) in enumerate(block.marked()):
            _tally(patterns, marks, block.members, side, codes, columns, orbits, tallies)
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
    patterns: NDArray,
    marks: NDArray,
    members: NDArray,
    side: int,
    codes: NDArray,
    columns: NDArray,
    orbits: int,
    tallies: NDArray,
) -> None:
    graphs, shots, modes = patterns.shape
    beyond = np.uint32(len(codes) - 1)
    chosen = np.empty(shots, np.uint32)
    for graph in range(graphs):
        tally, found = tallies[members[graph], side], 0
        for photons in range(UNUSUAL):
            usual = _occurrences(marks[graph], np.uint8(photons))
            if photons < beyond:
                tally[columns[photons]] += usual
            else:
                tally[orbits] += photons * usual
        for each in range(shots):  # A branch here would often be guessed wrong.
            chosen[np.uint32(found)] = each
            found += marks[graph, each] == UNUSUAL
        for shot in chosen[:found]:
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


@compiled
def _occurrences(marks: NDArray, mark: np.uint8) -> np.int32:
    total = np.int32(0)
    for shot in range(len(marks)):
        total = np.int32(total + (marks[shot] == mark))
    return total
