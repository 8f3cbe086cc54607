"""A successful branch of the search, written out in the parent's own vertex numbers.

A witness is a row of bytes: the vertex that plays each of the child's, then the steps, then `END`. A step is a vertex,
plus `DELETION` unless it is a local complementation.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_graphs.bit_rows import BitRows, Numbers, VertexSet, bit, complement_locally, lowest, scratch
from bench_graphs.minors.branching import COMPLEMENT, KEEP, PIVOT, REJECT

DELETION = 64
END = 255


class Trail(NamedTuple):
    """At each depth, the move, its vertex and the other end of a pivot, numbered as in the graph at that depth."""

    moves: Numbers
    vertices: Numbers
    partners: Numbers


def witness_length(parent_size: int) -> int:
    """A removed vertex takes at most four steps, and a kept one two, beside its place in the mapping."""
    return 4 * parent_size + 1


@compiled
def write_witness(
    witness: NDArray[np.uint8],
    position: Numbers,
    size: int,
    trail: Trail,
    depth: int,
    remainder: BitRows,
    x_part: VertexSet,
    z_part: VertexSet,
    image: Numbers,
    child_size: int,
) -> None:
    """Write the removals, then the complementations that carry out `find_local_clifford`'s answer on `remainder`."""
    names = scratch()
    for vertex in range(size):
        names[position[vertex]] = vertex
    length = child_size
    for level in range(depth):
        move, vertex = trail.moves[level], trail.vertices[level]
        if move in (KEEP, REJECT):
            continue
        for step in range(3 if move == PIVOT else 1 if move == COMPLEMENT else 0):
            witness[length] = names[trail.partners[level] if step == 1 else vertex]
            length += 1
        witness[length] = names[vertex] | np.uint64(DELETION)
        length += 1
        size -= 1
        for later in range(vertex, size):
            names[later] = names[later + 1]
    for vertex in range(child_size):
        witness[vertex] = names[image[vertex]]

    # Complementing swaps Y and Z at the vertex, and X and Y at its neighbours. The aim is Z everywhere. Where no Y is
    # left, each X has an X beside it, and a pivot on that edge clears both.
    while x_part:
        vertex = lowest(x_part & z_part if x_part & z_part else x_part)
        partner = lowest(remainder[vertex] & x_part)
        for step in range(1 if z_part & bit(vertex) else 3):
            centre = partner if step == 1 else vertex
            x_part ^= z_part & bit(centre)
            z_part ^= x_part & remainder[centre]
            complement_locally(remainder, centre)
            witness[length] = names[centre]
            length += 1
    witness[length] = END
