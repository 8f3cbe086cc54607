from collections import Counter

import networkx as nx
import numpy as np
import pytest

pytest.importorskip("grakel")

from grakel import ShortestPath, WeisfeilerLehman

from bench_graphs import Counts, Graphs, kernel_matrix, path_counts, subtree_counts
from bench_graphs.classifiers.library_kernel import to_grakel
from bench_graphs.features.paths import path_length_sums
from tests.bench_graphs.samples import awkward_graphs, random_graphs


@pytest.mark.parametrize("normalise", [False, True])
@pytest.mark.parametrize("labels", [0, 3])
@pytest.mark.parametrize(
    ("counts", "kernel"), [(lambda graphs: subtree_counts(graphs, 5), WeisfeilerLehman), (path_counts, ShortestPath)]
)
def test_kernels_equal_grakels_within_and_between_sets(counts, kernel, labels, normalise):
    graphs = Graphs.from_networkx([each for each in random_graphs(50, range(4, 13), labels=labels) if each.size()])
    train, test = graphs[:30], graphs[30:]
    peer = kernel(normalize=normalise)
    assert np.allclose(kernel_matrix(counts(train), normalise=normalise), peer.fit_transform(to_grakel(train)))
    assert np.allclose(kernel_matrix(counts(test), counts(train), normalise=normalise), peer.transform(to_grakel(test)))


@pytest.mark.parametrize("labels", [1, 2, 1000])
def test_paths_of_graphs_wider_than_a_word_follow_the_definition(labels):
    originals = [nx.gnm_random_graph(150, 170, 1), nx.path_graph(70), nx.empty_graph(0), nx.star_graph(66)]
    expected = []
    for graph in originals:
        nx.set_node_attributes(graph, {vertex: vertex % labels for vertex in graph}, "label")
        paths = [(u, d, v) for u, ends in nx.all_pairs_shortest_path_length(graph) for v, d in ends.items() if d]
        expected.append(Counter((u % labels, d, v % labels) for u, d, v in paths))
    graphs = Graphs.from_networkx(originals)
    gram = [[sum(one[key] * other[key] for key in one) for other in expected] for one in expected]
    assert np.array_equal(kernel_matrix(path_counts(graphs)), gram)
    assert np.array_equal(kernel_matrix(Counts.from_dicts(expected)), gram)
    assert path_length_sums(graphs).ravel().tolist() == [sum(key[1] * n for key, n in c.items()) for c in expected]


@pytest.mark.parametrize("counts", [subtree_counts, path_counts])
def test_normalised_kernels_are_finite_on_awkward_graphs(counts):
    gram = kernel_matrix(counts(Graphs.from_networkx(awkward_graphs())), normalise=True)
    assert np.isfinite(gram).all()
    assert gram[-1, -2] == pytest.approx(1)


def test_isolated_and_unlabelled_vertices_count_under_wl():
    graphs = Graphs.from_networkx(awkward_graphs())
    assert np.array_equal(subtree_counts(graphs, 2).matrix.sum(axis=1), 3 * graphs.vertex_counts)


def test_sparse_graphs_of_5000_vertices_have_their_closed_forms():
    graphs = Graphs.from_networkx([nx.path_graph(5000), nx.star_graph(4999)])
    assert path_length_sums(graphs).ravel().tolist() == [(5000**3 - 5000) // 3, 2 * 4999**2]
    assert kernel_matrix(subtree_counts(graphs, 1))[0, 0] == 5000**2 + 4998**2 + 2**2
