"""Photon counts of a pure state exp(½ a†Ba† + γ·a†)|0⟩, one mode after another.

The method is that of Quesada et al. (2022) and Bulmer et al. (arXiv:2108.01622). Given the counts of the earlier modes
and heterodyne outcomes of the later ones, a mode is in the state P(a†)|G⟩. Here |G⟩ is a Gaussian state of that mode,
and P is the loop hafnian of the earlier counts, as a polynomial in what this mode adds to their loops.

P comes by Horner's rule from one table: the hafnians of all sub-patterns of those counts, each over the square root of
its factorials. It grows only when a photon is found. The norm of P(a†)|G⟩ has a closed form, so no count is cut off.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_photonics.sampling.streams import uniform

MOST_PHOTONS = 1000
"""In one shot."""
DONE, NEEDS_ROOM, TOO_BRIGHT = 0, 1, 2
FEWEST_TO_CANCEL = 12
"""From this count in one mode on, the loss of digits is checked."""
MOST_CANCELLATION = 1e13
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
    matrix: NDArray, loops: NDArray, outcomes: NDArray, states: NDArray, room: Room, first: int, counts: NDArray
) -> tuple[int, int, int]:
    """Fill `counts` from the shot `first` on. Returns why it stopped, and at which shot and mode.

    `outcomes` are conjugate heterodyne outcomes, and `loops` are γ with each mode's share of the later ones'.
    """
    shots, modes = counts.shape
    own_loops, couplings, places, numbers = room.vectors[0], room.vectors[1], room.lit[0], room.lit[1]
    for shot in range(first, shots):
        state, lit, photons, largest, size, built = states[0], 0, 0, 0, 1, 0
        room.table[0] = 1
        for mode in range(modes):
            if built < lit:
                if size * (numbers[built] + 1) > len(room.table):
                    return NEEDS_ROOM, shot, mode
                size, built = _extend(room, matrix, built, size), lit
            for axis in range(lit):
                couplings[axis] = matrix[mode, places[axis]]
                own_loops[axis] -= couplings[axis] * outcomes[shot, mode]
            squeezer, loop = matrix[mode, mode], loops[shot, mode]
            bound = 0.0
            if largest >= FEWEST_TO_CANCEL:
                bound = _norm(_polynomial(room, lit, size, True), photons, squeezer, loop, room.vectors, True)
            polynomial = _polynomial(room, lit, size, False)
            norm = _norm(polynomial, photons, squeezer, loop, room.vectors, False) if lit else 1.0
            state, luck = uniform(state)
            count = _draw(polynomial, photons, squeezer, loop, luck * norm, room.vectors[2])
            if count < 0 or photons + count >= MOST_PHOTONS or not bound < norm * MOST_CANCELLATION**2:
                return TOO_BRIGHT, shot, mode
            counts[shot, mode] = count
            if count:
                places[lit], numbers[lit], own_loops[lit] = mode, count, loop
                lit, photons, largest = lit + 1, photons + count, max(largest, count)
        states[0] = state
    return DONE, shots, 0


@compiled(fastmath={"contract"})
def _extend(room: Room, matrix: NDArray, axis: int, size: int) -> int:
    """Give the table of `size` entries one more axis, by the Hermite recurrence. Returns its new size."""
    table, places, numbers = room.table, room.lit[0], room.lit[1]
    row = matrix[places[axis]]
    for count in range(numbers[axis]):
        old, new = table[count * size :], table[(count + 1) * size :]
        older, factor = table[max(count - 1, 0) * size :], row[places[axis]] * (ROOTS[count] / ROOTS[count + 1])
        for entry in range(size):
            new[entry] = factor * older[entry]
        stride = 1
        for other in range(axis):
            span = stride * (numbers[other] + 1)
            for own in range(1, numbers[other] + 1):
                factor = row[places[other]] * (ROOTS[own] / ROOTS[count + 1])
                for start in range(own * stride, size, span):
                    for entry in range(np.uint64(start), np.uint64(start + stride)):
                        new[entry] += factor * old[entry - np.uint64(stride)]
            stride = span
    return size * (numbers[axis] + 1)


@compiled(fastmath={"contract"})
def _polynomial(room: Room, lit: int, size: int, absolute: bool) -> NDArray:
    """The coefficients of P. If `absolute`, every term counts by its modulus, which bounds the rounding error.

    The axes are summed from the last down. What is left has a row for each degree, and is never larger than the table.
    """
    source, degrees, numbers = room.table, 1, room.lit[1]
    for axis in range(lit - 1, -1, -1):
        target, number, rest = room.sums[axis & 1], numbers[axis], size // (numbers[axis] + 1)
        loop, coupling = room.vectors[0, axis], room.vectors[1, axis]
        if absolute:
            loop, coupling = complex(abs(loop)), complex(abs(coupling))
        for count in range(number + 1):
            # The entries of `count` photons leave the rest to loops, each of which brings a factor (loop + coupling t).
            weight = ROOTS[count] / (number - count + 1)
            for degree in range(degrees + count - 1, -1, -1):
                here, below = target[degree * rest :], target[max(degree - 1, 0) * rest :]
                if count == 0:
                    for entry in range(rest):
                        here[entry] = 0
                elif degree == degrees + count - 1:
                    for entry in range(rest):
                        here[entry] = weight * coupling * below[entry]
                else:
                    same, raised = weight * loop, weight * coupling * (degree > 0)
                    for entry in range(rest):
                        here[entry] = same * here[entry] + raised * below[entry]
                if degree < degrees:
                    added = source[degree * size + count * rest :]
                    for entry in range(rest):
                        here[entry] += abs(added[entry]) if absolute else added[entry]
        source, degrees, size = target, degrees + number, rest
    return source


@compiled(fastmath={"contract"}, error_model="numpy")
def _norm(
    polynomial: NDArray, degree: int, squeezer: complex, loop: complex, vectors: NDArray, absolute: bool
) -> float:
    """⟨G|P†P|G⟩ for the normalised |G⟩. In the mode c whose vacuum that is, a† = μ (c† + b̄ c) + ᾱ."""
    gain = 1 / (1 - _square(squeezer))
    centre, rising = (loop.conjugate() + squeezer.conjugate() * loop) * gain, math.sqrt(gain)
    falling, amplitudes = rising * squeezer.conjugate(), vectors[3]
    if absolute:
        centre, falling = complex(abs(centre)), complex(abs(falling))
    amplitudes[0] = polynomial[degree]
    for step in range(1, degree + 1):
        amplitudes[step] = amplitudes[step + 1] = 0
        previous = 0j
        for level in range(step + 1):
            raised, previous = rising * ROOTS[level] * previous, amplitudes[level]
            amplitudes[level] = raised + centre * previous + falling * ROOTS[level + 1] * amplitudes[level + 1]
        amplitudes[0] += polynomial[degree - step]
    total = 0.0
    for level in range(degree + 1):
        total += _square(amplitudes[level])
    return total


@compiled(fastmath={"contract"}, error_model="numpy")
def _draw(polynomial: NDArray, degree: int, squeezer: complex, loop: complex, mass: float, gaussian: NDArray) -> int:
    """The count at which the squared amplitudes of P(a†)|G⟩ add up to `mass`; -1 if they never do."""
    narrowing = 1 - _square(squeezer)
    exponent = (_square(loop) + (squeezer.conjugate() * loop * loop).real) / narrowing
    # Most modes are dark, and exp(x) <= 1 / (1 - x) shows that without the exponential.
    if exponent < 1 and mass * mass < narrowing * (_square(polynomial[0]) * (1 - exponent)) ** 2:
        return 0
    mass *= math.exp(exponent) / math.sqrt(narrowing)
    gaussian[0] = 1
    for count in range(MOST_PHOTONS):
        amplitude, factor = 0j, 1.0
        for power in range(min(count, degree) + 1):
            amplitude += polynomial[power] * factor * gaussian[count - power]
            factor *= ROOTS[count - power]
        mass -= _square(amplitude)
        if mass < 0:
            return count
        raised = loop * gaussian[count] + squeezer * ROOTS[count] * gaussian[max(count - 1, 0)]
        gaussian[count + 1] = raised / ROOTS[count + 1]
    return -1


@compiled(inline="always")
def _square(number: complex) -> float:
    return number.real * number.real + number.imag * number.imag
