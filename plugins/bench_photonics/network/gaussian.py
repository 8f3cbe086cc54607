"""State preparation and linear layers as interferometers and squeezers (sections E.1 and E.2 of the supplement)."""

import math
from dataclasses import dataclass

import numpy as np
from thewalrus.decompositions import blochmessiah

from bench_photonics.network.interferometer import Floats, Interferometer


@dataclass(frozen=True)
class GaussianCircuit:
    """An interferometer, a squeezer on each mode, another interferometer, and a displacement of each mode."""

    before: Interferometer | None
    """None where the input is the vacuum, which no interferometer changes."""
    squeezing: Floats
    """r: each mode's position grows by e^r, and its momentum shrinks by as much."""
    after: Interferometer

    @property
    def interferometers(self) -> list[Interferometer]:
        return [self.after] if self.before is None else [self.before, self.after]

    @property
    def gates(self) -> dict[str, int]:
        modes = len(self.squeezing)
        return {
            "rotations": sum(len(each.modes) for each in self.interferometers),
            "phases": modes * len(self.interferometers),
            "squeezers": modes,
            "displacements": modes,
        }

    @property
    def depth(self) -> int:
        return sum(each.depth for each in self.interferometers) + 2

    @property
    def squeezing_db(self) -> float:
        """Of the most squeezed mode: 10 log10 e^(2r)."""
        return float(20 * np.abs(self.squeezing).max() / math.log(10))


def compile_layer(symplectic: Floats) -> GaussianCircuit:
    """The Bloch-Messiah form of a float64 symplectic matrix that has all positions before all momenta."""
    modes = len(symplectic) // 2
    after, stretches, before = blochmessiah(symplectic)
    first, second = (Interferometer.of(each[:modes, :modes] + 1j * each[modes:, :modes]) for each in (before, after))
    return GaussianCircuit(first, np.log(stretches.diagonal()[:modes]), second)


def prepare_state(factor: Floats) -> GaussianCircuit:
    """From the vacuum to positions of covariance L Lᵀ and momenta of its inverse, by L and its inverse transpose."""
    rotation, stretches, _ = np.linalg.svd(factor)
    return GaussianCircuit(None, np.log(stretches), Interferometer.of(rotation))
