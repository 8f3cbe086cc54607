import pickle

import networkx as nx
import numpy as np
import pytest

from bench_core import InputError
from bench_graphs import GraphPairs, Graphs, shuffle_vertices
from tests.bench_graphs.samples import awkward_graphs, random_graphs


def test_every_view_agrees_with_networkx():
    originals = [*awkward_graphs(), nx.empty_graph(0), nx.complete_graph(64), *random_graphs(20, range(1, 30))]
    graphs = Graphs.from_networkx(originals)
    assert all(map(nx.utils.graphs_equal, graphs.to_networkx(), originals, strict=True))
    assert graphs.vertex_counts.tolist() == [len(graph) for graph in originals]
    assert graphs.edge_counts.tolist() == [graph.size() for graph in originals]
    for graph, matrix in zip(originals, graphs.adjacency(), strict=True):
        assert np.array_equal(matrix, np.pad(nx.to_numpy_array(graph), (0, 64 - len(graph))))
    assert np.array_equal(graphs.bit_rows()[:, :, None] >> np.arange(64, dtype=np.uint64) & 1, graphs.adjacency())
    assert Graphs.from_bit_rows(graphs.bit_rows(), graphs.vertex_counts) == graphs


@pytest.mark.parametrize("indices", [[7, 0, 7, 3], [], [-1]])
def test_indexing_keeps_edges_labels_and_hashes(indices):
    originals = random_graphs(10, range(1, 9), labels=3)
    graphs, chosen = Graphs.from_networkx(originals), np.array(indices, dtype=int)
    assert all(map(nx.utils.graphs_equal, graphs[chosen].to_networkx(), [originals[i] for i in indices], strict=True))
    assert len(graphs[chosen]) == len(indices)
    assert np.array_equal(graphs[chosen].hashes(5), graphs.hashes(5)[chosen])
    assert Graphs.concatenate([graphs[:4], graphs[4:]]) == graphs


def test_hashes_tell_graphs_seeds_and_sides_apart():
    atlas = Graphs.from_networkx(nx.graph_atlas_g())
    assert len({*atlas.hashes(0), *atlas.hashes(1)}) == 2 * len(atlas)
    assert GraphPairs(atlas[5], atlas[9]).hashes() != GraphPairs(atlas[9], atlas[5]).hashes()


def test_direction_repeats_and_loops_are_dropped():
    untidy = nx.MultiDiGraph([("a", "b"), ("a", "b"), ("c", "b"), ("c", "c")])
    assert Graphs.from_networkx([untidy]) == Graphs.from_networkx([nx.path_graph(3)])


def test_vertices_keep_their_order_whatever_their_names():
    expected = Graphs.from_edges([3], [[0, 2]])
    for names in ([2, 1, 0], [0.0, 1.0, 2.0], np.arange(3), [(0, 1), "b", 7]):
        graph = nx.empty_graph(list(names))
        graph.add_edge(names[0], names[2])
        assert Graphs.from_networkx([graph, graph.subgraph(names)]) == Graphs.concatenate([expected, expected])


def test_a_copy_is_read_only_too():
    with pytest.raises(ValueError, match="read-only"):
        pickle.loads(pickle.dumps(Graphs.from_networkx([nx.path_graph(3)]))).neighbours[0] = 2


def test_shuffling_renumbers_vertices_with_their_labels():
    graphs = Graphs.from_networkx(random_graphs(10, range(4, 9), labels=3))
    shuffled = shuffle_vertices(graphs, np.random.default_rng(0))
    assert shuffled != graphs
    for one, other in zip(graphs.to_networkx(), shuffled.to_networkx(), strict=True):
        assert nx.vf2pp_is_isomorphic(one, other, node_label="label")


def test_bad_input_is_named():
    with pytest.raises(InputError, match="up to 64 vertices"):
        Graphs.from_networkx([nx.path_graph(65)]).bit_rows()
    with pytest.raises(InputError, match="two different graphs"):
        Graphs.from_edges([2, 2], [[1, 2]])
    half_labelled = nx.path_graph(2)
    half_labelled.nodes[0]["label"] = 1
    with pytest.raises(InputError, match="on every vertex"):
        Graphs.from_networkx([half_labelled])
