import tracemalloc
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from bench_core import InputError
from bench_graphs import GraphPairs, Graphs
from bench_photonics.classifiers.orbits import orbit_svm
from bench_photonics.classifiers.patterns import PatternVote
from bench_photonics.classifiers.shots import shot_blocks
from bench_photonics.settings import ClickSettings, OrbitSettings, ShotSettings, VoteSettings
from tests.bench_photonics.classifiers.batches import all_shots, stars_and_matchings
from tests.bench_photonics.gbs_laws import largest_z, mean_photons

MIXED = [nx.petersen_graph(), nx.star_graph(4), nx.empty_graph(0), nx.cycle_graph(10), nx.path_graph(5)]


def test_every_graph_of_a_mixed_batch_gets_its_own_law_and_loss():
    settings = ShotSettings(squeezing_db=8, coupling_efficiency=0.9, detector_efficiency=0.8, chip_loss_db_per_cm=300)
    for graph, (shots,) in zip(MIXED, all_shots(Graphs.from_networkx(MIXED), 40_000, settings, 0), strict=True):
        assert shots.shape == (40_000, len(graph))
        if len(graph):
            kept = 0.9 * 0.8 * 10 ** (-0.03 * len(graph))
            assert largest_z(shots, kept * mean_photons(nx.to_numpy_array(graph), 8)) < 4.5


@pytest.mark.parametrize("shots", [50, 30_000])
def test_shots_do_not_depend_on_the_rest_of_the_batch(shots):
    batch = Graphs.from_networkx(MIXED)
    for index, (together,) in enumerate(all_shots(batch, shots, ShotSettings(), 0)):
        assert np.array_equal(together, all_shots(batch[index], shots, ShotSettings(), 0)[0][0])


def test_the_same_graph_on_both_sides_is_sampled_independently():
    batch = Graphs.from_networkx(MIXED[:1])
    ((parent, child),) = all_shots(GraphPairs(batch, batch), 10_000, ShotSettings(), 0)
    assert abs(np.corrcoef(parent.sum(axis=1), child.sum(axis=1))[0, 1]) < 0.04


def test_threshold_detectors_clip_the_same_shots():
    batch = Graphs.from_networkx(MIXED[:1])
    counts, clicks = (all_shots(batch, 1000, ShotSettings(detection=each), 0)[0][0] for each in ("number", "threshold"))
    assert counts.max() > 1 and np.array_equal(clicks, counts > 0)


@pytest.mark.parametrize("model", [PatternVote(VoteSettings(), 0), orbit_svm(OrbitSettings(budgets=(10,)), 0)])
def test_memory_does_not_grow_with_the_shots(model):
    pairs, labels = stars_and_matchings(10)
    model.fit(pairs, labels).predict(pairs, 1)
    tracemalloc.start()
    try:
        model.predict(pairs[:1], 2_000_000)
        assert tracemalloc.get_traced_memory()[1] < 8e6
    finally:
        tracemalloc.stop()


@pytest.mark.slow
def test_thewalrus_gives_a_classifier_the_same_light():
    star = nx.star_graph(3)
    settings = ShotSettings(sampler="thewalrus")
    ((shots,),) = all_shots(Graphs.from_networkx([star]), 2000, settings, 0)
    assert largest_z(shots, settings.transmissivity(4) * mean_photons(nx.to_numpy_array(star), 5)) < 4


def test_a_batch_that_would_take_hours_is_refused_though_each_graph_is_quick():
    graphs = Graphs.from_networkx([nx.complete_graph(8)] * 5000)
    settings = ShotSettings(encoding="laplacian")
    assert next(shot_blocks(graphs[:9], 10**6, settings, seed=0)).counts[0].any()
    with pytest.raises(InputError, match=r"1,000,000 shots of each of 5,000 graphs .* hours"):
        next(shot_blocks(graphs, 10**6, settings, seed=0))


def test_a_batch_of_many_sizes_is_judged_as_a_whole():
    graphs = Graphs.from_networkx([nx.complete_graph(size) for size in range(8, 28)] * 8)
    with pytest.raises(InputError, match=r"of each of 160 graphs .* hours"):
        next(shot_blocks(graphs, 10**7, ShotSettings(encoding="laplacian"), seed=0))
    with_an_outlier = Graphs.from_networkx([nx.cycle_graph(5)] * 1000 + [nx.cycle_graph(71)])
    assert next(shot_blocks(with_an_outlier, 10**5, ShotSettings(encoding="laplacian"), seed=0)).counts[0].any()


def test_weighted_graphs_are_not_all_made_dense_at_once():
    graphs = Graphs.from_networkx([nx.cycle_graph(300)] * 100)
    weighted = replace(graphs, weights=2 * graphs.arc_weights())
    list(shot_blocks(weighted[:1], 1, ShotSettings(), 0))
    tracemalloc.start()
    try:
        list(shot_blocks(weighted, 1, ShotSettings(), 0))
        assert tracemalloc.get_traced_memory()[1] < 100 * 300**2 * 8 / 2
    finally:
        tracemalloc.stop()


def test_a_squeezing_that_mean_photons_would_override_is_refused():
    with pytest.raises(InputError, match="mean_photons=null"):
        ClickSettings(squeezing_db=10)
