"""Batches from the graphs that users hold."""

from typing import Any

import numpy as np

from bench_core import InputError
from bench_graphs.containers import GraphPairs, Graphs, sides


def as_graphs(inputs: Any) -> Graphs | None:
    """From networkx graphs or adjacency matrices; None for anything else."""
    import networkx as nx

    members = list(inputs)
    if all(isinstance(each, nx.Graph) for each in members):
        return Graphs.from_networkx(members)
    if all(getattr(each, "ndim", 0) == 2 and each.shape[0] == each.shape[1] for each in members):
        matrices = [each.toarray() if hasattr(each, "toarray") else np.asarray(each) for each in members]
        if any(not np.isin(each, (0, 1)).all() or (each != each.T).any() for each in matrices):
            raise InputError("an adjacency matrix must be symmetric, and hold 0 and 1")
        return Graphs.from_networkx(map(nx.from_numpy_array, matrices))
    return None


def as_pairs(inputs: Any) -> GraphPairs | None:
    """From (parent, child) pairs of those."""
    if not all(isinstance(each, tuple | list) and len(each) == 2 for each in inputs):
        return None
    parents, children = (as_graphs(side) for side in zip(*inputs, strict=True))
    return None if parents is None or children is None else GraphPairs(parents, children)


def facts_of(inputs: Graphs | GraphPairs) -> dict[str, Any]:
    return {
        "max_vertices": inputs.max_vertices,
        "vertex_labels": all(side.labels is not None for side in sides(inputs)),
    }
