"""The shape of Cunningham's split decomposition, which local complementation keeps.

A split is a cut of rank 1. The splits of a connected graph that cross no other form a tree whose leaves are the
vertices. Each inner node is prime, or degenerate: a star or a clique, which are LC-equivalent.
"""

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_graphs.bit_rows import EMPTY, ONE, BitRows, VertexSet, bit, count, first, lowest, neighbourhood

MEASURES = (
    "components",
    "nodes",
    "largest_prime",
    "largest_degenerate",
    "degenerate_excess",
    "length",
    "ends",
    "branchings",
)
"""`length` is the most nodes on a path, and `ends` the nodes with one inner neighbour at most. Both count a prime node
as the nodes that can be made of it, so that they seldom grow from a graph to its minor."""
COMPONENTS, NODES, LARGEST_PRIME, LARGEST_DEGENERATE, DEGENERATE_EXCESS, LENGTH, ENDS, BRANCHINGS = range(len(MEASURES))


def split_shapes(rows: NDArray[np.uint64], sizes: NDArray[np.int64]) -> NDArray[np.int64]:
    """The `MEASURES` of each graph, over all its components."""
    shapes = np.zeros((len(rows), len(MEASURES)), dtype=np.int64)
    width = rows.shape[1]
    _measure_graphs(rows, sizes, np.empty((4, width * width + 1), np.uint64), np.empty(width, np.int64), shapes)
    return shapes


@compiled
def _measure_graphs(graphs: NDArray, sizes: NDArray, work: NDArray, heights: NDArray, shapes: NDArray) -> None:
    layers, hulls, nodes, subtrees = work[0], work[1], work[2], work[3]
    for graph in range(len(graphs)):
        rows, unseen = graphs[graph], first(sizes[graph])
        for vertex in range(sizes[graph]):
            subtrees[vertex], heights[vertex] = bit(vertex), 0
        while unseen:
            depth, layers[0] = 0, bit(lowest(unseen))
            before = unseen
            while layers[depth]:
                unseen &= ~layers[depth]
                layers[depth + 1] = neighbourhood(rows, layers[depth]) & unseen
                depth += 1
            below_root = before & ~unseen & ~layers[0]
            found = _find_hulls(rows, layers, below_root, hulls)
            _grow_nodes(hulls, found, nodes)
            shapes[graph, COMPONENTS] += 1
            for size in range(2, count(below_root) + 1):
                for index in range(found):
                    node = nodes[index]
                    if count(node) == size and node != subtrees[lowest(node)]:
                        _join(node, node == hulls[index], node == below_root, subtrees, heights, shapes[graph])


@compiled
def _find_hulls(rows: BitRows, layers: NDArray, vertices: VertexSet, hulls: NDArray) -> int:
    """For each two vertices, the smallest side of a split that holds both and not the root. Gives how many differ."""
    found = 0
    while vertices:
        others = vertices & (vertices - ONE)
        while others:
            hulls[found] = _close(rows, layers, bit(lowest(vertices)) | bit(lowest(others)))
            earliest = 0
            while hulls[earliest] != hulls[found]:
                earliest += 1
            found += earliest == found
            others &= others - ONE
        vertices &= vertices - ONE
    return found


@compiled(inline="always")
def _close(rows: BitRows, layers: NDArray, side: VertexSet) -> VertexSet:
    """Grow `side` until each member has either no neighbour outside, or those of the member nearest the root."""
    before = EMPTY
    while side != before:
        before = rest = side
        depth = 1
        while not layers[depth] & side:
            depth += 1
        frontier = rows[lowest(layers[depth] & side)]
        gate = bit(lowest(frontier & layers[depth - 1]))
        while rest:
            row = rows[lowest(rest)]
            side |= row ^ frontier if row & gate else row
            rest &= rest - ONE
    return side


@compiled
def _grow_nodes(hulls: NDArray, found: int, nodes: NDArray) -> None:
    """The vertices below each hull's node: the hull itself at a prime node, and all that overlap it otherwise."""
    for index in range(found):
        hull = nodes[index] = hulls[index]
        for other in range(found):
            if hulls[other] & hull and hulls[other] & ~hull and hull & ~hulls[other]:
                nodes[index] |= hulls[other]


@compiled
def _join(node: VertexSet, is_hull: bool, is_top: bool, subtrees: NDArray, heights: NDArray, shape: NDArray) -> None:
    """Join the subtrees below a node, each known by its lowest vertex, and add the node to the measures."""
    degree, leaves, tallest, second = 1, int(is_top), 0, 0
    rest = node
    while rest:
        below = lowest(rest)
        degree += 1
        leaves += heights[below] == 0
        tallest, second = max(tallest, heights[below]), max(second, min(tallest, heights[below]))
        rest &= ~subtrees[below]
    if is_hull and degree > 3:
        length, ends = degree - 3, max(0, leaves - 1) // 2
        shape[LARGEST_PRIME] = max(shape[LARGEST_PRIME], degree)
    else:
        length, ends = 1, int(degree - leaves <= 1)
        shape[LARGEST_DEGENERATE] = max(shape[LARGEST_DEGENERATE], degree)
        shape[DEGENERATE_EXCESS] += degree - 2
    shape[NODES] += 1
    shape[ENDS] += ends
    shape[BRANCHINGS] += degree - leaves > 2
    shape[LENGTH] = max(shape[LENGTH], tallest + length + second)
    subtrees[lowest(node)], heights[lowest(node)] = node, tallest + length
