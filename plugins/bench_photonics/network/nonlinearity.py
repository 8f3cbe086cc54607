"""The softplus as a device would approximate it (section E.3 of the supplement).

The softplus is the flow of dφ/dt = e^(-βφ)/β for unit time. The device keeps the Taylor terms of that field up to
`order`, and applies their flows in a symmetric Trotter product.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bench_photonics.network.interferometer import Floats

_TABLE_POINTS = 8192
_TABLE_REACH = math.asinh(1000)
"""The table is even in asinh(βφ), so it is finest where the softplus bends."""


def term_gates(power: int) -> int:
    """Universal gates for the flow of one Taylor term: the solution of N(l+1) = 6 + 4 N(l), N(0) = 1 (Eq. 96)."""
    return 3 * 4**power - 2


@dataclass(frozen=True)
class TruncatedSoftplus:
    beta: float
    order: int
    steps: int

    @property
    def gates(self) -> int:
        """On one mode, in sequence. Each step applies every term twice."""
        return 2 * self.steps * sum(term_gates(power) for power in range(self.order + 1))

    def flow(self, positions: Floats) -> tuple[Floats, Floats]:
        """The new positions, and the factors of their momenta. NaN where a term's flow runs off to infinity."""
        scaled, slopes = self.beta * np.asarray(positions, dtype=np.float64), np.ones(np.shape(positions))
        terms = [(power, (-1) ** power / (2 * self.steps * math.factorial(power))) for power in range(self.order + 1)]
        with np.errstate(invalid="ignore", over="ignore", divide="ignore"):
            for power, time in (terms + terms[::-1]) * self.steps:
                if power == 0:
                    scaled = scaled + time
                    continue
                if power == 1:
                    growth = np.exp(time)
                else:
                    remaining = 1 - (power - 1) * time * math.prod([scaled] * (power - 1))
                    growth = np.exp(np.log(remaining) / (1 - power))
                scaled, slopes = scaled * growth, slopes * growth**power
            return scaled / self.beta, 1 / slopes

    def __call__(self, states: NDArray[np.float32]) -> NDArray[np.float32]:
        """`flow` on states with all positions before all momenta, interpolated from a table."""
        positions, momenta = np.split(states, 2, axis=-1)
        places = (np.arcsinh(self.beta * positions) / _TABLE_REACH + 1) * (_TABLE_POINTS / 2)
        cells = np.clip(np.nan_to_num(places), 0, _TABLE_POINTS - 1).astype(np.intp)
        shares = places - cells.astype(np.float32)
        with np.errstate(invalid="ignore", over="ignore"):
            moved, factors = (table.take(cells) + shares * np.diff(table).take(cells) for table in self._tables)
            return np.concatenate([moved, momenta * factors], axis=-1)

    @cached_property
    def _tables(self) -> NDArray[np.float32]:
        grid = np.sinh(np.linspace(-_TABLE_REACH, _TABLE_REACH, _TABLE_POINTS + 1)) / self.beta
        tables = np.array(self.flow(grid))
        tables[~(np.abs(tables) < np.finfo(np.float32).max)] = np.nan
        tables[:, [0, -1]] = np.nan  # What lies beyond the table is not extrapolated.
        return tables.astype(np.float32)
