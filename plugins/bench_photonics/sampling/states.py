"""Gaussian states, in thewalrus's convention: positions first, and the vacuum's covariance is the identity."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bench_core import InputError
from bench_photonics.settings import check_modes

ROUNDING = 1e-7
"""By how much, relative to its largest entry, a covariance may miss being symmetric or physical."""
PURE = 1e-9

Floats = NDArray[np.float64]


class State(NamedTuple):
    covariance: Floats
    mean: Floats

    @classmethod
    def of(cls, covariance: ArrayLike, mean: ArrayLike | None) -> State:
        """From what a user gives."""
        matrix = _real(covariance, "covariance")
        if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or len(matrix) % 2 or not len(matrix):
            raise InputError(f"the covariance of M modes has the shape (2M, 2M), not {matrix.shape}.")
        check_modes(modes := len(matrix) // 2, "chain")
        centre = np.zeros(len(matrix)) if mean is None else _real(mean, "mean")
        if centre.shape != (len(matrix),):
            raise InputError(f"the mean of {modes} modes has {2 * modes} entries, not the shape {centre.shape}.")
        slack = ROUNDING * np.abs(matrix).max()
        for row, column in np.argwhere(np.abs(matrix - matrix.T) > slack)[:1]:
            raise InputError(f"the covariance is not symmetric: [{row}, {column}] and [{column}, {row}] differ.")
        if (lowest := np.linalg.eigvalsh(matrix + 1j * _symplectic_form(modes))[0]) < -slack:
            raise InputError(
                f"the covariance is no physical state: it breaks the uncertainty relation, by {-lowest:.3g}. List all "
                "positions and then all momenta, and scale the vacuum's covariance to the identity (hbar = 2)."
            )
        return cls((matrix + matrix.T) / 2, centre)

    @property
    def photons(self) -> Floats:
        """The mean number in each mode."""
        return np.maximum((self.covariance.diagonal() + self.mean**2 - 1).reshape(2, -1).sum(axis=0) / 4, 0)

    def reordered(self, modes: NDArray[np.integer]) -> State:
        both = np.concatenate([modes, modes + len(modes)])
        return State(self.covariance[np.ix_(both, both)], self.mean[both])

    def totals(self) -> Floats:
        """The chances of 0, 1, ... photons in all, from their generating function on the unit circle."""
        count = int(40 + 25 * self.photons.sum())  # Even one squeezer, with the longest tail, hardly ever passes this.
        values, vectors = np.linalg.eigh(self.covariance)
        points = 4 * count
        rest = 1 - np.exp(-2j * np.pi * np.arange(points // 2 + 1) / points)[:, None]
        spreads = 1 + rest * (values - 1) / 2
        logs = -(np.log(spreads) / 2 + rest * (self.mean @ vectors) ** 2 / (4 * spreads)).sum(axis=1)
        return np.maximum(np.fft.irfft(np.exp(logs), points)[:count], 0)

    def purified(self) -> tuple[Floats, Floats]:
        """A pure covariance, and a matrix that takes standard normal numbers to the random displacement that mixes it.

        The pure one is S S^T of Williamson's V = S D S^T, and the eigenvalues below are the squares of D.
        """
        values, vectors = np.linalg.eigh(self.covariance)
        root = vectors * np.sqrt(values) @ vectors.T
        twisted = root @ _symplectic_form(len(root) // 2) @ root
        squares, axes = np.linalg.eigh(twisted.T @ twisted)
        shares, axes = 1 / np.sqrt(squares), root @ axes
        is_mixed = 1 - shares > PURE
        return axes * shares @ axes.T, axes[:, is_mixed] * np.sqrt(1 - shares[is_mixed])


def bargmann_matrix(pure: Floats) -> NDArray:
    """B of the state exp(½ a†Ba†)|0⟩, through the matrix of its wave function's exponent."""
    modes = len(pure) // 2
    exponent = np.linalg.solve(pure[:modes, :modes], np.eye(modes) - 1j * pure[:modes, modes:])
    matrix = np.linalg.solve(np.eye(modes) + exponent, np.eye(modes) - exponent)
    return (matrix + matrix.T) / 2


def _symplectic_form(modes: int) -> Floats:
    return np.eye(2 * modes, k=modes) - np.eye(2 * modes, k=-modes)


def _real(values: ArrayLike, name: str) -> Floats:
    array = np.asarray(values)
    if array.dtype.kind not in "iufc" or not np.isfinite(array).all():
        raise InputError(f"the {name} must be finite numbers.")
    if np.abs(array.imag).max(initial=0) > ROUNDING * np.abs(array).max(initial=0):
        raise InputError(f"the {name} is of positions and momenta, so it must be real.")
    return array.real.astype(np.float64)
