"""Which vertex the search decides next, and which of its fates can matter.

A vertex is kept for the child or removed. Up to local complementation there are three ways to remove it (Bouchet
1988), one for each Pauli measurement of its qubit.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_graphs.minors.bit_rows import (
    EMPTY,
    ONE,
    BitRows,
    VertexSet,
    bit,
    component,
    count,
    cut_rank,
    first,
    highest,
    isolated,
    lowest,
    neighbourhood,
    twins,
)

COMPLEMENT, PIVOT, DELETE, KEEP = 1, 2, 4, 8
"""Moves, as flags: complement at the vertex and delete it; pivot on one of its edges and delete it; and so on."""


class Outline(NamedTuple):
    """What the branching rules need to know of a child."""

    size: int
    components: int
    smallest: int
    largest: int
    may_end_isolated: VertexSet
    """The parent's vertices that could play an isolated vertex."""
    labelled: bool


@compiled
def outline_of(child: BitRows, size: int, labelled: bool) -> Outline:
    components, smallest, largest = 0, size, 0
    rest = first(size)
    while rest:
        vertices = component(child, lowest(rest))
        components += 1
        smallest, largest = min(smallest, count(vertices)), max(largest, count(vertices))
        rest ^= vertices
    loners = isolated(child, size)
    return Outline(size, components, smallest, largest, ~EMPTY if loners and not labelled else loners, labelled)


@compiled
def choose(rows: BitRows, size: int, kept: VertexSet, child: BitRows, outline: Outline) -> tuple[int, int, VertexSet]:
    """A vertex, the moves to try on it (none at a dead end), and the vertices that `KEEP` would keep."""
    undecided = first(size) & ~kept
    room = outline.size - count(kept)

    # Components never merge, so each holds whole components of the child, or is of no use.
    occupied = largest = 0
    useless = EMPTY
    rest = first(size)
    while rest:
        vertices = component(rows, lowest(rest & kept if rest & kept else rest))
        rest ^= vertices
        if vertices & kept:
            occupied += 1
            torn = outline.labelled and (neighbourhood(child, vertices & kept) & ~vertices) != EMPTY
            if torn or occupied > outline.components or count(vertices) < outline.smallest:
                return 0, 0, EMPTY
        elif room == 0 or occupied == outline.components or count(vertices) < outline.smallest:
            useless |= vertices
            continue
        largest = max(largest, count(vertices))
    if largest < outline.largest or size - count(useless) < outline.size:
        return 0, 0, EMPTY
    if useless:
        return highest(useless), DELETE, EMPTY

    # Twins are exchangeable, so if any undecided one is removed, it may as well be this one.
    rest = undecided
    while rest:
        vertex = highest(rest)
        rest ^= bit(vertex)
        alike = twins(rows, vertex) if rows[vertex] else isolated(rows, size)
        if alike:
            group = (alike | bit(vertex)) & undecided
            moves = _twin_removals(rows, vertex, alike, outline.may_end_isolated)
            return vertex, moves | (KEEP if count(group) <= room else 0), group

    vertex = highest(undecided)
    return vertex, COMPLEMENT | PIVOT | DELETE | (KEEP if room else 0), bit(vertex)


@compiled
def _twin_removals(rows: BitRows, vertex: int, alike: VertexSet, may_end_isolated: VertexSet) -> int:
    """Two of the three removals give equivalent graphs, in which a twin takes over the vertex's part.

    The third also cuts the twins loose. Any twin that is removed later can do that too, so it matters only if all of
    them end as isolated vertices of the child.
    """
    twin = lowest(alike)
    if not rows[vertex]:
        return DELETE
    if rows[twin] == bit(vertex):
        merge, cut = COMPLEMENT, DELETE
    elif rows[vertex] & bit(twin) and rows[vertex] != bit(twin):
        merge, cut = DELETE, COMPLEMENT
    else:
        merge, cut = DELETE, PIVOT
    return merge if alike & ~may_end_isolated else merge | cut


@compiled
def pivot_partner(rows: BitRows, vertex: int, kept: VertexSet) -> int:
    """Any neighbour gives an equivalent graph. The one that is decided soonest disturbs the least."""
    return highest(rows[vertex] & ~kept if rows[vertex] & ~kept else rows[vertex])


@compiled
def plan_order(rows: BitRows, size: int, kept: VertexSet, position: NDArray[np.int64]) -> None:
    """Number the vertices so that deciding them from the top down sweeps the graph along a narrow front.

    The sub-problems at a point of the sweep differ only across the front, so a small cut-rank there means that few are
    distinct. Staying close to the kept vertices, which keep their numbers, brings local obstacles to light early.
    """
    swept = EMPTY
    for place in range(size - 1, -1, -1):
        best, lowest_cost = place, 1 << 62
        front = neighbourhood(rows, swept) | swept
        rest = first(size) & ~kept & ~swept
        while rest:
            vertex = lowest(rest)
            width = cut_rank(rows, swept | bit(vertex)) + cut_rank(rows, swept | kept | bit(vertex))
            strangers = count((rows[vertex] | bit(vertex)) & ~front & ~kept)
            cost = (width << 16) + (strangers << 8) - count(rows[vertex] & (swept | kept))
            if cost < lowest_cost:
                best, lowest_cost = vertex, cost
            rest &= rest - ONE
        position[best] = place
        swept |= bit(best)
