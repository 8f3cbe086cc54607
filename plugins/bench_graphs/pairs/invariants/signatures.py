"""Weight enumerators refined by vertex, and how well a child's fit what its parent's allow.

A vertex's *signature* counts the stabiliser elements of each weight that put X on it, and likewise Y and Z. Local
complementation keeps it, up to the order of the three.

When vertices are removed, an element with I on all of them survives. Any other survives one in three of the ways to
remove each vertex that it touches. That bounds every signature of a minor from both sides, and gives its mean,
however the vertices were removed. No way of removing them is tried, and no minor is formed.
"""

from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_graphs.bit_rows import EMPTY, ONE, BitRows, VertexSet, bit, count, lowest
from bench_graphs.pairs.invariants.assignment import SPARE_ROWS, cheapest_assignment

HEAVIEST = 5
"""The largest weight in a signature."""
MOST_REMOVED = 2
"""The parent's signatures are refined by single vertices and by pairs, so a wider gap in size is not compared."""
LEAST, MOST, MEAN, PRECISION = range(4)
VIOLATION = 2**24
"""Costs are integers, so that no order of summation matters. One count out of bounds outweighs any distance."""
DISTANCE_UNIT = 16
UNBOUNDED = 2**60


def signature_misfits(
    parents: NDArray[np.uint64], parent_sizes: NDArray, children: NDArray[np.uint64], child_sizes: NDArray
) -> NDArray[np.float64]:
    """Three columns for the best matching of a child's signatures with its parent's; 0 if they are not compared.

    They are how far the counts lie outside their bounds, which is 0 for every minor; their chi-square distance from
    the means; and that distance over the spread among the child's own signatures.
    """
    misfits = np.zeros((len(parents), 3))
    for removed in range(MOST_REMOVED + 1):
        for size in np.unique(child_sizes[(parent_sizes - child_sizes == removed) & (child_sizes > 0)]).tolist():
            chosen = np.flatnonzero((child_sizes == size) & (parent_sizes == size + removed))
            signatures, costs = np.empty((len(chosen), HEAVIEST, 3 * size)), np.empty(len(chosen), dtype=np.int64)
            _match(
                parents[chosen],
                children[chosen],
                _vertex_sets(size + removed, removed),
                np.empty((2 ** (size + removed), 2), dtype=np.uint64),
                np.empty((4, HEAVIEST, 3 * size)),
                np.empty((3, 3 * size)),
                np.empty((size + SPARE_ROWS, size + 1), dtype=np.int64),
                signatures,
                costs,
            )
            violations, distances = np.divmod(costs, VIOLATION)
            distances = distances / (DISTANCE_UNIT * size)
            misfits[chosen] = np.column_stack([violations, distances, distances / (1 + _spread(signatures))])
    return misfits


@cache
def _vertex_sets(vertices: int, size: int) -> NDArray[np.uint64]:
    return np.array([sum(1 << vertex for vertex in each) for each in combinations(range(vertices), size)], np.uint64)


