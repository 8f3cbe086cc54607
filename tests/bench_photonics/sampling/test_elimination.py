import numpy as np
import pytest
from scipy.special import factorial
from thewalrus.reference import hafnian

from bench_photonics.sampling.elimination import loop_hafnian


@pytest.mark.parametrize("seed", range(12))
def test_the_polynomial_is_the_sum_over_matchings_at_any_point(seed):
    rng = np.random.default_rng(seed)
    matrix, (loops, couplings) = rng.normal(size=(6, 6, 2)) @ [1, 1j], rng.normal(size=(2, 6, 2)) @ [1, 1j]
    matrix, point = matrix + matrix.T, complex(*rng.normal(size=2))
    places, counts = (each.copy() for each in np.unique(rng.integers(6, size=1 + seed % 8), return_counts=True))
    photons = np.repeat(np.arange(len(places)), counts)
    repeated = matrix[np.ix_(places[photons], places[photons])]
    np.fill_diagonal(repeated, (loops + couplings * point)[photons])
    found = loop_hafnian(matrix, places, counts, loops, couplings, 1 + seed % 2 / 10)
    assert np.polyval(found[::-1], point) == pytest.approx(
        hafnian(repeated, loop=True) / factorial(counts).prod() ** 0.5
    )
