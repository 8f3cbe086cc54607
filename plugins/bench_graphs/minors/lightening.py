"""Making the stabiliser elements behind a target state act on fewer qubits.

An element is X on a set of vertices and Z on its odd neighbourhood. The target's generators come from one element each.
Outside the targets they agree on each qubit's Pauli, and those qubits are the ones to measure. Other elements serve as
well if each two of them anticommute on the same qubits as before. With all but one element fixed, that is linear.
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
from bench_graphs.hashing import GOLDEN, mix

Sets = NDArray[np.uint64]
"""The X part of each element."""

_UPHILL_ODDS = 12
"""A move that costs n more measurements is taken once in this to the power of n."""


@compiled
def lighten(rows: BitRows, elements: Sets, isolated: VertexSet, moves: int) -> int:
    """Replace the elements by the lightest that a random walk meets, and return their measurements.

    The targets are the first vertices, one for each element. `isolated` are those without an edge in the target state.
    """
    targets, dice = first(len(elements)), EMPTY
    xs, zs = scratch(), scratch()
    support = EMPTY
    for each in range(len(elements)):
        xs[each], zs[each] = elements[each], odd_neighbourhood(rows, elements[each])
        support |= xs[each] | zs[each]
    cost = fewest = count(support & ~targets)
    for _ in range(moves if cost else 0):
        dice = mix(dice + GOLDEN)
        moving, other = _below(dice, len(elements)), _below(dice >> np.uint64(16), len(elements))
        if other != moving and dice >> np.uint64(63):
            xs[other] ^= xs[moving]
            zs[other] ^= zs[moving]
        x, z, support = _moved(rows, xs, zs, len(elements), moving, isolated, mix(dice))
        rise = count(support & ~targets) - cost
        if rise <= 0 or (rise <= 3 and _below(dice >> np.uint64(32), _UPHILL_ODDS**rise) == 0):
            xs[moving], zs[moving], cost = x, z, cost + rise
        if cost < fewest:
            fewest = cost
            for each in range(len(elements)):
                elements[each] = xs[each]
    return fewest


@compiled
def _below(dice: VertexSet, limit: int) -> np.int64:
    return np.int64(dice & np.uint64(0xFFFF)) * limit >> 16


@compiled
def _moved(
    rows: BitRows, xs: Sets, zs: Sets, targets: int, moving: int, isolated: VertexSet, dice: VertexSet
) -> tuple[VertexSet, VertexSet, VertexSet]:
    """Another element in place of the `moving` one, and the support of them all."""
    # The Paulis of the other elements, with which a change must commute on every qubit.
    with_x = with_y = with_z = isolated
    for each in range(targets):
        if each != moving:
            with_x |= xs[each] & ~zs[each]
            with_y |= xs[each] & zs[each]
            with_z |= zs[each] & ~xs[each]
    # The changes that are still allowed are spanned by `size` elements.
    free_x, free_z, size = scratch(), scratch(), len(rows)
    for vertex in range(size):
        free_x[vertex], free_z[vertex] = bit(vertex), rows[vertex]
    for vertex in range(len(rows)):
        one = bit(vertex)
        if with_z & one:
            size = _restrict(free_x, free_z, size, one, EMPTY)
        if with_x & one:
            size = _restrict(free_x, free_z, size, EMPTY, one)
        if with_y & one:
            size = _restrict(free_x, free_z, size, one, one)

    # Clear qubits while that is possible: one that it acts on, then those that it spared, then the rest.
    x, z, taken = xs[moving], zs[moving], with_x | with_y | with_z
    waiting = first(len(rows)) & ~first(targets) & ~taken
    spared, is_first = ~(x | z), True
    while waiting and size:
        choices = waiting & ~spared if is_first else waiting & spared
        choices, dice, is_first = choices if choices else waiting, mix(dice + GOLDEN), False
        for _ in range(_below(dice, count(choices))):
            choices &= choices - ONE
        one = bit(lowest(choices))
        waiting ^= one
        x, z = _cleared(free_x, free_z, size, x, z, one)
        if not (x | z) & one:
            size = _restrict(free_x, free_z, _restrict(free_x, free_z, size, one, EMPTY), EMPTY, one)
    return x, z, taken | x | z


@compiled
def _restrict(xs: Sets, zs: Sets, size: int, x_mask: VertexSet, z_mask: VertexSet) -> int:
    """Keep the span's elements whose masked X and Z parts are equal, and return its new size. The masks are one bit."""
    kept, pivot_x, pivot_z = 0, EMPTY, EMPTY
    for each in range(size):
        x, z = xs[each], zs[each]
        if (x & x_mask) != (z & z_mask):
            if not pivot_x:
                pivot_x, pivot_z = x, z
                continue
            x, z = x ^ pivot_x, z ^ pivot_z
        xs[kept], zs[kept] = x, z
        kept += 1
    return kept


@compiled
def _cleared(xs: Sets, zs: Sets, size: int, x: VertexSet, z: VertexSet, one: VertexSet) -> tuple[VertexSet, VertexSet]:
    """The element times one of the span that cancels it on a qubit; or as it is, if none does."""
    if not (x | z) & one:
        return x, z
    other_x = other_z = EMPTY
    for each in range(size):
        if not (xs[each] | zs[each]) & one:
            continue
        if not ((x ^ xs[each]) | (z ^ zs[each])) & one:
            return x ^ xs[each], z ^ zs[each]
        if not ((x ^ xs[each] ^ other_x) | (z ^ zs[each] ^ other_z)) & one:
            return x ^ xs[each] ^ other_x, z ^ zs[each] ^ other_z
        other_x, other_z = xs[each], zs[each]
    return x, z
