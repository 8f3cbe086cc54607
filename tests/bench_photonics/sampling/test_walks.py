from itertools import product

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.stats import chisquare, nbinom

from bench_photonics import sample_graph
from tests.bench_photonics.gbs_laws import (
    chi_square_p,
    encoded,
    largest_z,
    mean_photons,
    walrus_covariance,
    walrus_probabilities,
)

SHOTS = 1_000_000
MATRICES = {
    "triangle with a tail": nx.to_numpy_array(nx.lollipop_graph(3, 1)),
    "star": nx.to_numpy_array(nx.star_graph(3)),
    "two components": np.array([[0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0.7], [0, 0, 0.7, 0.2]]),
    "weights and loops": np.array([[0.5, 1, 0.1, 0], [1, 0, 2, 0.3], [0.1, 2, 1.5, 1], [0, 0.3, 1, 0]]),
}


@pytest.mark.parametrize("squeezing_db", [5, 10])
@pytest.mark.parametrize("name", MATRICES)
def test_lossy_patterns_follow_the_exact_law_and_a_slightly_wrong_loss_does_not(name, squeezing_db):
    exact = walrus_probabilities(MATRICES[name], squeezing_db, 0.76, cutoff=5)
    right, wrong = (
        sample_graph(MATRICES[name], SHOTS, squeezing_db=squeezing_db, transmissivity=kept, seed=0)
        for kept in (0.76, 0.745)
    )
    assert chi_square_p(right, exact) > 1e-3
    assert chi_square_p(wrong, exact) < 1e-6


def test_each_mode_may_have_its_own_loss():
    matrix, kept = MATRICES["weights and loops"], [1.0, 0.3, 0.8, 0.55]
    samples = sample_graph(matrix, SHOTS, squeezing_db=8, transmissivity=kept, seed=1)
    assert chi_square_p(samples, walrus_probabilities(matrix, 8, kept, cutoff=5)) > 1e-3


@pytest.mark.parametrize("squeezing_db", [5, 10])
def test_clicks_follow_inclusion_and_exclusion_over_vacuum_probabilities(squeezing_db):
    matrix = nx.to_numpy_array(nx.gnp_random_graph(7, 0.5, seed=3))
    husimi = (walrus_covariance(matrix, squeezing_db, 0.76) + np.eye(14)) / 2
    exact = np.zeros((2,) * 7)
    for free in product((0, 1), repeat=7):
        dark = np.tile(np.array(free) == 0, 2)
        exact[free] = np.linalg.det(husimi[np.ix_(dark, dark)]) ** -0.5
    for axis in range(7):
        exact = np.diff(exact, axis=axis, prepend=0)
    clicks = sample_graph(matrix, SHOTS, squeezing_db=squeezing_db, transmissivity=0.76, seed=2, detection="threshold")
    assert clicks.max() == 1
    assert chi_square_p(clicks, exact) > 1e-3


@pytest.mark.parametrize("squeezing_db", [15, 30])
def test_long_walks_give_a_single_squeezer_its_negative_binomial_pairs(squeezing_db):
    shots = 20_000
    pairs = sample_graph([[1.0]], shots, squeezing_db=squeezing_db, seed=3)[:, 0] / 2
    law = nbinom(0.5, 1 - encoded(np.eye(1), squeezing_db)[0, 0] ** 2)
    edges = np.unique(law.ppf([0.2, 0.4, 0.6, 0.8, 0.9, 0.99, 0.999]))
    seen = np.bincount(np.searchsorted(edges, pairs), minlength=len(edges) + 1)
    assert chisquare(seen, shots * np.diff(law.cdf(edges), prepend=0, append=1)).pvalue > 1e-3


@pytest.mark.parametrize("seed", range(25))
def test_random_weighted_graphs_have_the_exact_mean_photon_numbers(seed):
    rng = np.random.default_rng(seed)
    size, squeezing_db = rng.integers(2, 40), rng.uniform(1, 16)
    upper = np.triu(rng.exponential(size=(size, size)) ** 2 * (rng.random((size, size)) < rng.uniform(0.05, 1)))
    upper[0, 1] = 1
    matrix = (upper + upper.T) * 10.0 ** rng.integers(-200, 200)
    samples = sample_graph(matrix, 40_000, squeezing_db=squeezing_db, seed=seed)
    assert largest_z(samples, mean_photons(matrix, squeezing_db)) < 4.5
    assert not (samples.sum(axis=1) % 2).any()


def test_shots_are_independent_and_alike_from_first_to_last():
    totals = sample_graph(nx.petersen_graph(), SHOTS, seed=4).sum(axis=1)
    assert abs(np.corrcoef(totals[1:], totals[:-1])[0, 1]) < 4 / np.sqrt(SHOTS)
    mean = mean_photons(nx.to_numpy_array(nx.petersen_graph()), 5).sum()
    assert largest_z(totals.reshape(100, -1).T, mean) < 4.5


def test_single_shots_of_consecutive_seeds_follow_the_exact_law():
    matrix = MATRICES["triangle with a tail"]
    samples = np.concatenate([sample_graph(matrix, 1, squeezing_db=10, seed=seed) for seed in range(10_000)])
    assert chi_square_p(samples, walrus_probabilities(matrix, 10, 1.0, cutoff=5)) > 1e-3


def test_a_path_of_5000_vertices_has_the_photons_of_its_known_spectrum():
    values = np.cos(np.arange(1, 5001) * np.pi / 5001)
    squares = (values / values[0] * encoded(np.eye(1), 5)[0, 0]) ** 2
    totals = sample_graph(nx.path_graph(5000), 2000, seed=5).sum(axis=1, keepdims=True)
    assert largest_z(totals, np.sum(squares / (1 - squares))) < 4


def test_orbit_frequencies_match_the_published_probabilities_for_mutag(public_data):
    published = np.load(public_data / "gbs" / "MUTAG_exact_fv.npy")
    orbits = [[1, 1], [2], [1] * 4, [2, 1, 1], [2, 2], [1] * 6, [2, 1, 1, 1, 1], [2, 2, 1, 1], [2, 2, 2]]
    folder = public_data / "tu" / "MUTAG"
    owners = np.loadtxt(folder / "MUTAG_graph_indicator.txt", dtype=int)
    molecules = nx.Graph(np.loadtxt(folder / "MUTAG_A.txt", dtype=int, delimiter=",").tolist())
    shots, seen = 10_000, np.zeros(published.shape)
    for index in range(len(published)):
        matrix = nx.to_numpy_array(molecules, np.flatnonzero(owners == index + 1) + 1)
        squeezing_db = brentq(lambda db, matrix=matrix: mean_photons(matrix, db).sum() - 8, 1, 30)
        samples = sample_graph(matrix, shots, squeezing_db=squeezing_db, seed=index)
        few = -np.sort(-samples[samples.sum(axis=1) <= 6], axis=1)[:, :6]
        seen[index] = [(few == orbit + [0] * (6 - len(orbit))).all(axis=1).sum() for orbit in orbits]
    expected = published * shots
    assert not seen[expected < 1e-9].any()
    common = expected >= 10
    scores = (seen - expected)[common] / np.sqrt((expected * (1 - published))[common])
    assert abs(np.mean(scores**2) - 1) < 0.15
    assert np.all(np.abs(seen.sum(axis=0) - expected.sum(axis=0)) <= 4 * np.sqrt(expected.sum(axis=0)))
