"""Graphs for the tests."""

import networkx as nx
import numpy as np

from bench_graphs import GraphPairs, Graphs


def random_graphs(count, sizes, seed=0, labels=0):
    rng = np.random.default_rng(seed)
    graphs = [nx.gnp_random_graph(rng.choice(sizes), rng.uniform(0.1, 0.95), seed * count + i) for i in range(count)]
    for graph in graphs if labels else ():
        nx.set_node_attributes(graph, {vertex: int(rng.integers(labels)) for vertex in graph}, "label")
    return graphs


def awkward_graphs():
    """Graphs that break other libraries. The last two are one object."""
    triangle_and_loner = nx.disjoint_union(nx.complete_graph(3), nx.empty_graph(1))
    star = nx.star_graph(5)
    return [nx.empty_graph(1), nx.empty_graph(4), triangle_and_loner, nx.complete_graph(6), star, star]


def density_task(count=120, seed=0, pairs=True):
    """Inputs and labels that every method can learn: whether the graph, or the parent, is dense."""
    labels = np.arange(count) % 2
    dense_or_not = [nx.gnp_random_graph(8, 0.25 + 0.55 * each, seed * count + i) for i, each in enumerate(labels)]
    graphs = Graphs.from_networkx(dense_or_not)
    return GraphPairs(graphs, Graphs.from_networkx(random_graphs(count, [5], seed))) if pairs else graphs, labels
