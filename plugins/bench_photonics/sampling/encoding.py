"""A symmetric matrix A as a Gaussian state: B = cA, with c set by the most squeezed mode."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray


def largest_amplitude(squeezing_db: float) -> float:
    """tanh r, the largest singular value of B, where the squeezing is 10 log10 exp(2r)."""
    return math.tanh(squeezing_db * math.log(10) / 20)


def takagi(matrices: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.complex128]]:
    """Singular values s and a unitary U with A = U diag(s) U^T, for a symmetric matrix or a stack of them.

    The values are in no particular order. They set the squeezers, and U sets the interferometer.
    """
    matrices = np.asarray(matrices)
    if np.iscomplexobj(matrices):
        from thewalrus.decompositions import takagi as complex_takagi

        return np.vectorize(complex_takagi, otypes=[float, complex], signature="(n,n)->(n),(n,n)")(matrices)
    values, vectors = np.linalg.eigh(matrices)
    return np.abs(values), vectors * np.where(values < 0, 1j, 1)[..., None, :]


def graph_covariance(matrix: ArrayLike, squeezing_db: float, transmissivity: ArrayLike = 1.0) -> NDArray[np.float64]:
    """The covariance matrix of the lossy state, with positions first and the vacuum as the identity (hbar = 2)."""
    values, unitary = takagi(matrix)
    squeezing = np.arctanh(values * largest_amplitude(squeezing_db) / (values.max() or 1.0))
    rotation = np.block([[unitary.real, -unitary.imag], [unitary.imag, unitary.real]])
    pure = rotation * np.exp(2 * np.concatenate([squeezing, -squeezing])) @ rotation.T
    kept = np.tile(np.broadcast_to(transmissivity, len(values)), 2)
    return np.sqrt(np.outer(kept, kept)) * (pure + pure.T) / 2 + np.diag(1 - kept)
