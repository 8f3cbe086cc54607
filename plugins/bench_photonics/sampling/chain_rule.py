"""Photon counts of a pure state exp(½ a†Ba† + γ·a†)|0⟩, one mode after another.

The method is that of Quesada et al. (2022) and Bulmer et al. (arXiv:2108.01622). Given the counts of the earlier modes
and heterodyne outcomes of the later ones, a mode is in the state P(a†)|G⟩. Here |G⟩ is a Gaussian state of that mode,
and P is the loop hafnian of the earlier counts, as a polynomial in what this mode adds to their loops.

P comes by Horner's rule from one table: the hafnians of all sub-patterns of those counts, each over the square root of
its factorials. It grows only when a photon is found. A shot that outgrows it goes on by elimination. The norm of
P(a†)|G⟩ has a closed form, so no count is cut off.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_photonics.sampling.elimination import loop_hafnian, times
from bench_photonics.sampling.streams import uniform

MOST_PHOTONS = 1000
"""In one shot."""
FEWEST_TO_CANCEL = 16
"""From this count in one mode on, the rounding error is measured."""
MOST_ERROR = 1e-3
"""Of a mode's amplitudes, over their norm."""
ROOTS = np.sqrt(np.arange(MOST_PHOTONS + 2.0))


class Room(NamedTuple):
    """What a shot works in."""

    table: NDArray[np.complex128]
    sums: NDArray[np.complex128]
    """Shape (2, about the table's size): Horner's partial results."""
    vectors: NDArray[np.complex128]
    """The lit modes' loops and couplings to the mode in hand, and two vectors in Fock space."""
    lit: NDArray[np.int64]
    """The modes that hold photons, and their counts."""

    @classmethod
    def of(cls, entries: int) -> Room:
        sums = np.empty((2, entries + MOST_PHOTONS), np.complex128)
        return cls(
            np.empty(entries, np.complex128),
            sums,
            np.empty((4, MOST_PHOTONS + 2), np.complex128),
            np.empty((2, MOST_PHOTONS), np.int64),
        )


@compiled(error_model="numpy")
def fill_shots(
    matrix: NDArray, loops: NDArray, outcomes: NDArray, states: NDArray, room: Room, counts: NDArray
) -> bool:
    """Fill `counts`. False if a shot is too bright for double precision.

    `outcomes` are conjugate heterodyne outcomes, and `loops` are γ with each mode's share of the later ones'.
    """
    shots, modes = counts.shape
    own_loops, couplings, places, numbers = room.vectors[0], room.vectors[1], room.lit[0], room.lit[1]
    for shot in range(shots):
        state, lit, photons, largest, size, built = states[0], 0, 0, 0, 1, 0
        room.table[0] = 1
        for mode in range(modes):
            if built < lit and size * (numbers[built] + 1) <= len(room.table):
                size, built = _extend(room, matrix, built, size), built + 1
            for axis in range(lit):
                couplings[axis] = matrix[mode, places[axis]]
                own_loops[axis] -= times(couplings[axis], outcomes[shot, mode])
            squeezer, loop = matrix[mode, mode], loops[shot, mode]
            error = 0.0
            if built == lit:
                polynomial = _polynomial(room, lit, size)
            else:
                polynomial = loop_hafnian(matrix, places, numbers[:lit], own_loops, couplings, 1.0)
            if largest >= FEWEST_TO_CANCEL:
                again = loop_hafnian(matrix, places, numbers[:lit], own_loops, couplings, 1.1)
                for power in range(photons + 1):
                    again[power] -= polynomial[power]
                error = _norm(again, photons, squeezer, loop, room.vectors[3])
            norm = _norm(polynomial, photons, squeezer, loop, room.vectors[3]) if lit else 1.0
            state, luck = uniform(state)
            count = _draw(polynomial, photons, squeezer, loop, luck * norm, room.vectors[2])
            if count < 0 or photons + count >= MOST_PHOTONS or not error < norm * MOST_ERROR**2:
                return False
            counts[shot, mode] = count
            if count:
                places[lit], numbers[lit], own_loops[lit] = mode, count, loop
                lit, photons, largest = lit + 1, photons + count, max(largest, count)
        states[0] = state
    return True


