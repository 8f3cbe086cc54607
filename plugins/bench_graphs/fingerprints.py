"""Fingerprints of graphs up to isomorphism.

Isomorphic graphs always share a fingerprint, which is all that "no parent in both splits" and "no pair twice" need.
Two different graphs that share one (some strongly regular graphs do, from 16 vertices) are treated as the same.
"""

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_graphs.containers import GraphPairs, Graphs, sides
from bench_graphs.hashing import combine, mix

SETTLING_STEPS = 32
"""Even, so that the last colours are in the first row."""


def fingerprints(graphs: Graphs, seed: int = 0) -> NDArray[np.uint64]:
    """A word for each graph: colour refinement, started once from each vertex. Seeds give unrelated words."""
    words = np.empty(len(graphs), dtype=np.uint64)
    factors = np.ones(len(graphs.neighbours), dtype=np.uint64)
    _refine(*graphs.csr, factors, np.uint64(seed), np.empty((2, graphs.max_vertices), dtype=np.uint64), words)
    return words


def number_groups(words: NDArray[np.uint64]) -> NDArray[np.intp]:
    """Equal words get one number, from 0 in order of first appearance: later examples change no earlier number."""
    _, first, inverse = np.unique(words, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[inverse]


def copies(graphs: Graphs) -> NDArray[np.uint64]:
    """A word for each graph, the same for those that are isomorphic with all that their vertices and edges carry.

    Refining from every vertex would be too slow for large graphs. So it is done only for graphs that plain refinement
    leaves alike, and only from the vertices of the rarest colour that repeats.
    """
    colours = _keys(len(graphs.degrees), graphs.labels, graphs.attributes)
    factors = _keys(len(graphs.neighbours), graphs.weights, graphs.edge_labels, graphs.edge_attributes) | np.uint64(1)
    words, scratch = np.zeros(len(graphs), dtype=np.uint64), np.empty((2, graphs.max_vertices), dtype=np.uint64)
    _settle(*graphs.csr, factors, colours, scratch, words)
    _, twins, counts = np.unique(words, return_inverse=True, return_counts=True)
    for graph in np.flatnonzero(counts[twins] > 1):
        first, stop = graphs.vertex_offsets[graph : graph + 2]
        palette, sizes = np.unique(own := colours[first:stop], return_counts=True)
        if sizes.max(initial=0) > 1:
            roots = np.flatnonzero(own == palette[sizes > 1][sizes[sizes > 1].argmin()])
            words[graph] ^= np.uint64(
                _rooted(graphs.row_offsets[first : stop + 1], graphs.neighbours, factors, own, roots, scratch)
            )
    return words


def pair_copies(pairs: GraphPairs) -> NDArray[np.uint64]:
    """Only pairs that are equal vertex for vertex, as a labelled question depends on the numbering."""
    words = pairs.hashes()
    for side in sides(pairs):
        if side.carried():
            _absorb(words, copies(side)[:, None])
    return words


def _keys(count: int, *carried: NDArray | None) -> NDArray[np.uint64]:
    """A word for all that each vertex or arc carries."""
    keys = np.zeros(count, dtype=np.uint64)
    for values in (each for each in carried if each is not None and count):
        _absorb(keys, (values + 0).reshape(count, -1).view(np.uint64))  # Adding 0 makes -0.0 into 0.0.
    return keys


@compiled
def _absorb(keys: NDArray, words: NDArray) -> None:
    for row in range(len(keys)):
        for word in words[row]:
            keys[row] = combine(keys[row], word)


@compiled
def _spread(rows: NDArray, neighbours: NDArray, factors: NDArray, colours: NDArray, steps: int) -> np.uint64:
    """Refine one graph's `colours[0]`, and return the sum of all colours on the way. Each arc has an odd factor."""
    palette = np.uint64(0)
    for step in range(steps):
        old, new = step & 1, 1 - (step & 1)
        for vertex in range(len(rows) - 1):
            around = np.uint64(0)
            for arc in range(rows[vertex], rows[vertex + 1]):
                around += colours[old, neighbours[arc]] * factors[arc]
            colours[new, vertex] = combine(colours[old, vertex], around)
            palette += colours[new, vertex]
    return palette


@compiled
def _refine(
    offsets: NDArray,
    rows: NDArray,
    neighbours: NDArray,
    factors: NDArray,
    seed: np.uint64,
    colours: NDArray,
    words: NDArray,
) -> None:
    for graph in range(len(words)):
        first, vertices = offsets[graph], offsets[graph + 1] - offsets[graph]
        word = np.uint64(0)
        for root in range(vertices):
            for vertex in range(vertices):
                colours[0, vertex] = combine(seed, np.uint64(vertex == root))
            word += mix(
                _spread(rows[first : first + vertices + 1], neighbours, factors, colours, max(4, vertices // 2))
            )
        words[graph] = combine(seed, word)


@compiled
def _settle(
    offsets: NDArray,
    rows: NDArray,
    neighbours: NDArray,
    factors: NDArray,
    colours: NDArray,
    scratch: NDArray,
    words: NDArray,
) -> None:
    """Refine the batch's `colours` in place, and give each graph their sum."""
    for graph in range(len(words)):
        first, vertices = offsets[graph], offsets[graph + 1] - offsets[graph]
        for vertex in range(vertices):
            scratch[0, vertex] = mix(colours[first + vertex])
        words[graph] = _spread(rows[first : first + vertices + 1], neighbours, factors, scratch, SETTLING_STEPS)
        for vertex in range(vertices):
            colours[first + vertex] = scratch[0, vertex]


@compiled
def _rooted(
    rows: NDArray, neighbours: NDArray, factors: NDArray, colours: NDArray, roots: NDArray, scratch: NDArray
) -> np.uint64:
    word = np.uint64(0)
    for root in roots:
        for vertex in range(len(colours)):
            scratch[0, vertex] = combine(colours[vertex], np.uint64(vertex == root))
        word += mix(_spread(rows, neighbours, factors, scratch, SETTLING_STEPS))
    return word
