"""A unitary as two-mode rotations and phases, in the rectangular mesh of Clements et al. (2016)."""

import cmath
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Interferometer:
    """Rotations in the order that light meets them, then a phase shift on every mode.

    A rotation takes the amplitudes of `mode` and `mode + 1` through [[cos θ, -e^(-iφ) sin θ], [e^(iφ) sin θ, cos θ]].
    """

    modes: NDArray[np.int64]
    angles: Floats
    """θ."""
    twists: Floats
    """φ."""
    phases: Floats

    @classmethod
    def of(cls, unitary: NDArray[np.inexact]) -> Interferometer:
        matrix = np.array(unitary, dtype=np.complex128, order="C")
        count = len(matrix) * (len(matrix) - 1) // 2
        modes, angles, twists = np.empty(count, dtype=np.int64), np.empty(count), np.empty(count)
        before = _diagonalise(matrix, modes, angles, twists)
        phases: Floats = np.arctan2(matrix.diagonal().imag, matrix.diagonal().real)
        # Move the phases from between the two groups of rotations to the end.
        twists[before:] += phases[modes[before:]] - phases[modes[before:] + 1]
        needed = angles != 0
        return cls(modes[needed], -angles[needed], twists[needed], phases)

    @property
    def depth(self) -> int:
        """Layers of gates that act at the same time, the phases included."""
        return _rotation_depth(self.modes, np.zeros(len(self.phases), dtype=np.int64)) + 1


@compiled
def _diagonalise(matrix: NDArray[np.complex128], modes: NDArray[np.int64], angles: Floats, twists: Floats) -> int:
    """Null the diagonals below the main one, from the right and from the left in turn.

    Rotations from the right fill the arrays from the front, and the others from the back. Returns where they meet.
    """
    size = len(matrix)
    front, back = 0, len(modes) - 1
    for diagonal in range(size - 1):
        from_right = diagonal % 2 == 0
        for step in range(diagonal + 1):
            if from_right:
                mode, row, slot = diagonal - step, size - 1 - step, front
                nulled, other = matrix[row, mode], matrix[row, mode + 1]
                front += 1
            else:
                mode, slot = size - 2 - diagonal + step, back
                nulled, other = matrix[mode + 1, step], matrix[mode, step]
                back -= 1
            angle, twist = math.atan2(abs(nulled), abs(other)), cmath.phase(-nulled) - cmath.phase(other)
            modes[slot], angles[slot], twists[slot] = mode, angle, twist
            cosine, sine = math.cos(angle), cmath.rect(math.sin(angle), twist)
            for index in range(size):
                if from_right:
                    first, second = matrix[index, mode], matrix[index, mode + 1]
                    matrix[index, mode] = cosine * first + sine * second
                    matrix[index, mode + 1] = cosine * second - sine.conjugate() * first
                else:
                    first, second = matrix[mode, index], matrix[mode + 1, index]
                    matrix[mode, index] = cosine * first - sine.conjugate() * second
                    matrix[mode + 1, index] = cosine * second + sine * first
    return front


@compiled
def _rotation_depth(modes: NDArray[np.int64], reached: NDArray[np.int64]) -> int:
    deepest = 0
    for mode in modes:
        reached[mode] = reached[mode + 1] = max(reached[mode], reached[mode + 1]) + 1
        deepest = max(deepest, reached[mode])
    return deepest
