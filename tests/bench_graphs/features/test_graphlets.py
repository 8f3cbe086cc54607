from itertools import combinations
from math import comb

import networkx as nx
import numpy as np
import pytest

pytest.importorskip("grakel")

from grakel import GraphletSampling
from grakel.kernels.graphlet_sampling import sample_graphlets_all_connected

from bench_graphs import GRAPHLETS, Graphs, graphlet_counts
from bench_graphs.features.graphlet_shapes import count_by_definition, shape_matrices
from tests.bench_graphs.samples import awkward_graphs, random_graphs


def named_counts(graph):
    counts = graphlet_counts(Graphs.from_networkx([graph]))[0]
    return {name: count for name, count in zip(GRAPHLETS, counts, strict=True) if count}


def test_the_shapes_are_29_different_connected_graphs():
    shapes = [nx.from_numpy_array(matrix) for matrix in shape_matrices()]
    assert len(shapes) == 29
    assert all(map(nx.is_connected, shapes))
    assert not any(nx.is_isomorphic(*two) for two in combinations(shapes, 2))


def test_counts_follow_the_definition():
    graphs = awkward_graphs() + random_graphs(60, range(3, 14))
    expected = [count_by_definition(nx.to_numpy_array(graph, dtype=int)) for graph in graphs]
    assert np.array_equal(graphlet_counts(Graphs.from_networkx(graphs)), expected)


@pytest.mark.parametrize(("size", "columns"), [(3, slice(0, 2)), (4, slice(2, 8)), (5, slice(8, 29))])
def test_the_kernel_equals_grakels_within_and_between_sets(size, columns):
    """GraKeL 0.1.11 has two faults to allow for: it misses some vertex sets, and adds 1 for a shape seen before."""
    graphs = [nx.compose(graph, nx.path_graph(7)) for graph in random_graphs(40, [7])]
    counts = graphlet_counts(Graphs.from_networkx(graphs))[:, columns]
    listed = [len(list(sample_graphlets_all_connected(nx.to_numpy_array(graph), size))) for graph in graphs]
    complete = np.flatnonzero(counts.sum(axis=1) == listed)
    assert len(complete) > 15
    present = counts[complete] > 0
    inflated = counts[complete] + (present & (present.cumsum(axis=0) > 1))
    matrices = [[nx.to_numpy_array(graphs[index])] for index in complete]
    peer = GraphletSampling(k=size, sampling=None)
    assert np.array_equal(inflated[:10] @ inflated[:10].T, peer.fit_transform(matrices[:10]))
    assert np.array_equal(inflated[10:] @ inflated[:10].T, peer.transform(matrices[10:]))


def test_large_graphs_have_their_closed_forms():
    assert named_counts(nx.star_graph(5000)) == {
        "path_3": comb(5000, 2),
        "star_4": comb(5000, 3),
        "star_5": comb(5000, 4),
    }
    assert named_counts(nx.cycle_graph(5000)) == {"path_3": 5000, "path_4": 5000, "path_5": 5000}
    assert named_counts(nx.complete_graph(70)) == {
        "triangle": comb(70, 3),
        "clique_4": comb(70, 4),
        "clique_5": comb(70, 5),
    }


def test_neighbourhoods_of_several_words_agree_with_orca():
    orbit_count = pytest.importorskip("orbit_count")
    graph = nx.compose(nx.gnp_random_graph(140, 0.12, 0), nx.complete_bipartite_graph(3, 137))
    totals = orbit_count.node_orbit_counts(graph, 5).sum(axis=0)
    own = np.array(
        [orbit_count.node_orbit_counts(nx.from_numpy_array(each), 5).sum(axis=0) for each in shape_matrices()]
    )
    orbits = [np.flatnonzero(each)[-1] for each in own]
    assert np.array_equal(graphlet_counts(Graphs.from_networkx([graph]))[0] * own[range(29), orbits], totals[orbits])


def test_sampling_is_seeded_and_close_to_the_exact_counts():
    graphs = Graphs.from_networkx([nx.gnp_random_graph(40, 0.5, 0), nx.powerlaw_cluster_graph(300, 4, 0.5, 0)])
    exact, sampled = graphlet_counts(graphs), graphlet_counts(graphs, exact_steps=0, seed=1)
    assert not np.array_equal(sampled, exact)
    assert (np.abs(sampled - exact).sum(axis=1) < 0.03 * exact.sum(axis=1)).all()
    assert np.array_equal(graphlet_counts(graphs[1], exact_steps=0, seed=1)[0], sampled[1])
