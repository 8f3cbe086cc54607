"""Batches from the graphs that users hold."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from bench_core import InputError
from bench_graphs.arrays import finite
from bench_graphs.containers import GraphPairs, Graphs, sides
from bench_graphs.reads import CARRIED

ROUNDING = 1e-6
"""The asymmetry that a matrix may have, relative to its largest entry."""


def as_graphs(inputs: Iterable[Any]) -> Graphs | None:
    """From networkx graphs, adjacency matrices or PyTorch Geometric's `Data`; None for anything else."""
    if not (members := list(inputs)):
        raise InputError("there are no graphs")
    if all(hasattr(each, "edge_index") for each in members):
        return _from_geometric(members)
    if all(hasattr(each, "is_multigraph") for each in members):
        return Graphs.from_networkx(members)
    if all(getattr(each, "ndim", 0) == 2 and each.shape[0] == each.shape[1] for each in members):
        return _from_matrices(members)
    return None


def _from_matrices(matrices: list[Any]) -> Graphs:
    entries = [sparse.coo_array(each if sparse.issparse(each) else np.asarray(each), copy=True) for each in matrices]
    for place, matrix in enumerate(entries):
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        matrix.data = finite(matrix.data, f"entries of matrix {place}", columns=False)
        if matrix.nnz and abs(matrix - matrix.T).max() > ROUNDING * abs(matrix).max():
            raise InputError(f"matrix {place} is not symmetric, but graphs are undirected")
    upper = [sparse.triu(each, 1) for each in entries]
    sizes = [each.shape[0] for each in entries]
    edges = [
        np.column_stack([each.row, each.col]) + first
        for each, first in zip(upper, np.cumsum([0, *sizes]), strict=False)
    ]
    return Graphs.from_edges(sizes, np.concatenate(edges), weights=np.concatenate([each.data for each in upper]))


def _from_geometric(members: list[Any]) -> Graphs:
    def joined(name: str) -> NDArray | None:
        parts: list[Any] = [getattr(each, name, None) for each in members]
        return (
            None if any(part is None for part in parts) else np.concatenate([part.numpy(force=True) for part in parts])
        )

    sizes = [each.num_nodes for each in members]
    edges = [
        each.edge_index.numpy(force=True).T + first
        for each, first in zip(members, np.cumsum([0, *sizes]), strict=False)
    ]
    labels, attributes = _labels_and_attributes(joined("x"))
    edge_labels, edge_attributes = _labels_and_attributes(joined("edge_attr"))
    carried = {"attributes": attributes, "edge_labels": edge_labels, **as_weights(edge_attributes)}
    if (weights := joined("edge_weight")) is not None:
        carried |= {"weights": weights, "edge_attributes": edge_attributes}
    return Graphs.from_edges(sizes, np.concatenate(edges), labels, **carried)


def _labels_and_attributes(rows: NDArray | None) -> tuple[NDArray | None, NDArray | None]:
    """Integers are labels, as is a last block of one-hot columns, where PyTorch Geometric puts a TU set's labels."""
    if rows is None or not rows.size:
        return None, None
    rows = rows.reshape(len(rows), -1)
    if rows.dtype.kind in "iub":
        return rows[:, 0] if rows.shape[1] == 1 else _as_text(rows.astype(np.int64)), None
    is_binary = np.logical_and.accumulate(np.isin(rows[:, ::-1], (0, 1)).all(axis=0))[::-1]
    is_one_hot = is_binary & (rows[:, ::-1].cumsum(axis=1)[:, ::-1] == 1).all(axis=0)
    if not is_one_hot.any():
        return None, rows
    first = int(is_one_hot.argmax())
    return rows[:, first:].argmax(axis=1), rows[:, :first] if first else None


def _as_text(rows: NDArray[np.int64]) -> NDArray[np.str_]:
    """Unlike a row's rank, its text is the same label in every batch."""
    distinct, places = np.unique(rows, axis=0, return_inverse=True)
    return np.array([" ".join(map(str, row)) for row in distinct.tolist()])[places.ravel()]


def as_weights(edge_attributes: NDArray | None) -> dict[str, NDArray | None]:
    """One number for each edge is its weight."""
    is_single = edge_attributes is not None and edge_attributes.shape[1] == 1
    return {"weights": edge_attributes[:, 0]} if is_single else {"edge_attributes": edge_attributes}  # type: ignore[index]


def as_pairs(inputs: Any) -> GraphPairs | None:
    """From (parent, child) pairs of those."""
    if not all(isinstance(each, tuple | list) and len(each) == 2 for each in inputs):
        return None
    parents, children = (as_graphs(side) for side in zip(*inputs, strict=True))
    return None if parents is None or children is None else GraphPairs(parents, children)


def facts_of(inputs: Graphs | GraphPairs) -> dict[str, Any]:
    carried = set.intersection(*(set(side.carried()) for side in sides(inputs)))
    return {
        "max_vertices": inputs.max_vertices,
        "carried": [name for name in CARRIED if name in carried],
        "least_weight": min(float(side.arc_weights().min(initial=1)) for side in sides(inputs)),
    }
