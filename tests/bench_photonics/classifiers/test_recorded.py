import networkx as nx
import numpy as np
import pytest
from scipy.stats import binom

from bench_core import Examples, InputError, compare
from bench_core.run import runner
from bench_graphs import GraphPairs, Graphs
from bench_photonics import sample_graph
from bench_photonics.classifiers.agreement import fit_to_device
from bench_photonics.classifiers.recorded import Recorded, read_recorded
from bench_photonics.classifiers.section import recorded_section
from bench_photonics.classifiers.shots import shot_blocks
from bench_photonics.settings import OrbitSettings
from tests.bench_photonics.gbs_laws import chi_square_p, state_probabilities, walrus_covariance

MEMBERS = [nx.gnp_random_graph(8, 0.3 + 0.5 * (seed % 2), seed) for seed in range(20)]
GRAPHS, SETTINGS = Graphs.from_networkx(MEMBERS), OrbitSettings()


def laboratory(shots, seed, kept=1.0, members=MEMBERS):
    rng, chance = np.random.default_rng(seed), kept * SETTINGS.transmissivity(8)
    return [sample_graph(graph, shots, transmissivity=chance, seed=rng) for graph in members]


def failed_tests(shots, seed):
    fit = fit_to_device(Recorded(tuple(shots), np.full((len(shots), 1), 8), 0, {}), GRAPHS, SETTINGS, seed)
    return [test for test, p in fit["p"].items() if p < 0.05]


@pytest.mark.parametrize("runs", [60, pytest.param(1000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("shots", [30, 500])
def test_the_fit_test_holds_its_level(shots, runs):
    alarms = sum(bool(failed_tests(laboratory(shots, seed), seed)) for seed in range(runs))
    assert alarms <= binom.ppf(0.95, runs, 0.05)


@pytest.mark.parametrize("runs", [5, pytest.param(100, marks=pytest.mark.slow)])
def test_it_finds_five_per_cent_more_loss_in_100_000_shots(runs):
    assert sum(bool(failed_tests(laboratory(5000, seed, kept=0.95), seed)) for seed in range(runs)) >= 0.95 * runs


def test_it_finds_crossed_wires_and_shots_without_their_pairing():
    shots, rng = laboratory(2000, 0), np.random.default_rng(0)
    assert failed_tests([each[:, ::-1] for each in shots], 0) == ["means of the modes"]
    assert failed_tests([rng.permuted(each, axis=0) for each in shots], 0) == ["photon-number distribution", "orbits"]


@pytest.mark.parametrize(
    ("arrays", "fault"),
    [
        ({"1": np.ones((3, 8))}, "lacks 1 of the 2 ids, first '2'"),
        ({"1": np.ones((3, 8)), "2": np.ones((3, 7))}, r"id 2: it has 8 modes.*not \(3, 7\)"),
        ({"1": -np.eye(8), "2": np.eye(8)}, "id 1: shot 0, mode 0 has -1"),
        ({"1": np.eye(8), "2": np.eye(8) / 2}, "id 2: shot 0, mode 0 has 0.5"),
    ],
)
def test_bad_samples_are_refused_with_the_cause(arrays, fault, tmp_path):
    np.savez(tmp_path / "lab.npz", **arrays)
    examples = Examples("set", 0, np.array(["1", "2"]), np.arange(2), ["a", "b"], "accuracy", {}, GRAPHS[:2])
    with pytest.raises(InputError, match=fault):
        read_recorded(OrbitSettings(samples=str(tmp_path / "lab.npz")), examples)


def test_a_pairs_shots_hold_the_parents_modes_and_then_the_childs(tmp_path):
    np.savez(tmp_path / "lab.npz", a=np.arange(10)[None])
    pairs = GraphPairs(GRAPHS[:1], Graphs.from_networkx([nx.path_graph(2)]))
    examples = Examples("set", 0, np.array(["a"]), np.arange(1), [], "accuracy", {}, pairs)
    (block,) = read_recorded(OrbitSettings(samples=str(tmp_path / "lab.npz")), examples).blocks(1)
    assert [each.ravel().tolist() for each in block.counts] == [list(range(8)), [8, 9]]


@pytest.mark.end_to_end
def test_recorded_shots_are_classified_beside_simulated_ones(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "write_outputs", lambda *_: None)
    # The classes differ only in the laboratory, whose light is dimmer for one.
    graphs, labels = [nx.gnp_random_graph(8, 0.5, seed) for seed in range(40)], np.arange(40) % 2
    shots = {str(row + 1): laboratory(3000, row, 1 - 0.6 * labels[row], [graph])[0] for row, graph in enumerate(graphs)}
    np.savez(tmp_path / "lab.npz", **dict(reversed(shots.items())))
    study = compare(
        {"set": (graphs, labels)},
        ["gbs_orbit"],
        1,
        2,
        [f"classifier.gbs_orbit.samples={tmp_path}/lab.npz"],
        tmp_path / "out",
    )
    simulated, recorded = (study.results[study.results["variant"] == each] for each in ("", "recorded"))
    assert recorded["budget"].tolist() == [100, 1000, 3000] and recorded.filter(like="seconds").isna().all(axis=None)
    assert (
        recorded["accuracy"].iloc[-1] > 0.95
        and simulated["accuracy"].max() < 0.8
        and simulated["device_seconds"].notna().all()
    )
    assert "do not fit the modelled device" in recorded_section(study).blocks[1]


@pytest.mark.parametrize("settings", [{"encoding": "laplacian"}, {"shift": -0.5, "displacement": 0.3}, {"shift": 1.0}])
def test_the_classifiers_shots_follow_the_matrix_that_they_encode(settings):
    graph, chosen = nx.complete_graph(3), OrbitSettings(**settings)
    matrix = (
        nx.laplacian_matrix(graph).toarray()
        if "encoding" in settings
        else nx.to_numpy_array(graph) + chosen.shift * np.eye(3)
    )
    kept = chosen.transmissivity(3)
    law = state_probabilities(
        walrus_covariance(matrix, 5, kept), np.repeat([2 * chosen.displacement * kept**0.5, 0], 3), 5
    )
    blocks = shot_blocks(Graphs.from_networkx([graph]), 100_000, chosen, 0)
    assert chi_square_p(np.concatenate([block.counts[0][0] for block in blocks]), law) > 1e-3


def test_the_classifiers_detectors_have_dark_counts_and_saturate():
    blocks = shot_blocks(
        Graphs.from_networkx([nx.empty_graph(4)] * 2), 50_000, OrbitSettings(dark_counts=0.5, saturation=1), 0
    )
    assert np.concatenate([block.counts[0][0] for block in blocks]).mean() == pytest.approx(1 - np.exp(-0.5), abs=0.005)
