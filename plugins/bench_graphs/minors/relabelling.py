"""LC equivalence up to isomorphism, which is the equivalence of additive codes (Danielsen and Parker 2006).

The supports of the lightest stabiliser elements form a hypergraph that local complementation keeps. Colour refinement
and backtracking go through its isomorphisms, and only the labelled test accepts one.
"""

import numpy as np
from numpy.typing import NDArray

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
    cut_rank,
    first,
    lowest,
    relabel,
    scratch,
    scratch_integers,
    twins,
)
from bench_graphs.hashing import mix
from bench_graphs.minors.equivalence import find_local_clifford
from bench_graphs.minors.interruption import Allowance, spend
from bench_graphs.minors.settings import MOST_VERTICES
from bench_graphs.minors.supports import affordable_weight, next_element

Words = NDArray[np.uint64]
Work = tuple[Words, Words, BitRows]
"""For both graphs, the supports and the vertex colours at each depth; and room for the relabelled child."""

_OURS, _CHILD = 0, 1
_MOST_SUPPORTS = 2**12
_MOST_SUBSETS = 2**23
_SUBSETS_PER_STEP = 32
_TRY_IDENTITY_FROM = 16


def new_work() -> Work:
    colours = np.empty((MOST_VERTICES + 1, 2, MOST_VERTICES), np.uint64)
    return np.empty((2, _MOST_SUPPORTS), np.uint64), colours, np.empty(MOST_VERTICES, np.uint64)


