"""`planner`: the control for labelled requests. It knows what a network's planner sees at a glance, and no more."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from bench_core import Metric, NoSettings, compiled
from bench_core.learning import BoostedTrees, Guesses
from bench_graphs.bit_rows import (
    EMPTY,
    ONE,
    BitRows,
    VertexSet,
    bit,
    component,
    count,
    cut_rank,
    first,
    lowest,
    neighbourhood,
    scratch,
    scratch_integers,
)
from bench_graphs.containers import GraphPairs

QUANTITIES = (
    "degree of a named vertex",
    "distance between two that ask for one state",
    "the same, around the other named vertices",
    "distance between two that ask for different states",
    "fewest edges that part the ends of a requested edge",
    "cut-rank of the vertices of one state",
)
"""Each gives three features: its least, mean and greatest value."""
_DEGREE, _DISTANCE, _DETOUR, _SEPARATION, _EDGE_CUT, _CUT_RANK = range(len(QUANTITIES))
_TOTALS = 5
"""Then the parent's vertices and edges, the named vertices, the requested edges, and the named vertices' cut-rank."""


class Planner:
    def __init__(self, settings: NoSettings, seed: int) -> None:
        self.trees = BoostedTrees(seed)

    def fit(
        self, inputs: GraphPairs, labels: NDArray, groups: NDArray | None = None, metric: Metric = "accuracy"
    ) -> Self:
        self.trees.fit(glances(inputs), labels, groups, metric)
        return self

    def predict(self, inputs: GraphPairs) -> NDArray[np.integer]:
        return self.trees.predict(glances(inputs))

    def predict_proba(self, inputs: GraphPairs) -> NDArray[np.float64]:
        return self.trees.predict_proba(glances(inputs))

    def guess(self, inputs: GraphPairs) -> Guesses:
        return self.trees.guess(glances(inputs))

    def details(self) -> dict[str, Any]:
        return self.trees.details()


def glances(pairs: GraphPairs) -> NDArray[np.float64]:
    """A row of features for each pair. Vertices that no path joins are as far apart as the parent has vertices."""
    parents, children = pairs.parents, pairs.children
    tallies, totals = np.zeros((len(pairs), len(QUANTITIES), 4)), np.zeros((len(pairs), _TOTALS))
    totals[:, 0], totals[:, 1] = parents.vertex_counts, parents.edge_counts
    totals[:, 2], totals[:, 3] = children.vertex_counts, children.edge_counts
    graphs = parents.bit_rows(pairs.max_vertices), parents.vertex_counts, children.bit_rows(), children.vertex_counts
    _glance(*graphs, tallies, totals)
    tallies[..., 1] /= np.maximum(tallies[..., 3], 1)
    return np.hstack([tallies[..., :3].reshape(len(pairs), 3 * len(QUANTITIES)), totals])


@compiled
def _glance(
    parents: BitRows, sizes: NDArray, children: BitRows, named_counts: NDArray, tallies: NDArray, totals: NDArray
) -> None:
    for pair in range(len(parents)):
        rows, size, child, tally = parents[pair], sizes[pair], children[pair], tallies[pair]
        named = first(named_counts[pair])
        totals[pair, _TOTALS - 1] = cut_rank(rows, named)
        for vertex in range(named_counts[pair]):
            state = component(child, vertex)
            _note(tally[_DEGREE], count(rows[vertex]))
            if vertex == lowest(state):
                _note(tally[_CUT_RANK], cut_rank(rows, state))
            _note_distances(tally[_DISTANCE], rows, size, vertex, state & first(vertex), EMPTY)
            _note_distances(tally[_DETOUR], rows, size, vertex, state & first(vertex), named)
            _note_distances(tally[_SEPARATION], rows, size, vertex, ~state & first(vertex), EMPTY)
            for other in range(vertex):
                if child[vertex] & bit(other):
                    _note(tally[_EDGE_CUT], _edge_cut(rows, size, vertex, other))


@compiled
def _note(tally: NDArray[np.float64], value: int) -> None:
    """The least, the sum, the greatest and the number."""
    tally[0] = min(tally[0], value) if tally[3] else value
    tally[1] += value
    tally[2] = max(tally[2], value)
    tally[3] += 1


@compiled
def _note_distances(tally: NDArray, rows: BitRows, size: int, source: int, ends: VertexSet, closed: VertexSet) -> None:
    """A path may end at a `closed` vertex, but not pass it."""
    reached = front = bit(source)
    distance = 0
    while ends & ~reached and front:
        distance += 1
        fresh = neighbourhood(rows, front) & ~reached
        for _ in range(count(fresh & ends)):
            _note(tally, distance)
        reached |= fresh
        front = fresh & ~closed
    for _ in range(count(ends & ~reached)):
        _note(tally, size)


@compiled
def _edge_cut(rows: BitRows, size: int, source: int, sink: int) -> int:
    """The most paths that share no edge, by augmenting a flow. Bit v of `flow[u]` is one unit from u to v."""
    flow, came_from = scratch(), scratch_integers()
    for vertex in range(size):
        flow[vertex] = EMPTY
    most = min(count(rows[source]), count(rows[sink]))
    for paths in range(most):
        reached = waiting = bit(source)
        while waiting and not reached & bit(sink):
            vertex = lowest(waiting)
            fresh = rows[vertex] & ~flow[vertex] & ~reached
            reached, waiting = reached | fresh, (waiting | fresh) ^ bit(vertex)
            while fresh:
                came_from[lowest(fresh)] = vertex
                fresh &= fresh - ONE
        if not reached & bit(sink):
            return paths
        head = sink
        while head != source:
            tail = came_from[head]
            if flow[head] & bit(tail):
                flow[head] ^= bit(tail)
            else:
                flow[tail] |= bit(head)
            head = tail
    return most
