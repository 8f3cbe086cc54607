"""Plain compiled enumeration of vertex-minors: the baseline for the solver, and an oracle for its tests.

It tries every kept set and the three removals of every other vertex, and looks the remainder up in a table of classes.
"""

from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from bench_core import compiled


@cache
def class_table(size: int, labelled: bool) -> NDArray[np.int32]:
    """The LC class of every graph on `size` vertices, by the bits of its lower triangle."""
    tails, heads = np.tril_indices(size, -1)
    places = 1 << np.arange(len(tails))
    codes = np.arange(1 << len(tails))
    matrices = np.zeros((len(codes), size, size), bool)
    matrices[:, tails, heads] = matrices[:, heads, tails] = codes[:, None] & places > 0
    images = [
        (matrices[:, tails, heads] ^ (matrices[:, vertex, tails] & matrices[:, vertex, heads])) @ places
        for vertex in range(size)
    ]
    for vertex in range(0 if labelled else size - 1):
        swap = np.arange(size)
        swap[[vertex, vertex + 1]] = vertex + 1, vertex
        images.append(matrices[:, swap[tails], swap[heads]] @ places)
    moves = coo_array((np.ones(len(images) * len(codes), bool), (np.tile(codes, len(images)), np.concatenate(images))))
    return connected_components(moves, directed=False)[1]


def enumerate_pairs(parents: NDArray[np.uint64], children: NDArray[np.uint64], labelled: bool) -> NDArray[np.bool_]:
    """Whether each child is a vertex-minor of its parent. Both are unpadded bit rows."""
    size, child_size = parents.shape[1], children.shape[1]
    kept_sets = [tuple(range(child_size))] if labelled else combinations(range(size), child_size)
    orders = np.array([[*kept, *(vertex for vertex in range(size) if vertex not in kept)] for kept in kept_sets])
    table = class_table(child_size, labelled)
    pairs = zip(parents.astype(np.int64), children.astype(np.int64), strict=True)
    return np.array([_search(parent, child, orders, table) for parent, child in pairs], dtype=bool)


@compiled
def _search(parent: NDArray, child: NDArray, orders: NDArray, table: NDArray) -> bool:
    size, child_size = len(parent), len(child)
    code = 0
    for vertex in range(child_size - 1, 0, -1):
        code = (code << vertex) | (child[vertex] & ((1 << vertex) - 1))
    wanted = table[code]
    graphs = np.empty((size + 1, size), np.int64)
    tried = np.zeros(size + 2, np.int64)
    for order in orders:
        for vertex in range(size):
            row = 0
            for other in range(size):
                row |= (parent[order[vertex]] >> order[other] & 1) << other
            graphs[size, vertex] = row
        left = size
        tried[left] = 0
        while left <= size:
            if left == child_size:
                code = 0
                for vertex in range(child_size - 1, 0, -1):
                    code = (code << vertex) | (graphs[left, vertex] & ((1 << vertex) - 1))
                if table[code] == wanted:
                    return True
                left += 1
                continue
            last = left - 1
            around = graphs[left, last] & ((1 << last) - 1)
            if tried[left] == (3 if around else 1):
                left += 1
                continue
            _remove_last(graphs, left, around, tried[left])
            tried[left] += 1
            left -= 1
            tried[left] = 0
    return False


@compiled(inline="always")
def _remove_last(graphs: NDArray, left: int, around: int, way: int) -> None:
    """Delete the last vertex: as it is, after complementing at it, or after a pivot. The diagonal is left to drift."""
    last = left - 1
    if way < 2:
        for vertex in range(last):
            graphs[last, vertex] = graphs[left, vertex] ^ (around & -(way & (around >> vertex)))
        return
    partner = 0
    while not around >> partner & 1:
        partner += 1
    ours, theirs = around & ~(1 << partner), graphs[left, partner] & ~(1 << partner)
    for vertex in range(last):
        near, far = ours >> vertex & 1, theirs >> vertex & 1
        row = graphs[left, vertex] ^ (theirs & -near) ^ (ours & -far)
        graphs[last, vertex] = (row & ~(1 << partner)) | (near << partner)
    graphs[last, partner] = ours
