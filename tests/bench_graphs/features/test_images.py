import networkx as nx
import numpy as np
import pytest

from bench_graphs import Graphs
from bench_graphs.features.images import ordered_images
from tests.bench_graphs.samples import awkward_graphs, random_graphs


def order_by_definition(graph):
    distances = nx.floyd_warshall_numpy(graph)
    order = [max(graph, key=lambda vertex: [np.sum(distances[vertex] <= steps) for steps in range(len(graph))])]
    while rest := [vertex for vertex in graph if vertex not in order]:
        order.append(min(rest, key=lambda vertex: (*distances[order, vertex], -graph.degree[vertex])))
    return order


@pytest.mark.parametrize("side", [4, 12])
def test_images_follow_the_definition(side):
    graphs = awkward_graphs() + random_graphs(60, range(2, 12))
    for graph, image in zip(graphs, ordered_images(Graphs.from_networkx(graphs), side), strict=True):
        assert np.array_equal(
            image, np.pad(nx.to_numpy_array(graph, order_by_definition(graph)), (0, 12))[:side, :side]
        )
