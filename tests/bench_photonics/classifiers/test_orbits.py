from collections import Counter

import networkx as nx
import numpy as np
import pytest

from bench_graphs import Graphs
from bench_photonics.classifiers.orbits import list_orbits, orbit_svm, tally_orbits
from bench_photonics.classifiers.shots import shot_blocks
from bench_photonics.settings import OrbitSettings
from tests.bench_photonics.classifiers.batches import all_shots, stars_and_matchings


def test_orbits_are_the_partitions():
    assert list(Counter(sorted(map(sum, set(list_orbits(10))))).values()) == [1, 1, 2, 3, 5, 7, 11, 15, 22, 30, 42]


@pytest.mark.parametrize("max_photons", [1, 6, 10])
def test_tallies_equal_a_count_of_sorted_patterns(max_photons):
    graphs = Graphs.from_networkx([nx.star_graph(5), nx.cycle_graph(60), nx.empty_graph(1), nx.empty_graph(0)])
    settings = OrbitSettings(squeezing_db=10)
    tallies = tally_orbits(shot_blocks(graphs, 3000, settings, 0), 4, 1, max_photons)
    for (tally,), (shots,) in zip(tallies, all_shots(graphs, 3000, settings, 0), strict=True):
        orbits = Counter(tuple(sorted(shot[shot > 0], reverse=True)) for shot in shots)
        bright = np.minimum(shots[shots.sum(axis=1) > max_photons], max_photons + 1)
        modes = np.bincount(bright.ravel(), minlength=max_photons + 2)[1:]
        assert tally.tolist() == [*(orbits[orbit] for orbit in list_orbits(max_photons)), *modes]


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_more_shots_tell_pairs_apart(kernel):
    model = orbit_svm(OrbitSettings(budgets=(1, 300), kernel=kernel), 0).fit(*stars_and_matchings(60))
    pairs, labels = stars_and_matchings(60, seed=1)
    assert np.mean(model.predict(pairs, 1) == labels) < 0.85
    assert (model.predict(pairs, 300) == labels).all()


def test_large_sparse_graphs_are_told_apart_though_no_shot_falls_in_a_listed_orbit():
    labels = np.arange(18) % 3
    graphs = Graphs.from_networkx(nx.random_regular_graph(2 + label, 1000, seed=at) for at, label in enumerate(labels))
    model = orbit_svm(OrbitSettings(budgets=(100,)), 0).fit(graphs[:12], labels[:12])
    assert (model.predict(graphs[12:], 100) == labels[12:]).all()
