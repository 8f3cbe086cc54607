"""The 29 connected graphs on 3, 4 and 5 vertices, in Pržulj's order."""

from functools import cache
from itertools import combinations, permutations

import numpy as np
from numpy.typing import NDArray

SHAPES = {
    "path_3": "01 12",
    "triangle": "01 02 12",
    "path_4": "01 12 23",
    "star_4": "01 02 03",
    "cycle_4": "01 12 23 03",
    "paw": "01 02 12 03",
    "diamond": "01 02 12 03 13",
    "clique_4": "01 02 03 12 13 23",
    "path_5": "01 12 23 34",
    "fork": "01 02 03 34",
    "star_5": "01 02 03 04",
    "bull": "01 02 12 03 14",
    "tadpole": "01 02 12 03 34",
    "cricket": "01 02 12 03 04",
    "cycle_5": "01 12 23 34 04",
    "banner": "01 12 23 03 04",
    "dart": "01 02 12 03 13 04",
    "bowtie": "01 02 12 03 04 34",
    "kite": "01 02 12 03 13 24",
    "bipartite_2_3": "02 03 04 12 13 14",
    "house": "01 12 23 03 04 14",
    "book": "01 02 03 04 12 13 14",
    "lollipop": "01 02 03 12 13 23 04",
    "gem": "01 02 03 04 12 23 34",
    "bipartite_2_3_plus_edge": "02 03 04 12 13 14 23",
    "clique_5_less_path": "01 02 03 12 13 23 04 14",
    "wheel": "01 02 03 04 12 23 34 14",
    "clique_5_less_edge": "01 02 03 12 13 23 04 14 24",
    "clique_5": "01 02 03 04 12 13 14 23 24 34",
}
GRAPHLETS = tuple(SHAPES)
LARGEST = 5
PAIRS = [(low, high) for high in range(LARGEST) for low in range(high)]
"""Bit i of a small graph's code says whether `PAIRS[i]` is an edge."""


@cache
def shape_matrices() -> list[NDArray[np.int64]]:
    """The adjacency matrix of each graphlet."""
    matrices = []
    for edges in SHAPES.values():
        low, high = np.array([[int(end) for end in edge] for edge in edges.split()]).T
        matrix = np.zeros((high.max() + 1, high.max() + 1), dtype=np.int64)
        matrix[low, high] = matrix[high, low] = 1
        matrices.append(matrix)
    return matrices


def codes(matrix: NDArray[np.int64], vertices: NDArray[np.integer]) -> NDArray[np.int64]:
    """The code of the subgraph on each row of `vertices`."""
    low, high = np.array([pair for pair in PAIRS if pair[1] < vertices.shape[1]]).T
    return matrix[vertices[:, low], vertices[:, high]] @ (1 << np.arange(len(low)))


@cache
def shape_of_code() -> NDArray[np.int64]:
    """`[size, code]` is the graphlet's number, or -1 for a disconnected graph."""
    table = np.full((LARGEST + 1, 1 << len(PAIRS)), -1)
    for number, matrix in enumerate(shape_matrices()):
        table[len(matrix), codes(matrix, np.array(list(permutations(range(len(matrix))))))] = number
    return table


def count_by_definition(matrix: NDArray[np.int64]) -> NDArray[np.int64]:
    """Induced graphlets of a small graph, by looking at every set of vertices."""
    counts = np.zeros(len(SHAPES), dtype=np.int64)
    for size in range(3, min(LARGEST, len(matrix)) + 1):
        shapes = shape_of_code()[size, codes(matrix, np.array(list(combinations(range(len(matrix)), size))))]
        counts += np.bincount(shapes[shapes >= 0], minlength=len(SHAPES))
    return counts
