"""Single-precision arithmetic that the compiler can vectorise."""

import math

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled

Array = NDArray[np.float32]

# Reordering lets the loops vectorise. NaN and infinity keep their meaning, so that divergence still shows.
vectorised = compiled(fastmath={"contract", "reassoc", "nsz"}, error_model="numpy")

ZERO, HALF, ONE = np.float32(0), np.float32(0.5), np.float32(1)
_SATURATION = np.float32(40)
"""e^-40 is lost in rounding, yet large enough to keep slow subnormal numbers out of the products."""
_LN2, _LOG2E = np.float32(math.log(2)), np.float32(1 / math.log(2))
_EXP_SERIES = tuple(np.float32(1 / math.factorial(order)) for order in range(7, -1, -1))


@vectorised
def polynomial(coefficients: tuple[np.float32, ...], x: np.float32) -> np.float32:
    total = ZERO
    for coefficient in coefficients:
        total = total * x + coefficient
    return total


@vectorised
def saturated_exp(x: np.float32) -> np.float32:
    """Unlike the C library's exponential, this one vectorises."""
    x = min(max(x, -_SATURATION), _SATURATION)
    twos = np.floor(x * _LOG2E + HALF)
    power = np.int32((np.int32(twos) + 127) << 23).view(np.float32)
    return power * polynomial(_EXP_SERIES, x - twos * _LN2)


@vectorised
def add(total: Array, term: Array, factor: np.float32) -> None:
    for index in range(len(total)):
        total[index] += factor * term[index]
