"""LC equivalence up to isomorphism: invariants narrow down the vertex maps, and the labelled test confirms one."""

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_graphs.hashing import combine
from bench_graphs.minors.bit_rows import (
    EMPTY,
    ONE,
    BitRows,
    VertexSet,
    bit,
    count,
    cut_rank,
    first,
    isolated,
    lowest,
    relabel,
    scratch,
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
    rows: BitRows, child: BitRows, size: int, image: NDArray[np.int64], work: NDArray[np.uint64], allowance: Allowance
) -> tuple[bool, VertexSet, VertexSet]:
    """As `find_local_clifford`, with `child`'s vertex v played by `image[v]`. Also false if the allowance runs out."""
    ours, theirs, candidates = work[0], work[1], work[2]
    if size >= _TRY_IDENTITY_FROM:
        for vertex in range(size):
            image[vertex] = vertex
        found = find_local_clifford(rows, child, size)
        if found[0]:
            return found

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

    for vertex in range(size):
        candidates[0, vertex] = EMPTY
        for other in range(size):
            if theirs[_COLOURS, vertex] == ours[_COLOURS, other]:
                candidates[0, vertex] |= bit(other)

    chosen, untried = scratch(), scratch()
    placed = used = EMPTY
    depth = 0
    descending = True
    while spend(allowance, 1 + size // 4):
        if descending and depth == size:
            relabel(child, size, image, candidates[_TARGET])
            found = find_local_clifford(rows, candidates[_TARGET], size)
            if found[0]:
                return found
        elif descending:
            vertex = _most_constrained(candidates[depth], first(size) & ~placed)
            chosen[depth], untried[depth] = bit(vertex), candidates[depth, vertex]
        if depth == size or not untried[depth]:
            depth -= 1
            if depth < 0:
                break
            placed ^= chosen[depth]
            used ^= bit(image[lowest(chosen[depth])])
            descending = False
            continue

        vertex, player = lowest(chosen[depth]), lowest(untried[depth])
        image[vertex] = player
        # Where one of several exchangeable vertices fails, so do the rest.
        untried[depth] &= ~(bit(player) | (twins(rows, player) if rows[player] else isolated(rows, size)))
        forced = candidates[depth, vertex] == bit(player)
        descending = forced or _ranks_agree(rows, child, image, placed | bit(vertex), used | bit(player))
        if descending:
            placed |= bit(vertex)
            used |= bit(player)
            depth += 1
            unplaced = first(size) & ~placed
            while unplaced:
                other = lowest(unplaced)
                remaining = rest = candidates[depth - 1, other] & ~used
                while rest:
                    if ours[player, lowest(rest)] != theirs[vertex, other]:
                        remaining ^= bit(lowest(rest))
                    rest &= rest - ONE
                candidates[depth, other] = remaining
                unplaced &= unplaced - ONE
    return False, EMPTY, EMPTY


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
def _ranks_agree(rows: BitRows, child: BitRows, image: NDArray[np.int64], placed: VertexSet, used: VertexSet) -> bool:
    """Compare the cut-ranks of the placed vertices, and of all but one of them, with those of their images."""
    rest = placed
    while rest and count(placed) > _FIRST_WEIGHT:
        vertex = lowest(rest)
        if cut_rank(child, placed ^ bit(vertex)) != cut_rank(rows, used ^ bit(image[vertex])):
            return False
        rest &= rest - ONE
    return cut_rank(child, placed) == cut_rank(rows, used)
