"""Fingerprints of graphs up to isomorphism.

Isomorphic graphs always share a fingerprint, which is all that "no parent in both splits" and "no pair twice" need.
Two different graphs that share one (some strongly regular graphs do, from 16 vertices) are treated as the same.
"""

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_graphs.containers import Graphs
from bench_graphs.hashing import combine, mix


def fingerprints(graphs: Graphs, seed: int = 0) -> NDArray[np.uint64]:
    """A word for each graph: colour refinement, started once from each vertex. Seeds give unrelated words."""
    words = np.empty(len(graphs), dtype=np.uint64)
    _refine(*graphs.csr, np.uint64(seed), np.empty((2, graphs.max_vertices), dtype=np.uint64), words)
    return words


def number_groups(words: NDArray[np.uint64]) -> NDArray[np.intp]:
    """Equal words get one number, from 0 in order of first appearance: later examples change no earlier number."""
    _, first, inverse = np.unique(words, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[inverse]


@compiled
def _refine(
    offsets: NDArray, row_offsets: NDArray, neighbours: NDArray, seed: np.uint64, colours: NDArray, words: NDArray
) -> None:
    for graph in range(len(words)):
        first, vertices = offsets[graph], offsets[graph + 1] - offsets[graph]
        word = np.uint64(0)
        for root in range(vertices):
            for vertex in range(vertices):
                colours[0, vertex] = combine(seed, np.uint64(vertex == root))
            palette = np.uint64(0)
            for step in range(max(4, vertices // 2)):
                old, new = step & 1, 1 - (step & 1)
                for vertex in range(vertices):
                    around = np.uint64(0)
                    for arc in range(row_offsets[first + vertex], row_offsets[first + vertex + 1]):
                        around += colours[old, neighbours[arc]]
                    colours[new, vertex] = combine(colours[old, vertex], around)
                    palette += colours[new, vertex]
            word += mix(palette)
        words[graph] = combine(seed, word)
