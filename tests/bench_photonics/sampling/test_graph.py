import networkx as nx
import numpy as np
import pytest
from scipy import sparse

from bench_core import InputError
from bench_photonics import sample_graph

GRAPH = nx.Graph([("c", "a"), ("d", (1, 2)), ("a", "d"), ("c", "d")])
MATRIX = nx.to_numpy_array(GRAPH)


def draw(graph, **settings):
    return sample_graph(graph, 500, **{"seed": 7, "transmissivity": 0.8, **settings})


@pytest.mark.parametrize(
    "spelling",
    [
        MATRIX,
        MATRIX.tolist(),
        MATRIX.astype(bool),
        MATRIX.astype(np.uint8),
        MATRIX.astype(complex),
        np.asfortranarray(4 * MATRIX),
        MATRIX + np.triu(np.full((4, 4), 1e-17)) * (1 - np.eye(4)),
        sparse.csr_array(MATRIX),
        sparse.coo_matrix(MATRIX),
        nx.MultiGraph(GRAPH),
        nx.from_numpy_array(MATRIX),
        nx.to_pandas_adjacency(GRAPH),
    ],
    ids=lambda spelling: type(spelling).__name__,
)
def test_every_spelling_of_a_graph_gives_the_same_samples(spelling):
    assert (draw(spelling) == draw(GRAPH)).all()


def test_weights_loops_and_parallel_edges_are_read_as_networkx_reads_them():
    graph = nx.MultiGraph(
        [(0, 1, {"weight": 0.5}), (0, 1, {}), (2, 1, {"weight": 3}), (2, 2, {}), (0, 3, {"weight": 0})]
    )
    for each in (graph, nx.Graph(graph)):
        assert (draw(each) == draw(nx.to_numpy_array(each))).all()


def test_the_seed_decides_the_samples():
    assert draw(GRAPH).shape == (500, 4)
    assert (draw(GRAPH, seed=np.int64(7)) == draw(GRAPH)).all()
    assert (draw(GRAPH, seed=8) != draw(GRAPH)).any()
    assert (draw(GRAPH, seed=None) != draw(GRAPH, seed=None)).any()
    stream = np.random.default_rng(0)
    assert (draw(GRAPH, seed=stream) != draw(GRAPH, seed=stream)).any()


@pytest.mark.parametrize(
    ("graph", "settings"),
    [
        (nx.empty_graph(5), {}),
        (nx.empty_graph(1), {}),
        (nx.empty_graph(0), {}),
        (np.zeros((3, 3)), {}),
        (GRAPH, {"squeezing_db": 0}),
        (GRAPH, {"transmissivity": 0}),
    ],
)
def test_without_light_every_count_is_zero(graph, settings):
    assert np.array_equal(draw(graph, **settings), np.zeros((500, len(graph))))


def test_an_isolated_vertex_keeps_its_dark_mode():
    lit = draw(nx.disjoint_union(nx.empty_graph(1), GRAPH)).any(axis=0)
    assert lit.tolist() == [False, True, True, True, True]


def test_shots_may_be_zero_or_written_as_a_float():
    assert sample_graph(GRAPH, 0).shape == (0, 4)
    assert sample_graph(GRAPH, 1e3).shape == (1000, 4)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"shots": -1}, "shots must be"),
        ({"shots": 2.5}, "shots must be"),
        ({"shots": 10**12}, "several calls"),
        ({"squeezing_db": -1}, "from 0 to 30"),
        ({"squeezing_db": float("nan")}, "from 0 to 30"),
        ({"squeezing_db": 31}, "from 0 to 30"),
        ({"transmissivity": 1.2}, "from 0 to 1"),
        ({"transmissivity": float("nan")}, "from 0 to 1"),
        ({"transmissivity": [0.5, 0.5]}, "or 4 of them"),
        ({"seed": "x"}, "seed must be"),
        ({"detection": "click"}, "number, threshold"),
        ({"sampler": "walrus"}, "thewalrus"),
        ({"graph": nx.DiGraph([(0, 1)])}, "directed"),
        ({"graph": np.ones((2, 3))}, "square"),
        ({"graph": [[0, 1], [1]]}, "square matrix of numbers"),
        ({"graph": "DQc"}, "square matrix of numbers"),
        ({"graph": nx.Graph([(0, 1, {"weight": "heavy"})])}, "numeric weights"),
        ({"graph": [[0, 1], [0, 0]]}, r"symmetric.*\[0, 1\]"),
        ({"graph": [[0, 1j], [-1j, 0]]}, "symmetric"),
        ({"graph": [[0, np.nan], [np.nan, 0]]}, "row 0, column 1"),
        ({"graph": [[1, 1], [1, -1]], "sampler": "walks"}, "negative or complex"),
        ({"graph": -np.eye(65), "sampler": "thewalrus"}, "up to 64"),
        ({"graph": sparse.eye_array(20_001)}, "up to 20,000"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        sample_graph(**{"graph": GRAPH, "shots": 10, **arguments})
