"""The largest eigenvalue of a sparse non-negative symmetric matrix, and a positive vector that it barely stretches.

A matrix is `rows`, its n + 1 offsets into `arcs`, whose records have a `neighbour` and a `weight`.
"""

import math

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled

SETTLED = 1e-12


@compiled
def multiply(rows: NDArray, arcs: NDArray, vector: NDArray, product: NDArray) -> None:
    for vertex in range(len(rows) - 1):
        total = 0.0
        for arc in range(np.uint64(rows[vertex]), np.uint64(rows[vertex + 1])):
            total += arcs[arc].weight * vector[arcs[arc].neighbour]
        product[vertex] = total


@compiled
def largest_eigenvalue(rows: NDArray, arcs: NDArray) -> float:
    """By Lanczos steps from the constant vector, which no Perron vector is orthogonal to."""
    size = len(rows) - 1
    most_steps = 4 * size + 16
    diagonal, couplings = np.empty(most_steps), np.empty(most_steps)
    previous, current, product = np.empty(size), np.empty(size), np.empty(size)
    for vertex in range(size):
        previous[vertex], current[vertex] = 0.0, 1 / math.sqrt(size)
    estimate = coupling = bound = 0.0
    next_check = 9
    for step in range(most_steps):
        multiply(rows, arcs, current, product)
        overlap = norm = 0.0
        for vertex in range(size):
            product[vertex] -= coupling * previous[vertex]
            overlap += product[vertex] * current[vertex]
        for vertex in range(size):
            product[vertex] -= overlap * current[vertex]
            norm += product[vertex] * product[vertex]
        norm = math.sqrt(norm)
        bound = max(bound, overlap + coupling + norm)
        diagonal[step], couplings[step] = overlap, coupling
        exhausted = norm <= SETTLED * bound
        if exhausted or step == next_check:
            earlier, estimate = estimate, _largest_root(diagonal, couplings, step + 1, bound)
            if exhausted or estimate - earlier <= SETTLED * estimate:
                break
            next_check += 1 + step // 6
        coupling = norm
        for vertex in range(size):
            previous[vertex], current[vertex] = current[vertex], product[vertex] / norm
    return estimate


@compiled
def _largest_root(diagonal: NDArray, couplings: NDArray, size: int, above: float) -> float:
    """Of a tridiagonal matrix's characteristic polynomial. Laguerre's iteration falls to it from `above`."""
    while True:
        inverse = slope = bend = first = second = 0.0
        for row in range(size):
            # `slope` and `bend` are the first two derivatives of the pivot, divided by the pivot.
            term = couplings[row] * couplings[row] * inverse
            pivot = above - diagonal[row] - term
            if pivot <= 0:
                return above
            inverse = 1 / pivot
            slope, bend = (1 + term * slope) * inverse, term * (bend - 2 * slope * slope) * inverse
            first += slope
            second += slope * slope - bend
        fall = size / (first + math.sqrt(max(0.0, (size - 1) * (size * second - first * first))))
        above -= fall
        if fall <= 1e-14 * above:
            return above


@compiled
def fill_potential(rows: NDArray, arcs: NDArray, stretch: float, potential: NDArray, image: NDArray) -> None:
    """Find `potential` >= 1 with `image` = matrix @ potential <= stretch * potential.

    It is a partial sum of the Neumann series, which exists for any `stretch` above the largest eigenvalue.
    """
    size = len(rows) - 1
    for vertex in range(size):
        image[vertex] = 0.0
    excess = 1.0
    while excess > 0:
        for vertex in range(size):
            potential[vertex] = 1 + image[vertex] / stretch
        multiply(rows, arcs, potential, image)
        excess = 0.0
        for vertex in range(size):
            excess = max(excess, image[vertex] - stretch * potential[vertex])
