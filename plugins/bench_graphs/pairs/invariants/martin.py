"""Bouchet's global Martin polynomial, as counts of Pauli measurements by nullity.

Measure every qubit of a graph state in X, Y or Z. The nullity is the number of independent parities of the outcomes
that are certain. Its largest value is the size of the largest independent set of any LC-equivalent graph.
"""

from functools import cache
from math import comb

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_graphs.bit_rows import ONE, bit, complement_locally, lowest, pivot

TABULATED_VERTICES = 6


def nullity_counts(rows: NDArray[np.uint64], sizes: NDArray[np.int64]) -> NDArray[np.int64]:
    """`[g, j]` is how many of the 3^n measurements of graph g have nullity j. Rows are at least 6 wide."""
    padding = np.maximum(0, TABULATED_VERTICES - sizes)
    polynomials = np.zeros((len(rows), rows.shape[1] + 1), dtype=np.int64)
    _expand(rows, sizes + padding, _table(TABULATED_VERTICES), polynomials)
    # Each isolated vertex of the padding is a factor x, and the lowest coefficients are zero.
    powers = (np.arange(polynomials.shape[1]) + padding[:, None]) % polynomials.shape[1]
    return np.take_along_axis(polynomials, powers, axis=1) @ _shift_by_two(polynomials.shape[1])


@cache
def _shift_by_two(terms: int) -> NDArray[np.int64]:
    """Turns coefficients in x into coefficients in x - 2."""
    return np.array([[comb(i, j) * 2 ** max(0, i - j) for j in range(terms)] for i in range(terms)])


@cache
def _table(size: int) -> NDArray[np.uint8]:
    """The polynomial of every graph on `size` vertices, by the bits of its lower triangle."""
    if size == 0:
        return np.ones((1, 1), dtype=np.uint8)
    tails, heads = np.tril_indices(size, -1)
    codes = np.arange(2 ** len(tails), dtype=np.uint64)
    rows = np.zeros((len(codes), size), dtype=np.uint64)
    for place, (tail, head) in enumerate(zip(tails.tolist(), heads.tolist(), strict=True)):
        joined = codes >> place & 1
        rows[:, tail] |= joined << head
        rows[:, head] |= joined << tail
    polynomials = np.zeros((len(codes), size + 1), dtype=np.int64)
    _expand(rows, np.full(len(codes), size), _table(size - 1), polynomials)
    return polynomials.astype(np.uint8)


@compiled
def _expand(graphs: NDArray[np.uint64], sizes: NDArray, table: NDArray[np.uint8], polynomials: NDArray) -> None:
    """M(G) = M(G - v) + M(G * v - v) + M(G ∧ vw - v), or x M(G - v) if v is isolated, down to the table's size."""
    base, deepest = table.shape[1] - 1, 2 * graphs.shape[1] + 1
    stack = np.empty((deepest, graphs.shape[1]), dtype=np.uint64)
    left = np.empty(deepest, dtype=np.int64)
    isolated = np.empty(deepest, dtype=np.int64)
    for graph in range(len(graphs)):
        for vertex in range(sizes[graph]):
            stack[0, vertex] = graphs[graph, vertex]
        top, left[0], isolated[0] = 0, sizes[graph], 0
        while top >= 0:
            last = left[top] - 1
            if last < base:
                code = np.uint64(0)
                for vertex in range(last, 0, -1):
                    code = code << np.uint64(vertex) | stack[top, vertex] & (bit(vertex) - ONE)
                for power in range(base + 1):
                    polynomials[graph, isolated[top] + power] += table[code, power]
                top -= 1
                continue
            left[top] = last
            kept = (bit(last) << ONE) - ONE
            if not stack[top, last] & kept:
                isolated[top] += 1
                continue
            for branch in range(top + 1, top + 3):
                left[branch], isolated[branch] = last, isolated[top]
                for vertex in range(last + 1):
                    stack[branch, vertex] = stack[top, vertex] & kept
            complement_locally(stack[top + 1], last)
            pivot(stack[top + 2], last, lowest(stack[top, last]))
            top += 2
