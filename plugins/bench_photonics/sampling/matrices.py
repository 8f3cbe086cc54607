"""A user's graph or matrix, checked and in compressed sparse rows."""

from typing import Any, NamedTuple

import networkx as nx
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from bench_core import InputError
from bench_photonics.settings import check_modes

ASYMMETRY = 1e-10
"""Rounding error that a matrix may have, relative to its largest entry."""


class SymmetricRows(NamedTuple):
    """The non-zero entries, row by row and ascending within a row, scaled so that the largest has modulus 1."""

    rows: NDArray[np.int64]
    neighbours: NDArray[np.integer]
    weights: NDArray

    @property
    def modes(self) -> int:
        return len(self.rows) - 1

    @classmethod
    def of(cls, matrix: NDArray) -> SymmetricRows:
        """From a dense matrix that is known to be symmetric and finite."""
        places = np.flatnonzero(matrix)
        weights, modes = matrix.ravel()[places], len(matrix)
        return cls(
            places.searchsorted(np.arange(modes + 1) * modes), places % modes, weights / np.abs(weights).max(initial=0)
        )

    def dense(self) -> NDArray[np.inexact]:
        return sparse.csr_array((self.weights, self.neighbours, self.rows), shape=(self.modes,) * 2).toarray()


def symmetric_rows(graph: Any) -> SymmetricRows:
    """Read a networkx graph, with its `weight` attributes, or a dense or SciPy sparse adjacency matrix."""
    modes, places, weights = _graph_entries(graph) if isinstance(graph, nx.Graph) else _matrix_entries(graph)
    check_modes(modes, "walks")
    if weights is None:
        weights = np.ones(len(places))
    else:
        places, weights = _checked(modes, places, weights)
    starts = np.arange(modes + 1) * modes
    return SymmetricRows(places.searchsorted(starts), places % max(modes, 1), weights)


def symmetric_matrix(graph: Any) -> NDArray[np.inexact]:
    """The same, dense and at its own scale."""
    weights = (_graph_entries(graph) if isinstance(graph, nx.Graph) else _matrix_entries(graph))[2]
    scale = 1.0 if weights is None else np.abs(weights.astype(np.complex128)).max(initial=0)
    return symmetric_rows(graph).dense() * scale


def _graph_entries(graph: nx.Graph) -> tuple[int, NDArray[np.int64], NDArray | None]:
    """The size, the ascending `row * size + column` of each entry, and the entries unless all are 1."""
    if graph.is_directed():
        raise InputError("the graph is directed, but GBS encodes undirected graphs. Pass graph.to_undirected().")
    modes = len(graph)
    number = dict(zip(graph, range(modes), strict=True))
    places: list[int] = []
    attributes = False
    for vertex, neighbours in graph.adjacency():
        row = number[vertex] * modes
        places += [row + number[neighbour] for neighbour in neighbours]
        attributes = attributes or any(neighbours.values())
    flat = np.array(places, dtype=np.int64)
    if not attributes:
        flat.sort()
        return modes, flat, None
    edges = [edge for _, neighbours in graph.adjacency() for edge in neighbours.values()]
    if graph.is_multigraph():
        weights = [_numbers([each.get("weight", 1) for each in edge.values()]).sum() for edge in edges]
    else:
        weights = [edge.get("weight", 1) for edge in edges]
    order = flat.argsort()
    return modes, flat[order], _numbers(weights)[order]


def _matrix_entries(matrix: Any) -> tuple[int, NDArray[np.int64], NDArray]:
    if not sparse.issparse(matrix):
        matrix = _numbers(matrix)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"an adjacency matrix must be square, but this one has the shape {matrix.shape}.")
    modes = matrix.shape[0]
    if sparse.issparse(matrix):
        entries = sparse.coo_array(matrix, copy=True)
        entries.sum_duplicates()
        places = entries.row.astype(np.int64) * modes + entries.col
        order = places.argsort()
        return modes, places[order], entries.data[order]
    places = np.flatnonzero(matrix)
    return modes, places, matrix.ravel()[places]


def _numbers(values: Any) -> NDArray:
    try:
        array = np.asarray(values)
        if array.dtype.kind in "biufc":
            return array
    except ValueError:
        pass
    raise InputError("the graph must be a networkx graph with numeric weights, or a square matrix of numbers.")


def _checked(modes: int, places: NDArray[np.int64], weights: NDArray) -> tuple[NDArray[np.int64], NDArray[np.inexact]]:
    """The scaled entries, without zeros. An entry that is not finite, or differs from its mirror image, is refused."""
    if not len(places):
        return places, np.ones(0)
    is_complex = np.iscomplexobj(weights) and weights.imag.any()
    weights = weights.astype(np.complex128) if is_complex else weights.real.astype(np.float64)
    largest = np.abs(weights).max()
    if not largest < np.inf:
        row, column = divmod(places[np.isfinite(weights).argmin()], modes)
        raise InputError(f"the entry in row {row}, column {column} is not a finite number.")
    weights.view(np.float64)[:] /= largest or 1.0  # Complex division overflows on tiny numbers.
    row, column = np.divmod(places, modes)
    mirror_places = column * modes + row
    mirror = np.minimum(places.searchsorted(mirror_places), len(places) - 1)
    mirrored = weights[mirror] * (places[mirror] == mirror_places)
    gaps = np.abs(weights - mirrored)
    if gaps.max() > ASYMMETRY:
        row, column = divmod(places[gaps.argmax()], modes)
        raise InputError(
            f"the matrix must be symmetric, but its entries [{row}, {column}] and [{column}, {row}] differ."
        )
    kept = (weights != 0) & (mirrored != 0)
    return places[kept], (weights + mirrored)[kept] / 2
