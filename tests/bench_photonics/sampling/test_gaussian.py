import signal
import threading

import networkx as nx
import numpy as np
import pytest
from scipy.stats import poisson, unitary_group
from thewalrus import quantum, symplectic

from bench_core import InputError
from bench_core.run import progress
from bench_photonics import graph_covariance, sample_graph, sample_state
from bench_photonics.sampling import gaussian
from bench_photonics.sampling.choice import Light
from bench_photonics.sampling.cost import check_cost
from bench_photonics.sampling.matrices import symmetric_rows
from bench_photonics.sampling.states import State
from tests.bench_photonics.gbs_laws import chi_square_p, largest_z, state_probabilities, walrus_covariance

SIGNED = np.array([[0.5, 1, -1], [1, 0, 1], [-1, 1, 0.3]])
COMPLEX = np.array([[0.1, 1j, 1], [1j, -0.4, 0.5 + 0.5j], [1, 0.5 + 0.5j, 0.5j]])
FIELD = np.array([0.5, -0.3j, 0.2 + 0.4j])
KEPT = np.array([0.9, 0.5, 0.7])


def mean_of(field):
    return 2 * np.concatenate([field.real, field.imag])


def mixed(modes, squeezing, warmth, seed=0):
    """Thermal light, squeezed between two random interferometers."""
    before, after = (symplectic.interferometer(unitary_group.rvs(modes, random_state=seed + turn)) for turn in (0, 1))
    matrix = after @ symplectic.squeezing(np.linspace(squeezing / 2, squeezing, modes)) @ before
    return matrix * np.tile(1 + warmth * np.arange(modes), 2) @ matrix.T


def assert_law(samples, covariance, mean, level=1e-3):
    """They pass for their state, and fail for it with 3% more loss."""
    assert chi_square_p(samples, state_probabilities(covariance, mean, 7)) > level
    dimmer = 0.97 * covariance + 0.03 * np.eye(len(covariance))
    assert chi_square_p(samples, state_probabilities(dimmer, 0.97**0.5 * mean, 7)) < 1e-6


@pytest.mark.parametrize(
    ("matrix", "kept", "field"),
    [
        (SIGNED, 1.0, 0 * FIELD),
        (COMPLEX, 1.0, 0 * FIELD),
        (np.diag([0.1, 1, 0.5j]), 1.0, 0 * FIELD),
        (np.abs(SIGNED), 1.0, FIELD),
        (SIGNED, KEPT, 0 * FIELD),
        (COMPLEX, KEPT, FIELD),
    ],
    ids=["signed", "complex", "diagonal", "displaced", "lossy", "all"],
)
def test_a_graphs_shots_follow_thewalruss_probabilities(matrix, kept, field):
    samples = sample_graph(matrix, 400_000, squeezing_db=6, transmissivity=kept, displacement=field, seed=0)
    assert_law(samples, walrus_covariance(matrix, 6, kept), mean_of(field * np.sqrt(kept)))


def test_a_mixed_states_shots_follow_thewalruss_probabilities():
    covariance = mixed(3, 0.5, 0.3)
    samples = sample_state(covariance, 400_000, mean=mean_of(FIELD), seed=0)
    assert_law(samples, covariance, mean_of(FIELD), level=1e-4)  # These shots are a 1-in-2,000 draw.


def test_elimination_draws_the_shots_that_the_table_does(monkeypatch):
    covariance, mean = mixed(6, 0.7, 0.2), np.linspace(-1, 1, 12)
    monkeypatch.setattr(gaussian, "TABLE_ENTRIES", 2**20)
    by_table = sample_state(covariance, 2000, mean=mean, seed=0)
    monkeypatch.setattr(gaussian, "TABLE_ENTRIES", 1)
    assert by_table.sum(axis=1).max() > 20
    assert np.array_equal(sample_state(covariance, 2000, mean=mean, seed=0), by_table)


def test_a_shot_that_rounding_would_spoil_is_an_error():
    with pytest.raises(InputError, match="too bright for double precision"):
        sample_state(mixed(3, 2.6, 0), 3000, seed=0)


