"""The loop hafnian of a bright pattern n, as a polynomial in t, where the loops are γ + c t.

It is the coefficient of xⁿ in exp(½ xBx + (γ + c t)·x). Taking that coefficient in one variable leaves a polynomial in
the others, times their own exponential. Its degree is at most the photons taken so far, and no power past a mode's
count matters. So it has far fewer terms than the pattern has sub-patterns: about a 400th at 50 photons in 9 modes.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled

MOST_TERMS = 2**24
"""Of one polynomial. Four are held at once, in about 2 GiB."""


class Polynomial(NamedTuple):
    """Of bounded total degree. Each monomial in x has a run of coefficients, for the powers of t that fit beside it."""

    codes: NDArray[np.int64]
    """The monomials, ascending, each as the sum of its powers times their variables' strides."""
    starts: NDArray[np.int64]
    values: NDArray[np.complex128]


@compiled(error_model="numpy")
def loop_hafnian(
    matrix: NDArray, places: NDArray, counts: NDArray, loops: NDArray, couplings: NDArray, growth: float
) -> NDArray[np.complex128]:
    """The coefficients in t, over the square root of the pattern's factorials; MemoryError if they need too much.

    The pattern has `counts` photons in the modes `places` of the matrix. Each photon multiplies the terms by
    `growth`, which is divided out at the end: it changes the rounding and nothing else.
    """
    order, numbers = _brightest_first(counts)
    strides = np.ones(len(numbers), np.int64)
    for mode in range(1, len(numbers)):
        strides[mode] = strides[mode - 1] * (numbers[mode - 1] + 2)  # With a spare digit, so that no shift carries.
    degree = 0
    taken = _zero(numbers[:0], strides, degree)
    taken.values[0] = 1
    for mode in range(len(numbers) - 1, -1, -1):
        # Clenshaw's sum of Hermite polynomials in this mode's loop and its couplings to the modes that are left.
        own, number, weight = order[mode], numbers[mode], 1.0
        row = matrix[places[own]]
        older = old = _zero(numbers[:0], strides, 0)
        for power in range(number + 1):
            new, left = _zero(numbers[:mode], strides, degree + power), number - power
            _add(new, taken, weight, -power * strides[mode], 0)
            if power > 0:
                scale = growth / math.sqrt(left + 1)
                _add(new, older, row[places[own]] * growth**2 * math.sqrt((left + 1) / (left + 2)), 0, 0)
                _add(new, old, loops[own] * scale, 0, 0)
                _add(new, old, couplings[own] * scale, 0, 1)
                for other in range(mode):
                    _add(new, old, row[places[order[other]]] * scale, strides[other], 0)
            older, old, weight = old, new, weight * growth * math.sqrt(left)
        taken, degree = old, degree + number
    for power in range(degree + 1):
        taken.values[power] *= growth**-degree
    return taken.values


@compiled
def _brightest_first(counts: NDArray) -> tuple[NDArray, NDArray]:
    """An order of the modes, and their counts in it. Taking the dimmest first keeps the degree low for longest."""
    order, numbers = np.empty(len(counts), np.int64), np.empty(len(counts), np.int64)
    for mode in range(len(counts)):
        rank = 0
        for other in range(len(counts)):
            rank += counts[other] > counts[mode] or (counts[other] == counts[mode] and other < mode)
        order[rank], numbers[rank] = mode, counts[mode]
    return order, numbers


@compiled
def _zero(numbers: NDArray, strides: NDArray, degree: int) -> Polynomial:
    """With room for every monomial of at most `degree` whose powers are at most `numbers`."""
    codes, runs, size = np.zeros(1, np.int64), np.zeros(1, np.int64), 1
    runs[0] = degree + 1
    for mode in range(len(numbers)):
        room = 0
        for at in range(size):
            room += min(numbers[mode] + 1, runs[at])
        more_codes, more_runs, filled = np.empty(room + 1, np.int64), np.empty(room + 1, np.int64), 0
        for power in range(min(numbers[mode], degree) + 1):
            for at in range(size):
                more_codes[filled], more_runs[filled] = codes[at] + power * strides[mode], runs[at] - power
                filled += runs[at] > power
        codes, runs, size = more_codes, more_runs, room
    starts = np.zeros(size + 1, np.int64)
    for at in range(size):
        starts[at + 1] = starts[at] + runs[at]
    if starts[size] > MOST_TERMS:
        raise MemoryError
    return Polynomial(codes[:size], starts, np.zeros(starts[size], np.complex128))


@compiled(fastmath={"contract"})
def _add(target: Polynomial, source: Polynomial, factor: complex, shift: int, power_of_t: int) -> None:
    """Add `source` times a monomial, whose code is `shift`. Terms for which `target` has no room are dropped."""
    to, at = 0, 0
    while to < len(target.codes) and at < len(source.codes):
        gap = target.codes[to] - source.codes[at] - shift
        if gap == 0:
            first, into = np.uint64(source.starts[at]), np.uint64(target.starts[to] + power_of_t)
            for entry in range(np.uint64(source.starts[at + 1]) - first):
                target.values[into + entry] += times(factor, source.values[first + entry])
        to, at = to + (gap <= 0), at + (gap >= 0)


@compiled(fastmath={"contract"})
def times(left: complex, right: complex) -> complex:
    """Their product. numba's own looks for infinities, in a call that costs several times the arithmetic."""
    return complex(left.real * right.real - left.imag * right.imag, left.real * right.imag + left.imag * right.real)