def _spread(signatures: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each weight's variance over its mean, summed."""
    cells, sums, squares = signatures.shape[2], signatures.sum(axis=2), np.square(signatures).sum(axis=2)
    return ((squares - sums**2 / cells) / (sums + cells / 3)).sum(axis=1)


@compiled
def _match(
    parents: NDArray[np.uint64],
    children: NDArray[np.uint64],
    ignored_sets: NDArray[np.uint64],
    elements: NDArray[np.uint64],
    bounds: NDArray[np.float64],
    pauli_costs: NDArray[np.float64],
    vertex_costs: NDArray[np.int64],
    signatures: NDArray[np.float64],
    costs: NDArray[np.int64],
) -> None:
    """Fill the children's `signatures` and the pairs' `costs`. The four arrays before them are working space."""
    size, removed = signatures.shape[2] // 3, count(ignored_sets[0])
    for pair in range(len(parents)):
        _bound_signatures(elements, _list_elements(children[pair], size, HEAVIEST, elements), EMPTY, bounds)
        for weight in range(HEAVIEST):
            for column in range(3 * size):
                signatures[pair, weight, column] = bounds[LEAST, weight, column]
        found = _list_elements(parents[pair], size + removed, HEAVIEST + removed, elements)
        costs[pair] = UNBOUNDED
        for ignored in ignored_sets:
            _bound_signatures(elements, found, ignored, bounds)
            if _fill_costs(signatures[pair], bounds, pauli_costs, vertex_costs, costs[pair]):
                costs[pair] = min(costs[pair], cheapest_assignment(vertex_costs, size))


@compiled
def _list_elements(rows: BitRows, size: int, heaviest: int, elements: NDArray[np.uint64]) -> int:
    """The X and Z parts of the elements of weight 1 to `heaviest`. Gives their number."""
    found = 0
    x = z = EMPTY
    for step in range(1, 1 << size):
        vertex = lowest(np.uint64(step))
        x, z = x ^ bit(vertex), z ^ rows[vertex]
        elements[found, 0], elements[found, 1] = x, z
        found += count(x | z) <= heaviest
    return found


@compiled(error_model="numpy")
def _bound_signatures(elements: NDArray[np.uint64], found: int, ignored: VertexSet, bounds: NDArray) -> None:
    """Fill `bounds[:, weight - 1, 3 * vertex + Pauli]`, where the vertices outside `ignored` are numbered from 0."""
    for weight in range(HEAVIEST):
        for column in range(bounds.shape[2]):
            bounds[0, weight, column] = bounds[1, weight, column] = bounds[2, weight, column] = 0
    for index in range(found):
        x, z = elements[index, 0], elements[index, 1]
        rest, touched = (x | z) & ~ignored, count((x | z) & ignored)
        weight = count(rest)
        if weight <= HEAVIEST:
            while rest:
                vertex = bit(lowest(rest))
                column = 3 * count((vertex - ONE) & ~ignored) + count(x & vertex) + 2 * count(z & vertex) - 1
                bounds[np.uint64(touched), np.uint64(weight - 1), np.uint64(column)] += 1
                rest ^= vertex
    for weight in range(HEAVIEST):
        for column in range(bounds.shape[2]):
            never, once, twice = bounds[0, weight, column], bounds[1, weight, column], bounds[2, weight, column]
            chance = (3 * once + twice) / 9
            bounds[MOST, weight, column] = never + once + twice
            bounds[MEAN, weight, column] = never + chance
            bounds[PRECISION, weight, column] = DISTANCE_UNIT / (chance + 1 / 3)


@compiled
def _fill_costs(signatures: NDArray, bounds: NDArray, paulis: NDArray, vertex_costs: NDArray, limit: int) -> bool:
    """The cost of each child vertex as each parent vertex. Stops, with False, once no matching can beat `limit`."""
    size, floor = signatures.shape[1] // 3, 0
    for ours in range(size):
        for pauli in range(3):
            for column in range(3 * size):
                violations = distance = 0.0
                for weight in range(HEAVIEST):
                    seen = signatures[weight, 3 * ours + pauli]
                    violations += max(0.0, bounds[LEAST, weight, column] - seen, seen - bounds[MOST, weight, column])
                    distance += (seen - bounds[MEAN, weight, column]) ** 2 * bounds[PRECISION, weight, column]
                paulis[pauli, column] = violations * VIOLATION + np.floor(min(distance, VIOLATION / 64))
        cheapest = UNBOUNDED
        for theirs in range(size):
            x, y, z = np.uint64(3 * theirs), np.uint64(3 * theirs + 1), np.uint64(3 * theirs + 2)
            vertex_costs[ours, theirs] = min(
                paulis[0, x] + min(paulis[1, y] + paulis[2, z], paulis[1, z] + paulis[2, y]),
                paulis[0, y] + min(paulis[1, x] + paulis[2, z], paulis[1, z] + paulis[2, x]),
                paulis[0, z] + min(paulis[1, x] + paulis[2, y], paulis[1, y] + paulis[2, x]),
            )
            cheapest = min(cheapest, vertex_costs[ours, theirs])
        floor += cheapest
        if floor >= limit:
            return False
    return True