@compiled
def find_relabelling(
    rows: BitRows, child: BitRows, size: int, image: Numbers, work: Work, allowance: Allowance
) -> tuple[bool, VertexSet, VertexSet]:
    """As `find_local_clifford`, with `child`'s vertex v played by `image[v]`. Also false if the allowance runs out."""
    supports, colours, target = work
    if size >= _TRY_IDENTITY_FROM:
        for vertex in range(size):
            image[vertex] = vertex
        found, x_part, z_part = find_local_clifford(rows, child, first(size))
        if found:
            return True, x_part, z_part

    our_basis, child_basis = scratch(), scratch()
    listed = rank = np.int64(0)
    for weight in range(1, size // 2 + 2):
        ours = _list_supports(rows, size, weight, supports[_OURS], listed, our_basis, rank, allowance)
        theirs = _list_supports(child, size, weight, supports[_CHILD], listed, child_basis, rank, allowance)
        if ours != theirs or not spend(allowance, 1):
            return False, EMPTY, EMPTY
        if ours[0] > _MOST_SUPPORTS:
            break
        listed, rank = ours
        if rank >= size - 1 or (2 * rank >= size and weight >= affordable_weight(size, _MOST_SUBSETS)):
            break
    for vertex in range(size):
        colours[0, _OURS, vertex] = colours[0, _CHILD, vertex] = EMPTY
    if not _refine(colours[0], size, supports, listed, allowance):
        return False, EMPTY, EMPTY

    # Components are matched one by one. Equivalent ones are exchangeable, so the first match for each is final.
    chosen, candidates, untried = scratch_integers(), scratch(), scratch()
    x_part = z_part = placed = used = vertices = EMPTY
    unmatched = first(size)
    depth = 0
    descending = True
    while unmatched and spend(allowance, 1):
        if not vertices:
            vertices = component(child, lowest(unmatched))
        if placed == vertices:
            relabel(child, vertices, image, target)
            found, x, z = find_local_clifford(rows, target, used)
            if found:
                x_part, z_part, unmatched = x_part | x, z_part | z, unmatched ^ vertices
                depth, placed, used, vertices = 0, EMPTY, EMPTY, EMPTY
                continue
        elif descending:
            players = component(rows, lowest(used)) ^ used if used else first(size) & ~(x_part | z_part)
            chosen[depth], candidates[depth] = _most_constrained(colours[depth], vertices ^ placed, players)
            untried[depth] = candidates[depth]
        if placed == vertices or not untried[depth]:
            if depth == 0:
                break
            depth -= 1
            placed ^= bit(chosen[depth])
            used ^= bit(image[chosen[depth]])
            descending = False
            continue

        vertex, player = chosen[depth], lowest(untried[depth])
        image[vertex] = player
        alike = bit(player) | twins(rows, player)
        untried[depth] &= ~alike  # Where one twin fails, so do the rest.
        for side in range(2):
            for other in range(size):
                colours[depth + 1, side, other] = colours[depth, side, other]
        descending = cut_rank(child, placed | bit(vertex)) == cut_rank(rows, used | bit(player))
        if descending and candidates[depth] & ~alike:
            colours[depth + 1, _OURS, player] = colours[depth + 1, _CHILD, vertex] = mix(np.uint64(depth))
            descending = _refine(colours[depth + 1], size, supports, listed, allowance)
        if descending:
            placed |= bit(vertex)
            used |= bit(player)
            depth += 1
    return not unmatched, x_part, z_part


@compiled
def _list_supports(
    rows: BitRows, size: int, weight: int, supports: Words, listed: int, basis: Words, rank: int, allowance: Allowance
) -> tuple[int, int]:
    """Add the elements of this weight that are no product of lighter ones, and extend the basis of their X parts.

    Returns the new number of supports, which may be more than there was room for, and the new rank.
    """
    lighter = rank
    subsets = 0
    x, z = next_element(rows, size, weight, EMPTY, EMPTY)
    while x:
        if count(x | z) == weight:
            new = x
            for index in range(lighter):
                new = min(new, new ^ basis[index])
            if new and listed < _MOST_SUPPORTS:
                supports[listed] = x | z
            listed += new != EMPTY
            for index in range(lighter, rank):
                new = min(new, new ^ basis[index])
            if new:
                basis[rank] = new
                rank += 1
        subsets += 1
        if subsets % _SUBSETS_PER_STEP == 0 and not spend(allowance, 1):
            break
        x, z = next_element(rows, size, weight, x, z)
    return listed, rank


@compiled
def _refine(colours: Words, size: int, supports: Words, listed: int, allowance: Allowance) -> bool:
    """Recolour both graphs' vertices by their supports until no class splits, and say if the two still look alike."""
    refined = scratch()
    classes = 0
    while spend(allowance, 1 + listed // 8):
        difference = EMPTY
        for side in range(2):
            for vertex in range(size):
                refined[vertex] = colours[side, vertex]
            for index in range(listed):
                total, rest = EMPTY, supports[side, index]
                while rest:
                    total += colours[side, lowest(rest)] | ONE
                    rest &= rest - ONE
                total, rest = mix(total), supports[side, index]
                while rest:
                    refined[lowest(rest)] += total
                    rest &= rest - ONE
            for vertex in range(size):
                colour = colours[side, vertex] = mix(refined[vertex])
                difference = difference + colour if side == _OURS else difference - colour
        if difference:
            return False
        before, classes = classes, 0
        for vertex in range(size):
            classes += _coloured(colours, colours[_OURS, vertex], first(vertex)) == EMPTY
        if classes <= before or classes == size:
            return True
    return False


@compiled
def _coloured(colours: Words, colour: np.uint64, players: VertexSet) -> VertexSet:
    found = EMPTY
    while players:
        found |= bit(lowest(players)) if colours[_OURS, lowest(players)] == colour else EMPTY
        players &= players - ONE
    return found


@compiled
def _most_constrained(colours: Words, unplaced: VertexSet, players: VertexSet) -> tuple[int, VertexSet]:
    """The child vertex with the fewest players of its colour, and those players."""
    best, fewest = lowest(unplaced), ~EMPTY
    while unplaced and count(fewest) > 1:
        candidates = _coloured(colours, colours[_CHILD, lowest(unplaced)], players)
        if count(candidates) <= count(fewest):
            best, fewest = lowest(unplaced), candidates
        unplaced &= unplaced - ONE
    return best, fewest