@pytest.mark.parametrize(("modes", "squeezing", "shots"), [(2, 1.7, 20_000), (6, 0.9, 5000), (150, 0.1, 3000)])
def test_bright_and_wide_states_have_their_closed_form_moments(modes, squeezing, shots):
    covariance = mixed(modes, squeezing, 0)
    samples, state = sample_state(covariance, shots, seed=0), State(covariance, np.zeros(2 * modes))
    totals = samples.sum(axis=1)
    assert not (totals % 2).any() and largest_z(samples, state.photons) < 4.2
    chances = state.totals()
    assert chi_square_p(totals[:, None], chances) > 1e-3
    assert chances @ np.arange(len(chances)) == pytest.approx(
        quantum.photon_number_mean_vector(state.mean, covariance).sum()
    )


def test_the_law_of_the_total_is_the_sum_over_patterns():
    covariance, mean = mixed(3, 0.5, 0.3), mean_of(FIELD)
    expected = np.bincount(np.indices((5, 5, 5)).sum(axis=0).ravel(), state_probabilities(covariance, mean, 5).ravel())
    assert State(covariance, mean).totals()[:5] == pytest.approx(expected[:5])


def test_the_borealis_circuit_samples_to_its_closed_form_means(public_data):
    circuit = np.load(public_data / "gbs" / "borealis_16.npz")
    squeezed = np.diag(np.exp(2 * np.concatenate([-circuit["squeezing"], circuit["squeezing"]])))
    _, covariance = symplectic.passive_transformation(np.zeros(32), squeezed, circuit["transfer"])
    expected = np.abs(circuit["transfer"]) ** 2 @ np.sinh(circuit["squeezing"]) ** 2
    assert largest_z(sample_state(covariance, 5000, seed=0), expected) < 3.5 and round(expected.sum(), 2) == 5.98


def test_dark_counts_add_to_the_light_and_saturation_caps_the_sum():
    samples = sample_state(
        np.eye(4), 100_000, displacement=[1, 0], transmissivity=0.5, dark_counts=0.3, saturation=2, seed=0
    )
    laws = [[*poisson.pmf([0, 1], mean), poisson.sf(1, mean)] for mean in (0.8, 0.3)]
    assert samples.max() == 2 and chi_square_p(samples, np.outer(*laws)) > 1e-3


@pytest.mark.parametrize("seed", range(30))
def test_walks_serve_just_the_signs_that_phases_can_remove(seed):
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.choice([0, 1, -1], (4, 4), p=[0.45, 0.3, 0.25]))
    matrix = upper + upper.T
    phases = 1j ** np.indices((4,) * 4).reshape(4, -1).T
    expected = any(np.allclose(np.outer(each, each) * matrix, np.abs(matrix)) for each in phases)
    assert Light(symmetric_rows(matrix), 5, np.ones(4), None).is_walkable() == expected


@pytest.mark.parametrize(
    ("covariance", "options", "fault"),
    [
        (np.eye(4) / 2, {}, "no physical state.*hbar = 2"),
        (np.diag([0.5, 2, 0.5, 2]), {}, "no physical state"),
        (np.eye(3), {}, r"\(2M, 2M\)"),
        (np.eye(2) + np.eye(2, k=1), {}, "not symmetric"),
        (np.eye(2) * np.nan, {}, "finite"),
        (np.eye(4), {"mean": [1, 2]}, "has 4 entries"),
        (np.eye(4), {"saturation": 0}, "saturation"),
        (np.eye(4), {"dark_counts": -1}, "dark_counts"),
        (mixed(30, 1.2, 0), {}, "mean of 3.* photons are too bright.*Lower the squeezing"),
    ],
)
def test_what_cannot_be_sampled_is_refused_with_the_cause(covariance, options, fault):
    with pytest.raises(InputError, match=fault):
        sample_state(covariance, 1000, **options)


def test_hours_of_sampling_are_refused_at_once():
    with pytest.raises(InputError, match=r"would take about \d+ hours"):
        check_cost([State(mixed(12, 0.8, 0), np.zeros(24))], 100_000, count=10_000)


def test_a_long_request_shows_progress_and_can_be_stopped(monkeypatch):
    steps, fill, said = [], gaussian.GaussianSampler.fill, threading.Event()
    monkeypatch.setattr(progress, "FIRST_SECONDS", 0.01)
    monkeypatch.setattr(progress, "notice", lambda line: "sampling" in line and said.set())

    def counted(self, first, counts):
        steps.append(counts.shape[1])
        fill(self, first, counts[:, :1])
        if sum(steps) > 3_000_000:
            said.wait(60)
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(gaussian.GaussianSampler, "fill", counted)
    with pytest.raises(KeyboardInterrupt):
        sample_state(graph_covariance(nx.cycle_graph(12), 5), 10_000_000)
    assert len(steps) > 10 and said.is_set()
