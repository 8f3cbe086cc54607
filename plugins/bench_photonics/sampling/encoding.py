"""A symmetric matrix A as a Gaussian state: B = cA, with c set by the most squeezed mode."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bench_core import InputError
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