@compiled(fastmath={"contract"})
def _extend(room: Room, matrix: NDArray, axis: int, size: int) -> int:
    """Give the table of `size` entries one more axis, by the Hermite recurrence. Returns its new size."""
    table, places, numbers = room.table, room.lit[0], room.lit[1]
    row = matrix[places[axis]]
    for count in range(numbers[axis]):
        old, new = table[count * size :], table[(count + 1) * size :]
        older, factor = table[max(count - 1, 0) * size :], times(ROOTS[count] / ROOTS[count + 1], row[places[axis]])
        for entry in range(size):
            new[entry] = times(factor, older[entry])
        stride = 1
        for other in range(axis):
            span = stride * (numbers[other] + 1)
            for own in range(1, numbers[other] + 1):
                factor = times(ROOTS[own] / ROOTS[count + 1], row[places[other]])
                for start in range(own * stride, size, span):
                    for entry in range(np.uint64(start), np.uint64(start + stride)):
                        new[entry] += times(factor, old[entry - np.uint64(stride)])
            stride = span
    return size * (numbers[axis] + 1)


@compiled(fastmath={"contract"})
def _polynomial(room: Room, lit: int, size: int) -> NDArray:
    """The coefficients of P.

    The axes are summed from the last down. What is left has a row for each degree, and is never larger than the table.
    """
    source, degrees, numbers = room.table, 1, room.lit[1]
    for axis in range(lit - 1, -1, -1):
        target, number, rest = room.sums[axis & 1], numbers[axis], size // (numbers[axis] + 1)
        loop, coupling = room.vectors[0, axis], room.vectors[1, axis]
        for count in range(number + 1):
            # The entries of `count` photons leave the rest to loops, each of which brings a factor (loop + coupling t).
            weight = ROOTS[count] / (number - count + 1)
            same, raised = times(weight, loop), times(weight, coupling)
            for degree in range(degrees + count - 1, -1, -1):
                here, below = target[degree * rest :], target[max(degree - 1, 0) * rest :]
                if count == 0:
                    for entry in range(rest):
                        here[entry] = 0
                elif degree == degrees + count - 1:
                    for entry in range(rest):
                        here[entry] = times(raised, below[entry])
                elif degree == 0:
                    for entry in range(rest):
                        here[entry] = times(same, here[entry])
                else:
                    for entry in range(rest):
                        here[entry] = times(same, here[entry]) + times(raised, below[entry])
                if degree < degrees:
                    added = source[degree * size + count * rest :]
                    for entry in range(rest):
                        here[entry] += added[entry]
        source, degrees, size = target, degrees + number, rest
    return source


@compiled(fastmath={"contract"}, error_model="numpy")
def _norm(polynomial: NDArray, degree: int, squeezer: complex, loop: complex, amplitudes: NDArray) -> float:
    """⟨G|P†P|G⟩ for the normalised |G⟩. In the mode c whose vacuum that is, a† = μ (c† + b̄ c) + ᾱ."""
    gain = 1 / (1 - _square(squeezer))
    centre, rising = times(gain, loop.conjugate() + times(squeezer.conjugate(), loop)), math.sqrt(gain)
    falling = times(rising, squeezer.conjugate())
    amplitudes[0] = polynomial[degree]
    for step in range(1, degree + 1):
        amplitudes[step] = amplitudes[step + 1] = 0
        previous = 0j
        for level in range(step + 1):
            raised, previous = times(rising * ROOTS[level], previous), amplitudes[level]
            lowered = times(ROOTS[level + 1], amplitudes[level + 1])
            amplitudes[level] = raised + times(centre, previous) + times(falling, lowered)
        amplitudes[0] += polynomial[degree - step]
    total = 0.0
    for level in range(degree + 1):
        total += _square(amplitudes[level])
    return total


@compiled(fastmath={"contract"}, error_model="numpy")
def _draw(polynomial: NDArray, degree: int, squeezer: complex, loop: complex, mass: float, gaussian: NDArray) -> int:
    """The count at which the squared amplitudes of P(a†)|G⟩ add up to `mass`; -1 if they never do."""
    narrowing = 1 - _square(squeezer)
    exponent = (_square(loop) + times(squeezer.conjugate(), times(loop, loop)).real) / narrowing
    # Most modes are dark, and exp(x) <= 1 / (1 - x) shows that without the exponential.
    if exponent < 1 and mass * mass < narrowing * (_square(polynomial[0]) * (1 - exponent)) ** 2:
        return 0
    mass *= math.exp(exponent) / math.sqrt(narrowing)
    gaussian[0] = 1
    for count in range(MOST_PHOTONS):
        amplitude, factor = 0j, 1.0
        for power in range(min(count, degree) + 1):
            amplitude += times(factor, times(polynomial[power], gaussian[count - power]))
            factor *= ROOTS[count - power]
        mass -= _square(amplitude)
        if mass < 0:
            return count
        raised = times(loop, gaussian[count]) + times(squeezer, times(ROOTS[count], gaussian[max(count - 1, 0)]))
        gaussian[count + 1] = times(1 / ROOTS[count + 1], raised)
    return -1


@compiled(inline="always")
def _square(number: complex) -> float:
    return number.real * number.real + number.imag * number.imag
