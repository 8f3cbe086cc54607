import networkx as nx
import numpy as np
import pytest

from bench_photonics import sample_graph
from tests.bench_photonics.gbs_laws import chi_square_p, largest_z, mean_photons, walrus_probabilities

# A square with one sign flipped: its two perfect matchings cancel, which no closed walk of positive weight can show.
FRUSTRATED = np.array([[0, 1, 0, -1], [1, 0, 1, 0], [0, 1, 0, 1], [-1, 0, 1, 0]])


@pytest.mark.parametrize("matrix", [FRUSTRATED, 1j * np.eye(4)])
def test_thewalrus_is_seeded_and_leaves_numpys_state_alone(matrix, monkeypatch):
    def draw(covariance, shots, mean, **limits):
        return np.random.randint(1, 100, (shots, len(covariance) // 2))  # noqa: NPY002

    monkeypatch.setattr("thewalrus.samples.hafnian_sample_state", draw)
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    first, again, other = (sample_graph(matrix, 5, seed=seed, sampler="thewalrus") for seed in (1, 1, 2))
    assert first.all() and (first == again).all() and (first != other).any()
    assert (np.random.get_state()[1] == before).all()  # noqa: NPY002


def test_an_edgeless_graph_is_dark():
    assert not sample_graph(nx.empty_graph(3), 4, sampler="thewalrus").any()


# A phase near pi, so that 4,000 samples tell the law from that of the absolute values.
TWISTED = np.where(FRUSTRATED < 0, np.exp(0.8j * np.pi), FRUSTRATED)


@pytest.mark.slow
@pytest.mark.parametrize("matrix", [FRUSTRATED, TWISTED])
def test_signed_and_complex_matrices_follow_their_own_law(matrix):
    samples = sample_graph(matrix, 4000, transmissivity=0.9, seed=0, sampler="thewalrus")
    assert chi_square_p(samples, walrus_probabilities(matrix, 5, 0.9, cutoff=5)) > 1e-3
    assert chi_square_p(samples, walrus_probabilities(np.abs(matrix), 5, 0.9, cutoff=5)) < 1e-6


@pytest.mark.slow
def test_the_cutoff_keeps_a_stars_photons_at_10_db():
    star = nx.to_numpy_array(nx.star_graph(3))
    samples = sample_graph(star, 1000, squeezing_db=10, seed=0, sampler="thewalrus")
    assert samples.max() > 10
    assert largest_z(samples, mean_photons(star, 10)) < 4
