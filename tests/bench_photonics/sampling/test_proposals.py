import networkx as nx
import numpy as np
import pytest

from bench_photonics.sampling.matrices import symmetric_rows
from bench_photonics.sampling.proposals import ARC, VERTEX, fill_chains

STRETCH = 1.01
GRAPHS = [
    nx.complete_graph(9),
    nx.star_graph(30),
    nx.complete_bipartite_graph(4, 7),
    nx.path_graph(400),
    nx.lollipop_graph(12, 200),
    nx.grid_2d_graph(15, 20),
    nx.disjoint_union_all([nx.path_graph(50), nx.path_graph(51), nx.empty_graph(3)]),
    *(nx.gnp_random_graph(5 + seed, 0.1 + 0.02 * seed, seed=seed) for seed in range(2, 40)),
]


def chain_of(graph):
    matrix = symmetric_rows(graph)
    arcs, vertices = np.empty(len(matrix.weights), ARC), np.empty(matrix.modes, VERTEX)
    arcs["neighbour"], arcs["weight"] = matrix.neighbours, matrix.weights
    fill_chains(matrix.modes, matrix.rows, arcs, vertices, STRETCH)
    return np.diff(matrix.rows), arcs, vertices


@pytest.mark.parametrize("graph", GRAPHS, ids=str)
def test_the_scale_is_lapacks_largest_eigenvalue(graph):
    _, arcs, _ = chain_of(graph)
    np.testing.assert_allclose(1 / arcs["weight"], np.linalg.eigvalsh(nx.to_numpy_array(graph))[-1], rtol=1e-9)


@pytest.mark.parametrize("graph", GRAPHS, ids=str)
def test_accepted_walks_have_the_weight_of_the_matrix_power(graph):
    degrees, arcs, vertices = chain_of(graph)
    tails = np.repeat(np.arange(len(graph)), degrees)
    moves, closing, unit = np.zeros((3, len(graph), len(graph)))
    own = np.minimum(arcs["threshold"], 1)
    np.add.at(moves, (tails, arcs["neighbour"]), own / degrees[tails])
    np.add.at(moves, (tails, arcs["alias"]), (1 - own) / degrees[tails])
    closing[arcs["neighbour"], tails], unit[tails, arcs["neighbour"]] = arcs["closing"], arcs["weight"]
    assert max(closing.max(), vertices["carry"].max()) <= 1 + 1e-12
    walks = moves @ np.linalg.matrix_power(vertices["carry"][:, None] * moves, 4) @ closing
    accepted = STRETCH**6 * vertices["rate"] * np.diag(walks)
    np.testing.assert_allclose(accepted, np.diag(np.linalg.matrix_power(unit, 6)), rtol=1e-9)
