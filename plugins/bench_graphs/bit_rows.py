"""Graphs of up to 64 vertices as machine words: bit u of `rows[v]` is the edge between u and v.

A set of vertices is one `uint64` too. numba turns arithmetic between `uint64` and a plain integer into a float, so
sets are built from `EMPTY`, `bit` and `first`, with bitwise operators.
"""

from typing import Any

import numpy as np
from numba import types
from numba.core.cgutils import alloca_once, false_bit
from numba.extending import intrinsic
from numpy.typing import NDArray

from bench_core import compiled
from bench_graphs.settings import WORD_BITS

BitRows = NDArray[np.uint64]
VertexSet = np.uint64
Numbers = NDArray[np.int64]

EMPTY = np.uint64(0)
ONE = np.uint64(1)


@intrinsic
def bit(_: Any, vertex: Any) -> Any:
    """The set that holds `vertex` alone. Like the other intrinsics, for compiled callers only."""
    return types.uint64(types.int64), lambda _, builder, __, args: builder.shl(args[0].type(1), args[0])


@intrinsic
def count(_: Any, vertices: Any) -> Any:
    """The size of a set."""
    return types.int64(types.uint64), lambda _, builder, __, args: builder.ctpop(args[0])


@intrinsic
def lowest(_: Any, vertices: Any) -> Any:
    """The lowest member of a set; 64 if it is empty."""
    return types.int64(types.uint64), lambda _, builder, __, args: builder.cttz(args[0], false_bit)


@intrinsic
def highest(_: Any, vertices: Any) -> Any:
    """The highest member of a set; -1 if it is empty."""
    return types.int64(types.uint64), lambda _, builder, __, args: builder.sub(
        args[0].type(63), builder.ctlz(args[0], false_bit)
    )


def _on_stack(word: Any) -> Any:
    return types.CPointer(word)(), lambda context, builder, *_: alloca_once(
        builder, context.get_value_type(word), size=3 * WORD_BITS
    )


@intrinsic
def scratch(_: Any) -> Any:
    """Room for three sets for each possible vertex, uninitialised, on the stack of the calling function."""
    return _on_stack(types.uint64)


@intrinsic
def scratch_integers(_: Any) -> Any:
    """The same for integers."""
    return _on_stack(types.int64)


@compiled
def first(size: int) -> VertexSet:
    """The set of the vertices below `size`."""
    return bit(size) - ONE if size < WORD_BITS else ~EMPTY


@compiled
def complement_locally(rows: BitRows, vertex: int) -> None:
    """Toggle every edge between two neighbours of `vertex`, in place."""
    neighbours = rest = rows[vertex]
    while rest:
        neighbour = lowest(rest)
        rows[neighbour] ^= neighbours ^ bit(neighbour)
        rest &= rest - ONE


@compiled
def pivot(rows: BitRows, vertex: int, neighbour: int) -> None:
    """Pivot on an edge, in place."""
    complement_locally(rows, vertex)
    complement_locally(rows, neighbour)
    complement_locally(rows, vertex)


@compiled
def without(vertices: VertexSet, vertex: int) -> VertexSet:
    """A set as it reads once `vertex` is deleted, and those above it have moved down by one."""
    return (vertices & first(vertex)) | ((vertices >> ONE) & ~first(vertex))


@compiled
def delete_vertex(rows: BitRows, size: int, vertex: int) -> None:
    """Delete one of the `size` vertices, in place. Those above it move down by one."""
    for other in range(size - 1):
        rows[other] = without(rows[other + (other >= vertex)], vertex)
    rows[size - 1] = EMPTY


@compiled
def neighbourhood(rows: BitRows, vertices: VertexSet) -> VertexSet:
    """The vertices with a neighbour in `vertices`."""
    reached = EMPTY
    while vertices:
        reached |= rows[lowest(vertices)]
        vertices &= vertices - ONE
    return reached


@compiled
def odd_neighbourhood(rows: BitRows, vertices: VertexSet) -> VertexSet:
    """The vertices with an odd number of neighbours in `vertices`."""
    reached = EMPTY
    while vertices:
        reached ^= rows[lowest(vertices)]
        vertices &= vertices - ONE
    return reached


@compiled
def component(rows: BitRows, vertex: int) -> VertexSet:
    """The connected component of `vertex`."""
    reached = fresh = bit(vertex)
    while fresh:
        fresh = neighbourhood(rows, fresh) & ~reached
        reached |= fresh
    return reached


@compiled
def cut_rank(rows: BitRows, side: VertexSet) -> int:
    """The rank over GF(2) of the edges between `side` and the other vertices. Local complementation keeps it."""
    return cut_basis(rows, side, scratch())


@compiled
def cut_basis(rows: BitRows, side: VertexSet, basis: BitRows) -> int:
    """Write a basis of the side's neighbourhoods among the other vertices, and return its size."""
    rank = 0
    rest = side
    while rest:
        basis[rank] = _reduced(rows[lowest(rest)] & ~side, basis, rank)
        rank += basis[rank] != EMPTY
        rest &= rest - ONE
    return rank


@compiled
def cut_rank_with(rows: BitRows, side: VertexSet, basis: BitRows, rank: int, vertex: int) -> int:
    """The cut-rank once `vertex` joins the side, from the side's `cut_basis`. Its row comes, and its column goes."""
    column, row = _reduced(bit(vertex), basis, rank), _reduced(rows[vertex] & ~side, basis, rank)
    return rank - 1 + (column != EMPTY) + (row not in (EMPTY, column))


@compiled
def _reduced(row: VertexSet, basis: BitRows, rank: int) -> VertexSet:
    for index in range(rank):
        row = min(row, row ^ basis[index])
    return row


@compiled
def twins(rows: BitRows, vertex: int) -> VertexSet:
    """The vertices that form a set of cut-rank at most 1 with `vertex`, in its component.

    They are its leaves, the vertex whose leaf it is, and those with the same other neighbours. Exchanging two of them
    gives an LC-equivalent graph.
    """
    row = rows[vertex]
    if not row:
        return EMPTY
    found = row if count(row) == 1 else EMPTY
    rest = (row | rows[lowest(row)]) & ~bit(vertex)
    while rest:
        other = lowest(rest)
        if rows[other] == bit(vertex) or not (rows[other] ^ row) & ~(bit(vertex) | bit(other)):
            found |= bit(other)
        rest &= rest - ONE
    return found


@compiled
def isolated(rows: BitRows, size: int) -> VertexSet:
    """The vertices without a neighbour."""
    return first(size) & ~neighbourhood(rows, first(size))


@compiled
def relabel(rows: BitRows, vertices: VertexSet, image: Numbers, renamed: BitRows) -> None:
    """Write to `renamed` these whole components, with each vertex v called `image[v]`."""
    while vertices:
        row, rest = EMPTY, rows[lowest(vertices)]
        while rest:
            row |= bit(image[lowest(rest)])
            rest &= rest - ONE
        renamed[image[lowest(vertices)]] = row
        vertices &= vertices - ONE
