"""A symmetric matrix A as a Gaussian state: B = cA, with c set by the most squeezed mode."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bench_core import InputError
from bench_photonics.sampling.arguments import chances, checked_squeezing
from bench_photonics.sampling.matrices import symmetric_matrix, symmetric_rows
from bench_photonics.settings import MOST_SQUEEZING_DB

NEWTON_STEPS = 40


def largest_amplitude(squeezing_db: float) -> float:
    """tanh r, the largest singular value of B, where the squeezing is 10 log10 exp(2r)."""
    return math.tanh(squeezing_db * math.log(10) / 20)


def squeezing_for(values: NDArray[np.floating], mean_photons: float) -> NDArray[np.float64]:
    """The squeezing in dB at which matrices with these singular values, along the last axis, give so many photons.

    A squeezer of amplitude t gives t² / (1 - t²). The sum is convex, so Newton's steps fall to it from the amplitude at
    which the brightest squeezer would give them all.
    """
    largest = values.max(axis=-1, keepdims=True, initial=0)
    shares = (values / np.where(largest > 0, largest, 1)) ** 2
    square = np.full(values.shape[:-1], mean_photons / (1 + mean_photons))
    for _ in range(NEWTON_STEPS):
        gains = 1 / (1 - square[..., None] * shares)
        excess = np.maximum(square * (shares * gains).sum(axis=-1) - mean_photons, 0)
        square = square - excess / np.maximum((shares * gains**2).sum(axis=-1), 1)
    decibels = 20 / math.log(10) * np.arctanh(np.sqrt(square))
    if decibels.max(initial=0) > MOST_SQUEEZING_DB:
        raise InputError(f"mean_photons={mean_photons:g} needs more than the limit of {MOST_SQUEEZING_DB:g} dB.")
    return decibels


def takagi(graph: Any) -> tuple[NDArray[np.float64], NDArray[np.complex128]]:
    """Singular values s and a unitary U with A = U diag(s) U^T, for a graph, a symmetric matrix or a stack of those.

    The values are in no particular order. They set the squeezers, and U sets the interferometer.
    """
    is_stack = isinstance(graph, np.ndarray | list) and len(graph) and np.ndim(graph[0]) == 2
    return factorise(np.array([symmetric_matrix(each) for each in graph]) if is_stack else symmetric_matrix(graph))


def factorise(matrices: NDArray) -> tuple[NDArray[np.float64], NDArray[np.complex128]]:
    """`takagi` of arrays that are known to be symmetric."""
    if not np.iscomplexobj(matrices):
        values, vectors = np.linalg.eigh(matrices)
        return np.abs(values), vectors * np.where(values < 0, 1j, 1)[..., None, :]
    # A conj(u) = s u is a real symmetric eigenproblem in the parts of u, with the eigenvalues s and -s.
    modes, real, imaginary = matrices.shape[-1], matrices.real, matrices.imag
    values, vectors = np.linalg.eigh(np.block([[real, imaginary], [imaginary, -real]]))
    values, vectors = values[..., ::-1][..., :modes], vectors[..., ::-1][..., :modes]
    # Where s is about 0, u and iu may both have come. Orthogonalising from the largest s down changes only those.
    unitary, triangle = np.linalg.qr(vectors[..., :modes, :] + 1j * vectors[..., modes:, :])
    phases = np.exp(1j * np.angle(np.diagonal(triangle, axis1=-2, axis2=-1)))
    return np.abs(values), unitary * phases[..., None, :]


def graph_covariance(graph: Any, squeezing_db: float, transmissivity: ArrayLike = 1.0) -> NDArray[np.float64]:
    """The covariance matrix of the lossy state, with positions first and the vacuum as the identity (hbar = 2)."""
    matrix = symmetric_rows(graph).dense()
    return covariance_of(matrix, checked_squeezing(squeezing_db), chances(transmissivity, len(matrix)))


def covariance_of(matrix: NDArray, squeezing_db: float, kept: NDArray[np.float64]) -> NDArray[np.float64]:
    """`graph_covariance` of what is known to be valid."""
    values, unitary = factorise(matrix)
    squeezing = np.arctanh(values / (values.max(initial=0) or 1.0) * largest_amplitude(squeezing_db))
    rotation = np.block([[unitary.real, -unitary.imag], [unitary.imag, unitary.real]])
    pure = rotation * np.exp(2 * np.concatenate([squeezing, -squeezing])) @ rotation.T
    return after_loss((pure + pure.T) / 2, kept)


def after_loss(covariance: NDArray[np.float64], kept: NDArray[np.float64]) -> NDArray[np.float64]:
    both = np.tile(kept, 2)
    return np.sqrt(np.outer(both, both)) * covariance + np.diag(1 - both)
