"""Weisfeiler-Lehman subtree counts (Shervashidze et al. 2011)."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_graphs.containers import Graphs
from bench_graphs.features.counts import Counts, Tally, add_row, tally
from bench_graphs.hashing import combine, mix


def subtree_counts(graphs: Graphs, iterations: int = 3) -> Counts:
    """How many vertices have each colour, at the start and after each refinement.

    A colour is a 64-bit hash of the subtree, so it needs no dictionary shared between batches. Edge labels are
    part of a subtree.
    """
    bonds = np.zeros(0, dtype=np.int64) if graphs.edge_labels is None else graphs.edge_labels.copy()
    fill = partial(_count_colours, *graphs.csr, graphs.colours(), bonds, iterations, graphs.max_vertices)
    return tally(fill, len(graphs), int(graphs.vertex_offsets[-1]) * (iterations + 1))


@compiled
def _count_colours(
    offsets: NDArray,
    rows: NDArray,
    neighbours: NDArray,
    labels: NDArray,
    bonds: NDArray,
    iterations: int,
    width: int,
    table: Tally,
) -> tuple[np.int64, np.int64]:
    colours = np.empty(width * (iterations + 1), dtype=np.uint64)
    ones = np.empty(len(colours), dtype=np.float64)
    for index in range(len(ones)):
        ones[index] = 1.0
    entries = known = np.int64(0)
    for graph in range(len(offsets) - 1):
        first = offsets[graph]
        size = offsets[graph + 1] - first
        for vertex in range(size):
            colours[vertex] = mix(labels[first + vertex])
        for iteration in range(iterations):
            previous = iteration * size
            for vertex in range(size):
                around = np.uint64(0)  # A sum ignores the neighbours' order.
                for arc in range(rows[first + vertex], rows[first + vertex + 1]):
                    colour = colours[previous + neighbours[arc]]
                    around += combine(colour, bonds[arc]) if len(bonds) else colour
                colours[previous + size + vertex] = combine(combine(colours[previous + vertex], iteration), around)
        entries, known = add_row(table, graph, colours, ones, size * (iterations + 1), entries, known)
    return entries, known
