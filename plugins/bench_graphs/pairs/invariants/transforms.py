"""The change of the inputs that `lc_invariant` declares itself blind to."""

import numpy as np

from bench_graphs.bit_rows import complement_locally
from bench_graphs.containers import GraphPairs, Graphs, sides


def complement_at_random(pairs: GraphPairs, rng: np.random.Generator) -> GraphPairs:
    """LC-equivalent parents and children."""
    changed = []
    for graphs in sides(pairs):
        rows = graphs.bit_rows()
        for graph, size in zip(rows, graphs.vertex_counts, strict=True):
            for vertex in rng.integers(max(size, 1), size=2 * size):
                complement_locally(graph, vertex)
        changed.append(Graphs.from_bit_rows(rows, graphs.vertex_counts))
    return GraphPairs(*changed)
