import networkx as nx
import numpy as np

from bench_graphs import Graphs, shuffle_vertices
from bench_graphs.fingerprints import copies, fingerprints, number_groups


def test_all_graphs_of_up_to_seven_vertices_differ_and_their_renumberings_agree():
    atlas = Graphs.from_networkx(nx.graph_atlas_g())
    words = fingerprints(atlas, seed=3)
    assert len(set(words)) == len(atlas) == 1253
    assert np.array_equal(words, fingerprints(shuffle_vertices(atlas, np.random.default_rng(0)), seed=3))


def test_regular_graphs_are_told_apart():
    graphs = [nx.random_regular_graph(3, 10, seed=seed) for seed in range(20)]
    words = fingerprints(Graphs.from_networkx(graphs))
    for first in range(len(graphs)):
        for second in range(first):
            assert (words[first] == words[second]) == nx.is_isomorphic(graphs[first], graphs[second])


def test_groups_are_numbered_by_first_appearance():
    assert number_groups(np.array([9, 4, 9, 1, 4], dtype=np.uint64)).tolist() == [0, 1, 0, 2, 1]


def test_copies_are_the_graphs_that_networkx_finds_isomorphic_with_their_labels():
    rng = np.random.default_rng(0)
    members = [nx.gnp_random_graph(5, 0.4, seed) for seed in range(30)]
    members += [nx.random_regular_graph(3, 8, seed) for seed in range(14)]
    for graph in members:
        nx.set_node_attributes(graph, {vertex: int(vertex == 0 and rng.random() < 0.5) for vertex in graph}, "label")
    words = copies(shuffle_vertices(Graphs.from_networkx(members), rng))
    for first, second in zip(*np.triu_indices(len(members), 1), strict=True):
        assert (words[first] == words[second]) == nx.is_isomorphic(members[first], members[second], dict.__eq__)
