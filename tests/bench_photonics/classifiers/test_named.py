from itertools import combinations

import networkx as nx
import numpy as np

from bench_graphs import GraphPairs, Graphs
from bench_graphs.pairs.requests import with_request_labels
from bench_photonics.classifiers.named import NamedTally
from bench_photonics.classifiers.orbits import orbit_svm
from bench_photonics.classifiers.shots import shot_blocks
from bench_photonics.settings import OrbitSettings

BELL = nx.Graph([(0, 1), (2, 3)])


def pairs_of(parents, children):
    return with_request_labels(GraphPairs(Graphs.from_networkx(parents), Graphs.from_networkx(children)))


def test_the_features_are_the_extremes_of_the_named_modes_frequencies():
    pairs = pairs_of([nx.gnp_random_graph(size, 0.6, size) for size in (7, 9)], [BELL, nx.star_graph(4)])
    tally = NamedTally(pairs)
    blocks = list(tally.watching(shot_blocks(pairs, 500, OrbitSettings(squeezing_db=10), seed=0)))
    alike = [[(0, 1), (2, 3)], list(combinations(range(5), 2))]
    for block, named, same, found in zip(blocks, (4, 5), alike, tally.features(500).reshape(2, 3, 5) ** 2, strict=True):
        lit = block.counts[0][0] > 0
        apart = [two for two in combinations(range(named), 2) if two not in same]
        for sets, quantiles in zip(([[mode] for mode in range(named)], same, apart), found, strict=True):
            shares = [lit[:, modes].all(axis=1).mean() for modes in sets] or [0]
            np.testing.assert_allclose(quantiles[[0, -1]], [max(shares), min(shares)])


def test_only_named_modes_reveal_where_in_a_ring_the_request_lies():
    def ring(order):
        graph = nx.empty_graph(8)
        nx.add_cycle(graph, order)
        return graph

    rng, labels = np.random.default_rng(0), np.arange(120) % 2
    orders = ([0, 1, 2, 3], [0, 2, 1, 3])
    pairs = pairs_of([ring([*orders[label], *(4 + rng.permutation(4))]) for label in labels], [BELL] * 120)
    scores = []
    for named in (True, False):
        model = orbit_svm(OrbitSettings(named=named, budgets=(2000,)), seed=0).fit(pairs[:40], labels[:40])
        scores.append((model.predict(pairs[40:]) == labels[40:]).mean())
    assert scores[0] == 1 and scores[1] < 0.75
