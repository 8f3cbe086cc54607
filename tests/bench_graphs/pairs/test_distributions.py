from itertools import combinations
from typing import get_args

import networkx as nx
import numpy as np
import pytest
from scipy import integrate, stats

from bench_graphs import Graphs
from bench_graphs.minors.batch import decide_pairs
from bench_graphs.pairs.distributions import draw_connected
from bench_graphs.pairs.settings import CONNECTED_GRAPHS, EQUIVALENT_PAIRS, Distribution


def draw(distribution, role, graphs, vertices):
    return Graphs.from_bit_rows(
        draw_connected(distribution, role, graphs, vertices, np.random.default_rng(0)), vertices
    )


@pytest.mark.parametrize("distribution", get_args(Distribution))
def test_graphs_are_simple_and_connected(distribution):
    graphs = draw(distribution, "parent", 50, 20)
    matrices = graphs.adjacency()
    assert np.array_equal(matrices, matrices.transpose(0, 2, 1))
    assert not matrices.trace(axis1=1, axis2=2).any()
    assert all(nx.is_connected(graph) for graph in graphs.to_networkx())


@pytest.mark.parametrize(
    ("distribution", "role", "low", "high"),
    [
        ("mixed", "parent", 0.15, 0.9),
        ("mixed", "child", 0.25, 0.9),
        ("sparse", "parent", 2 / 5, 3.5 / 5),
        ("uniform", "child", 0.4999, 0.5001),
    ],
)
def test_edge_counts_follow_the_stated_law(distribution, role, low, high):
    def weight(edges):
        graphs = map(nx.Graph, combinations(combinations(range(5), 2), edges))
        connected = sum(len(graph) == 5 and nx.is_connected(graph) for graph in graphs)
        return connected * integrate.quad(lambda p: p**edges * (1 - p) ** (10 - edges), low, high)[0]

    expected = np.array([weight(edges) for edges in range(4, 11)])
    seen = np.bincount(draw(distribution, role, 50_000, 5).edge_counts, minlength=11)[4:]
    assert stats.chisquare(seen, expected / expected.sum() * seen.sum()).pvalue > 1e-3


def test_geometric_graphs_are_those_of_networkx():
    rng = np.random.default_rng(1)
    theirs = [nx.random_geometric_graph(6, rng.uniform(0.3, 0.8), seed=seed) for seed in range(1500)]
    edges = [graph.number_of_edges() for graph in theirs if nx.is_connected(graph)]
    assert stats.ttest_ind(edges, draw("geometric", "parent", 5000, 6).edge_counts).pvalue > 1e-3


def test_the_counts_of_connected_graphs_are_the_atlas_s():
    sizes = [len(graph) for graph in nx.graph_atlas_g()[1:] if nx.is_connected(graph)]
    assert all(sizes.count(size) == CONNECTED_GRAPHS[size] for size in range(4, 8))


@pytest.mark.parametrize("size", EQUIVALENT_PAIRS)
def test_the_counts_of_equivalent_pairs_are_the_solver_s(size):
    atlas = (graph for graph in nx.graph_atlas_g() if len(graph) == size and nx.is_connected(graph))
    rows = Graphs.from_networkx(atlas).bit_rows()
    minors = decide_pairs(rows.repeat(len(rows), axis=0), size, np.tile(rows, (len(rows), 1)), size)
    assert minors.sum() == EQUIVALENT_PAIRS[size]
