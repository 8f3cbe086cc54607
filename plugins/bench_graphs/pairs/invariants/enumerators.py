"""The weight enumerator of a graph state's stabiliser.

A stabiliser element puts I, X, Y or Z on each vertex, and its weight counts the vertices without I. Local
complementation only renames X, Y and Z at each vertex, so it keeps every weight.
"""

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_graphs.bit_rows import EMPTY, bit, count, lowest


def weight_enumerators(rows: NDArray[np.uint64], sizes: NDArray[np.int64]) -> NDArray[np.int64]:
    """`[g, w]` is how many of the 2^n stabiliser elements of graph g have weight w."""
    enumerators = np.zeros((len(rows), rows.shape[1] + 1), dtype=np.int64)
    _count_weights(rows, sizes, enumerators)
    return enumerators


@compiled
def _count_weights(graphs: NDArray[np.uint64], sizes: NDArray, enumerators: NDArray) -> None:
    for graph in range(len(graphs)):
        enumerators[graph, 0] = 1
        x = z = EMPTY
        for step in range(1, 1 << sizes[graph]):
            vertex = lowest(np.uint64(step))
            x, z = x ^ bit(vertex), z ^ graphs[graph, vertex]
            enumerators[graph, count(x | z)] += 1
