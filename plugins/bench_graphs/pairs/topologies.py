"""Random connected graphs that look like quantum networks, as adjacency matrices."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from bench_graphs.pairs.settings import Topology

Adjacency = NDArray[np.bool_]

SPARSE_MEAN_DEGREES = (2.2, 4.0)
GEOMETRIC_MEAN_DEGREES = (3.5, 7.0)
LOST_SHARES = (0.05, 0.3)


def draw_network(topology: Topology, vertices: int, rng: np.random.Generator) -> Adjacency:
    """With its vertices in a random order."""
    joined, order = _DRAWS[topology](vertices, rng), rng.permutation(vertices)
    return (joined | joined.T)[np.ix_(order, order)]


def _sparse(vertices: int, rng: np.random.Generator) -> Adjacency:
    """Each vertex is joined to an earlier one, and further edges fall anywhere."""
    tree = np.zeros((vertices, vertices), dtype=bool)
    tree[rng.integers(np.arange(1, vertices)), np.arange(1, vertices)] = True
    return _filled(tree, rng.random(tree.shape), rng.uniform(*SPARSE_MEAN_DEGREES))


def _geometric(vertices: int, rng: np.random.Generator) -> Adjacency:
    """Random points of a square get the shortest tree that joins them, and then the shortest further edges."""
    places = rng.random(vertices) + 1j * rng.random(vertices)
    lengths = np.abs(places[:, None] - places)
    return _filled(minimum_spanning_tree(lengths).toarray() > 0, lengths, rng.uniform(*GEOMETRIC_MEAN_DEGREES))


def _filled(tree: Adjacency, costs: NDArray[np.float64], mean_degree: float) -> Adjacency:
    joined = np.triu(tree | tree.T)
    tails, heads = np.nonzero(np.triu(~joined, 1))
    cheapest = np.argsort(costs[tails, heads])[: round(mean_degree * len(tree) / 2) - joined.sum()]
    joined[tails[cheapest], heads[cheapest]] = True
    return joined


def _grid(vertices: int, rng: np.random.Generator) -> Adjacency:
    """A nearly square grid, less the qubits that were lost."""
    while True:
        sites = vertices / (1 - rng.uniform(*LOST_SHARES))
        height = round(math.sqrt(sites))
        rows, columns = np.divmod(rng.permutation(height * math.ceil(sites / height))[:vertices], height)
        joined = np.abs(rows[:, None] - rows) + np.abs(columns[:, None] - columns) == 1
        if connected_components(joined, return_labels=False) == 1:
            return joined


_DRAWS: dict[Topology, Callable[[int, np.random.Generator], Adjacency]] = {
    "sparse": _sparse,
    "geometric": _geometric,
    "grid": _grid,
}
