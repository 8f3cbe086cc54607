"""LC equivalence up to isomorphism: invariants narrow down the vertex maps, and the labelled test confirms one."""

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_graphs.hashing import combine
from bench_graphs.minors.bit_rows import (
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
from bench_graphs.minors.equivalence import find_local_clifford
from bench_graphs.minors.interruption import Allowance, spend
from bench_graphs.minors.settings import MOST_VERTICES
from bench_graphs.minors.supports import affordable_weight, next_element

WORK_SHAPE = (3, MOST_VERTICES + 1, MOST_VERTICES)
_COLOURS = _TARGET = MOST_VERTICES
_FIRST_WEIGHT = 3
_MOST_SUBSETS = 2**23
_SUBSETS_PER_STEP = 32
_TRY_IDENTITY_FROM = 16


@compiled
def find_relabelling(
    rows: BitRows, child: BitRows, size: int, image: Numbers, work: NDArray[np.uint64], allowance: Allowance
) -> tuple[bool, VertexSet, VertexSet]:
    """As `find_local_clifford`, with `child`'s vertex v played by `image[v]`. Also false if the allowance runs out."""
    ours, theirs, candidates = work[0], work[1], work[2]
    if size >= _TRY_IDENTITY_FROM:
        for vertex in range(size):
            image[vertex] = vertex
        found, x_part, z_part = find_local_clifford(rows, child, first(size))
        if found:
            return True, x_part, z_part

    # Elements on up to half of the vertices fix every cut-rank, so heavier ones tell little more.
    heaviest = min(_FIRST_WEIGHT, size)
    while True:
        digest, rank = _describe(rows, size, heaviest, ours, allowance)
        if digest != _describe(child, size, heaviest, theirs, allowance)[0] or not spend(allowance, size):
            return False, EMPTY, EMPTY
        costly = heaviest >= affordable_weight(size, _MOST_SUBSETS)
        if rank >= size - 1 or 2 * heaviest > size or (costly and 2 * rank >= size):
            break
        heaviest += 1

    # Equivalent components are exchangeable, so the first match for each is final.
    x_part = z_part = taken = EMPTY
    unmatched = first(size)
    while unmatched:
        vertices = component(child, lowest(unmatched))
        unmatched ^= vertices
        for vertex in range(size):
            candidates[0, vertex] = EMPTY
            for other in range(size):
                if theirs[_COLOURS, vertex] == ours[_COLOURS, other]:
                    candidates[0, vertex] |= bit(other) & ~taken
        x, z = _match_component(rows, child, size, vertices, image, work, allowance)
        if not x | z:
            return False, EMPTY, EMPTY
        x_part, z_part, taken = x_part | x, z_part | z, taken | x | z
    return True, x_part, z_part


@compiled
def _match_component(
    rows: BitRows,
    child: BitRows,
    size: int,
    vertices: VertexSet,
    image: Numbers,
    work: NDArray[np.uint64],
    allowance: Allowance,
) -> tuple[VertexSet, VertexSet]:
    """Backtrack over the images of one of the child's components. Two empty sets mean that none will do."""
    ours, theirs, candidates = work[0], work[1], work[2]
    chosen, untried = scratch_integers(), scratch()
    placed = used = EMPTY
    depth = 0
    descending = True
    while spend(allowance, 1 + size // 4):
        if placed == vertices:
            relabel(child, vertices, image, candidates[_TARGET])
            found, x_part, z_part = find_local_clifford(rows, candidates[_TARGET], used)
            if found:
                return x_part, z_part
        elif descending:
            chosen[depth] = _most_constrained(candidates[depth], vertices & ~placed)
            untried[depth] = candidates[depth, chosen[depth]]
        if placed == vertices or not untried[depth]:
            depth -= 1
            if depth < 0:
                break
            placed ^= bit(chosen[depth])
            used ^= bit(image[chosen[depth]])
            descending = False
            continue

        vertex, player = chosen[depth], lowest(untried[depth])
        image[vertex] = player
        # Where one twin fails, so do the rest.
        untried[depth] &= ~(bit(player) | twins(rows, player))
        forced = candidates[depth, vertex] == bit(player)
        descending = forced or _ranks_agree(rows, child, image, placed | bit(vertex), used | bit(player))
        if descending:
            placed |= bit(vertex)
            used |= bit(player)
            depth += 1
            open_players = component(rows, player) & ~used
            unplaced = vertices & ~placed
            while unplaced:
                other = lowest(unplaced)
                remaining = rest = candidates[depth - 1, other] & open_players
                while rest:
                    if ours[player, lowest(rest)] != theirs[vertex, other]:
                        remaining ^= bit(lowest(rest))
                    rest &= rest - ONE
                candidates[depth, other] = remaining
                unplaced &= unplaced - ONE
    return EMPTY, EMPTY


@compiled
def _describe(
    rows: BitRows, size: int, heaviest: int, links: NDArray[np.uint64], allowance: Allowance
) -> tuple[np.uint64, int]:
    """Hash the weights of the light elements on each pair of vertices, and colour the vertices by those links.

    Returns a hash of it all, and the rank of the light elements.
    """
    for vertex in range(size):
        for other in range(size):
            links[vertex, other] = EMPTY
    basis, refined = scratch(), scratch()
    rank = subsets = 0
    x = z = EMPTY
    while True:
        x, z = next_element(rows, size, heaviest, x, z)
        subsets += 1
        if not x or (subsets % _SUBSETS_PER_STEP == 0 and not spend(allowance, 1)):
            break
        if count(x | z) > heaviest:
            continue
        weight = combine(EMPTY, np.uint64(count(x | z)))
        ones = x | z
        while ones:
            twos = x | z
            while twos:
                links[lowest(ones), lowest(twos)] += weight
                twos &= twos - ONE
            ones &= ones - ONE
        new = x
        for index in range(rank):
            new = min(new, new ^ basis[index])
        if new:
            basis[rank] = new
            rank += 1

    for vertex in range(size):
        links[_COLOURS, vertex] = links[vertex, vertex]
    digest = EMPTY
    for _ in range(1 + size // 7):
        for vertex in range(size):
            refined[vertex] = links[_COLOURS, vertex]
            for other in range(size):
                refined[vertex] += combine(links[vertex, other], links[_COLOURS, other])
        for vertex in range(size):
            links[_COLOURS, vertex] = refined[vertex]
            digest += combine(EMPTY, refined[vertex])
    return digest, rank


@compiled
def _most_constrained(candidates: BitRows, unplaced: VertexSet) -> int:
    best = lowest(unplaced)
    while unplaced:
        if count(candidates[lowest(unplaced)]) < count(candidates[best]):
            best = lowest(unplaced)
        unplaced &= unplaced - ONE
    return best


@compiled
def _ranks_agree(rows: BitRows, child: BitRows, image: Numbers, placed: VertexSet, used: VertexSet) -> bool:
    """Compare the cut-ranks of the placed vertices, and of all but one of them, with those of their images."""
    rest = placed
    while rest and count(placed) > _FIRST_WEIGHT:
        vertex = lowest(rest)
        if cut_rank(child, placed ^ bit(vertex)) != cut_rank(rows, used ^ bit(image[vertex])):
            return False
        rest &= rest - ONE
    return cut_rank(child, placed) == cut_rank(rows, used)
