"""The supports of stabiliser elements, which local complementation keeps.

An element is X on a set of vertices and Z on its odd neighbourhood. One that acts on kept vertices alone survives
whatever is done to the others, so it must have a counterpart in the child: one with the same support if the query is
labelled, and with the same weight if not. If the child's elements up to some weight agree on the Pauli wherever they
overlap, as all but the heaviest do in a GHZ state, so must the parent's.
"""

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_graphs.bit_rows import (
    EMPTY,
    ONE,
    BitRows,
    VertexSet,
    bit,
    count,
    first,
    lowest,
    odd_neighbourhood,
    scratch,
)

Tally = NDArray[np.int64]
"""For each bucket of supports, the child's elements and those met in the current check; then two rows of header."""

_BUCKETS = 65521
_CHILD, _MET = 0, 1
_HEAVIEST, _AGREEING, _STAMP = (-2, 0), (-2, 1), (-1, 0)
_MOST_GENERATORS = 12
_MOST_ELEMENTS = 2**_MOST_GENERATORS
_MOST_LABELLED_GENERATORS = 16
"""Supports prune far more than weights do, so a labelled child repays a longer count."""


def new_tally(largest_child: int) -> Tally:
    return np.empty((min(2**largest_child, _BUCKETS) + 2, 2), np.int64)


@compiled
def next_element(rows: BitRows, size: int, heaviest: int, x: VertexSet, z: VertexSet) -> tuple[VertexSet, VertexSet]:
    """Step through the elements whose X part has at most `heaviest` vertices. An empty X part starts and ends it."""
    following = (x + (ONE if count(x) < heaviest else bit(lowest(x)))) & first(size)
    return following, z ^ odd_neighbourhood(rows, x ^ following)


@compiled
def affordable_weight(size: int, most_subsets: int) -> int:
    """The largest weight up to which `size` vertices have no more than `most_subsets` subsets."""
    weight, of_weight, total = 0, 1, 1
    while weight < size:
        of_weight = of_weight * (size - weight) // (weight + 1)
        total += of_weight
        if total > most_subsets:
            break
        weight += 1
    return weight


@compiled
def _bucket(support: VertexSet, labelled: bool) -> np.int64:
    # Supports that share a bucket only weaken the check.
    return np.int64(support % np.uint64(_BUCKETS)) if labelled else count(support)


@compiled
def tally_child(tally: Tally, child: BitRows, size: int, labelled: bool) -> int:
    """Count the child's elements, or the light ones of a large child, and return a bound on their number."""
    elements = 1 << min(size, _MOST_LABELLED_GENERATORS if labelled else _MOST_GENERATORS)
    heaviest = affordable_weight(size, elements)
    tally[_HEAVIEST], tally[_STAMP] = heaviest, 0
    for bucket in range(min(elements, _BUCKETS) if labelled else size + 1):
        tally[bucket, _CHILD] = tally[bucket, _MET] = 0
    # For each weight, the vertices on which some element has X, Y and Z.
    with_x, with_y, with_z = scratch(), scratch(), scratch()
    for weight in range(heaviest + 1):
        with_x[weight] = with_y[weight] = with_z[weight] = EMPTY
    x, z = next_element(child, size, heaviest, EMPTY, EMPTY)
    while x:
        weight = count(x | z)
        if weight <= heaviest:
            tally[_bucket(x | z, labelled), _CHILD] += 1
            with_x[weight] |= x & ~z
            with_y[weight] |= x & z
            with_z[weight] |= z & ~x
        x, z = next_element(child, size, heaviest, x, z)
    x = y = z = EMPTY
    for weight in range(heaviest + 1):
        x, y, z = x | with_x[weight], y | with_y[weight], z | with_z[weight]
        if (x & y) | (y & z) | (z & x):
            break
        tally[_AGREEING] = weight
    return elements


@compiled
def check_kept(tally: Tally, rows: BitRows, kept: VertexSet, checked: int, labelled: bool) -> int:
    """The dimension of the group of elements within `kept`, or -1 if the child has no room for them.

    The group only grows along a branch, so it needs no second look while its dimension stays at `checked`.
    """
    outside, sums, xs, zs = scratch(), scratch(), scratch(), scratch()
    rank = dimension = 0
    rest = kept
    while rest:
        x, row = bit(lowest(rest)), rows[lowest(rest)]
        for index in range(rank):
            if (row ^ outside[index]) & ~kept < row & ~kept:
                row ^= outside[index]
                x ^= sums[index]
        if row & ~kept:
            outside[rank], sums[rank] = row, x
            rank += 1
        else:
            xs[dimension], zs[dimension] = x, row
            dimension += 1
        rest &= rest - ONE
    if dimension == checked:
        return dimension

    # Counts run upward from a fresh stamp, which saves clearing them.
    stamp = tally[_STAMP] = tally[_STAMP] + _MOST_ELEMENTS
    heaviest, agreeing = tally[_HEAVIEST], tally[_AGREEING]
    x = z = agreed_x = agreed_z = EMPTY
    for step in range(1, 1 << min(dimension, _MOST_GENERATORS)):
        generator = lowest(np.uint64(step))
        x ^= xs[generator]
        z ^= zs[generator]
        if count(x | z) <= agreeing:
            if (x & agreed_z) ^ (z & agreed_x):
                return -1
            agreed_x |= x
            agreed_z |= z
        if count(x | z) <= heaviest:
            bucket = _bucket(x | z, labelled)
            met = tally[bucket, _MET] = max(tally[bucket, _MET], stamp) + 1
            if met - stamp > tally[bucket, _CHILD]:
                return -1
    return dimension
