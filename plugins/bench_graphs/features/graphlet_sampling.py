"""Unbiased estimates of graphlet counts, for graphs too large and dense to count."""

from functools import cache
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from bench_graphs.containers import Graphs
from bench_graphs.features.graphlet_shapes import LARGEST, PAIRS, SHAPES, shape_matrices, shape_of_code


def estimate_graphlets(graph: Graphs, samples: int, seed: int) -> NDArray[np.float64]:
    """Grow sets of vertices along random edges, and weight each by the inverse of its probability.

    A set starts at a uniform edge end, and each step follows a uniform edge end of the vertices so far. A step that
    returns to the set voids the sample. `graph` is a batch of one.
    """
    rng = np.random.default_rng([int(graph.hashes(seed)[0])])
    _, rows, neighbours = graph.csr
    degrees = graph.degrees
    tails = np.repeat(np.arange(len(degrees)), degrees)
    arcs = tails * len(degrees) + neighbours
    start = rng.integers(len(arcs), size=samples)
    chosen = [tails[start], neighbours[start].astype(np.int64)]
    weights = np.full(samples, len(arcs) / samples)
    code = np.ones(samples, dtype=np.int64)
    totals = np.zeros(len(SHAPES))
    for size in range(2, LARGEST):
        members = np.array(chosen)
        ends = np.cumsum(degrees[members], axis=0)
        pick = rng.integers(ends[-1])
        owner = (pick >= ends).sum(axis=0), np.arange(samples)
        added = neighbours[rows[members[owner] + 1] - (ends[owner] - pick)].astype(np.int64)
        weights = weights * ends[-1] * (members != added).all(axis=0)
        for position, member in enumerate(chosen):
            wanted = member * len(degrees) + added
            joined = arcs.take(np.searchsorted(arcs, wanted), mode="clip") == wanted
            code |= joined << PAIRS.index((position, size))
        chosen.append(added)
        totals += np.bincount(shape_of_code()[size + 1, code], weights, minlength=len(SHAPES))
    return totals / _ways_to_grow()


@cache
def _ways_to_grow() -> NDArray[np.int64]:
    """For each graphlet, the number of sequences of steps that give one copy of it."""
    ways = []
    for matrix in shape_matrices():
        orders = np.array(list(permutations(range(len(matrix)))))
        earlier_neighbours = np.tril(matrix[orders[:, :, None], orders[:, None, :]]).sum(axis=2)
        ways.append(earlier_neighbours[:, 1:].prod(axis=1).sum())
    return np.array(ways)
