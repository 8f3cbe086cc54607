"""Labelled LC equivalence in polynomial time (Bouchet 1991; Van den Nest, Dehaene and De Moor 2004).

Up to signs, a local Clifford sends the Pauli (x, z) of each qubit to (a x + b z, c x + d z) with a d + b c = 1. That it
maps one graph's stabiliser onto another's is linear in a, b, c and d, which are held as sets of vertices.
"""

from bench_core import compiled
from bench_graphs.bit_rows import (
    EMPTY,
    ONE,
    BitRows,
    VertexSet,
    bit,
    component,
    count,
    lowest,
    odd_neighbourhood,
    scratch,
)

_SMALL_DIMENSION = 4


@compiled
def find_local_clifford(rows: BitRows, target: BitRows, within: VertexSet) -> tuple[bool, VertexSet, VertexSet]:
    """Whether a local Clifford turns `rows` into `target`, on the components `within`.

    If so, the two sets are the X and Z parts of the Paulis that it sends to Z.
    """
    x_part = z_part = EMPTY
    rest = within
    while rest:
        # The lemma that limits the candidates holds for connected graphs only.
        vertices = component(rows, lowest(rest))
        if vertices != component(target, lowest(rest)):
            return False, EMPTY, EMPTY
        x, z = _solve_component(rows, target, vertices)
        if not x | z:
            return False, EMPTY, EMPTY
        x_part |= x
        z_part |= z
        rest ^= vertices
    return True, x_part, z_part


@compiled
def _solve_component(rows: BitRows, target: BitRows, vertices: VertexSet) -> tuple[VertexSet, VertexSet]:
    """The sets b and a of a solution, or two empty sets."""
    if count(vertices) == 1:
        return EMPTY, vertices
    a, b, c, d, residual = scratch(), scratch(), scratch(), scratch(), scratch()
    dimension = 0
    rest = vertices
    while rest:
        for part in range(3):
            unit = bit(lowest(rest))
            a[dimension] = unit if part == 0 else EMPTY
            b[dimension] = unit if part == 1 else EMPTY
            d[dimension] = unit if part == 2 else EMPTY
            c[dimension] = EMPTY
            dimension += 1
        rest &= rest - ONE

    # Each generator's image must lie in the target's stabiliser. At its own vertex that defines c.
    rest = vertices
    while rest and dimension:
        vertex = lowest(rest)
        for index in range(dimension):
            image_x = (a[index] & bit(vertex)) ^ (b[index] & rows[vertex])
            mismatch = odd_neighbourhood(target, image_x) ^ (d[index] & rows[vertex])
            c[index] |= mismatch & bit(vertex)
            residual[index] = mismatch & ~bit(vertex)
        solutions = 0
        for index in range(dimension):
            if not residual[index]:
                a[solutions], b[solutions], c[solutions], d[solutions] = a[index], b[index], c[index], d[index]
                solutions += 1
                continue
            equation = bit(lowest(residual[index]))
            for later in range(index + 1, dimension):
                if residual[later] & equation:
                    residual[later] ^= residual[index]
                    a[later] ^= a[index]
                    b[later] ^= b[index]
                    c[later] ^= c[index]
                    d[later] ^= d[index]
        dimension = solutions
        rest &= rest - ONE

    # Bouchet's lemma: above four dimensions, if any solution is invertible, so is a sum of at most two basis vectors.
    # Up to four, the sums are appended as if they were basis vectors, so that the same loop tries them all.
    if dimension <= _SMALL_DIMENSION:
        for index in range(1, dimension, 2):
            a[dimension], b[dimension] = a[index] ^ a[index - 1], b[index] ^ b[index - 1]
            c[dimension], d[dimension] = c[index] ^ c[index - 1], d[index] ^ d[index - 1]
            dimension += 1
    a[dimension] = b[dimension] = c[dimension] = d[dimension] = EMPTY
    for one in range(dimension):
        for two in range(one + 1, dimension + 1):
            if ((a[one] ^ a[two]) & (d[one] ^ d[two])) ^ ((b[one] ^ b[two]) & (c[one] ^ c[two])) == vertices:
                return b[one] ^ b[two], a[one] ^ a[two]
    return EMPTY, EMPTY
