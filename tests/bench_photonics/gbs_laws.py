"""Exact photon statistics, built without the code under test."""

import numpy as np
from scipy.stats import chisquare


def encoded(matrix, squeezing_db):
    """B, from the definition of decibels."""
    squeezing = np.log(10 ** (squeezing_db / 10)) / 2
    return matrix * np.tanh(squeezing) / np.linalg.norm(matrix, 2)


def walrus_covariance(matrix, squeezing_db, transmissivity):
    from thewalrus.quantum import Covmat, Xmat
    from thewalrus.symplectic import loss

    modes, b = len(matrix), encoded(matrix, squeezing_db)
    doubled = np.block([[b, 0 * b], [0 * b, b.conj()]])
    covariance = Covmat(np.linalg.inv(np.eye(2 * modes) - Xmat(modes) @ doubled)).real
    for mode, kept in enumerate(np.broadcast_to(transmissivity, modes)):
        covariance = loss(np.zeros(2 * modes), covariance, kept, mode)[1]
    return covariance


def walrus_probabilities(matrix, squeezing_db, transmissivity, cutoff):
    return state_probabilities(
        walrus_covariance(matrix, squeezing_db, transmissivity), np.zeros(2 * len(matrix)), cutoff
    )


def state_probabilities(covariance, mean, cutoff):
    """Of every pattern with counts below `cutoff`, as an array with an axis for each mode."""
    from thewalrus.quantum import density_matrix

    modes, state = len(mean) // 2, density_matrix(mean, covariance, cutoff=cutoff)
    return np.einsum(state.real, np.repeat(range(modes), 2).tolist(), list(range(modes)))


def chi_square_p(samples, probabilities):
    """Rare patterns, and those past the table, share one bin."""
    inside = samples[(samples < probabilities.shape[0]).all(axis=1)]
    seen = np.bincount(np.ravel_multi_index(inside.T, probabilities.shape), minlength=probabilities.size)
    expected = probabilities.ravel() * len(samples)
    seen, expected = seen[expected >= 10], expected[expected >= 10]
    if len(samples) - expected.sum() > 1e-3:
        seen, expected = np.append(seen, len(samples) - seen.sum()), np.append(expected, len(samples) - expected.sum())
    return chisquare(seen, expected).pvalue


def mean_photons(matrix, squeezing_db):
    """In each mode, without loss."""
    b = encoded(matrix, squeezing_db)
    return np.diag(np.linalg.inv(np.eye(len(b)) - b @ b.conj())).real - 1


def largest_z(samples, means):
    """The largest deviation of a column's mean, in standard errors."""
    spread = np.maximum(samples.std(axis=0), np.sqrt(np.maximum(means, 1e-12)))
    return np.max(np.abs(samples.mean(axis=0) - means) / spread) * np.sqrt(len(samples))
