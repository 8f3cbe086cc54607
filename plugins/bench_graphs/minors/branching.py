"""Which vertex the search decides next, and which of its fates can matter.

A vertex is kept for the child or removed. Up to local complementation there are three ways to remove it (Bouchet
1988), one for each Pauli measurement of its qubit.
"""

from typing import NamedTuple

from bench_core import compiled
from bench_graphs.bit_rows import (
    EMPTY,
    ONE,
    BitRows,
    Numbers,
    VertexSet,
    bit,
    component,
    count,
    cut_basis,
    cut_rank_with,
    first,
    highest,
    isolated,
    lowest,
    neighbourhood,
    scratch,
    twins,
)

COMPLEMENT, PIVOT, DELETE, KEEP, REJECT = 1, 2, 4, 8, 16
"""Moves, as flags: complement at the vertex and delete it; pivot on one of its edges and delete it; and so on."""


class Outline(NamedTuple):
    """What the branching rules need to know of a child."""

    size: int
    components: int
    smallest: int
    largest: int
    may_end_isolated: VertexSet
    """The parent's vertices that could play an isolated vertex."""
    has_twins: bool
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
    may_end_isolated = ~EMPTY if loners and not labelled else loners
    has_twins = False
    for vertex in range(size):
        has_twins |= twins(child, vertex) != EMPTY
    return Outline(size, components, smallest, largest, may_end_isolated, has_twins, labelled)


@compiled
def choose(
    rows: BitRows, size: int, kept: VertexSet, free: VertexSet, child: BitRows, outline: Outline
) -> tuple[int, int, VertexSet]:
    """A vertex, the moves to try on it (none at a dead end), and the vertices that `KEEP` would keep.

    `free` vertices may yet be kept. Those that are neither kept nor free are rejected, and wait to be removed.
    """
    room = outline.size - count(kept)

    # Components never merge, so each holds whole components of the child, or is of no use.
    occupied = largest = 0
    useless = EMPTY
    rest = first(size)
    while rest:
        vertices = component(rows, lowest(rest & kept if rest & kept else rest))
        rest ^= vertices
        capacity = count(vertices & (kept | free))
        if vertices & kept:
            occupied += 1
            torn = outline.labelled and (neighbourhood(child, vertices & kept) & ~vertices) != EMPTY
            if torn or occupied > outline.components or capacity < outline.smallest:
                return 0, 0, EMPTY
        elif capacity == 0 or occupied == outline.components or capacity < outline.smallest:
            useless |= vertices
            continue
        largest = max(largest, capacity)
    if largest < outline.largest or count(free & ~useless) < room:
        return 0, 0, EMPTY
    if useless:
        return highest(useless), DELETE, EMPTY

    # Twins are exchangeable, so if any free one is removed, it may as well be this one. Rejected ones go first.
    rest = first(size) & ~kept
    while rest:
        vertex = highest(rest & ~free if rest & ~free else rest)
        rest ^= bit(vertex)
        alike = twins(rows, vertex) if rows[vertex] else isolated(rows, size)
        if alike:
            group = (alike | bit(vertex)) & free
            moves = _twin_removals(rows, vertex, alike, outline.may_end_isolated)
            return vertex, moves | (KEEP if free & bit(vertex) and count(group) <= room else 0), group

    if not free:
        return highest(first(size) & ~kept), COMPLEMENT | PIVOT | DELETE, EMPTY
    vertex = highest(free)
    # The kept vertices are sure to hold stabiliser elements, and so to expose a dead end, once they are over half of
    # the graph. From there on it pays to choose all of them before the next removal. A chain is cheaper to cut at once.
    if outline.has_twins and size <= 2 * outline.size and count(rows[vertex]) > 2:
        return vertex, KEEP | REJECT, bit(vertex)
    return vertex, COMPLEMENT | PIVOT | DELETE | KEEP, bit(vertex)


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
def plan_order(rows: BitRows, size: int, kept: VertexSet, position: Numbers) -> None:
    """Number the vertices so that deciding them from the top down sweeps the graph along a narrow front.

    The sub-problems at a point of the sweep differ only across the front, so a small cut-rank there means that few are
    distinct. Staying close to the kept vertices, which keep their numbers, brings local obstacles to light early.
    """
    swept, basis, kept_basis = EMPTY, scratch(), scratch()
    for place in range(size - 1, -1, -1):
        best, lowest_cost = place, 1 << 62
        front = neighbourhood(rows, swept) | swept
        rest = first(size) & ~kept & ~swept
        rank, kept_rank = cut_basis(rows, swept, basis), cut_basis(rows, swept | kept, kept_basis)
        while rest:
            vertex = lowest(rest)
            width = cut_rank_with(rows, swept, basis, rank, vertex)
            width += cut_rank_with(rows, swept | kept, kept_basis, kept_rank, vertex)
            strangers = count((rows[vertex] | bit(vertex)) & ~front & ~kept)
            cost = (width << 16) + (strangers << 8) - count(rows[vertex] & (swept | kept))
            if cost < lowest_cost:
                best, lowest_cost = vertex, cost
            rest &= rest - ONE
        position[best] = place
        swept |= bit(best)
