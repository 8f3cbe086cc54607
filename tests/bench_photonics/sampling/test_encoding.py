import networkx as nx
import numpy as np
import pytest
from thewalrus import decompositions

from bench_core import InputError
from bench_photonics import graph_covariance, takagi
from tests.bench_photonics.gbs_laws import walrus_covariance

RANDOM = np.random.default_rng(0).normal(size=(5, 5, 2)) @ [1, 1j]
MATRICES = {
    "complete": nx.to_numpy_array(nx.complete_graph(8)),
    "star": nx.to_numpy_array(nx.star_graph(7)),
    "complete bipartite": nx.to_numpy_array(nx.complete_bipartite_graph(3, 5)),
    "even ring": nx.to_numpy_array(nx.cycle_graph(8)),
    "isolated vertices": nx.to_numpy_array(nx.disjoint_union(nx.path_graph(3), nx.empty_graph(2))),
    "signed": (RANDOM + RANDOM.T).real,
    "complex": RANDOM + RANDOM.T,
}
EDGELESS = {"edgeless": np.zeros((4, 4)), "one vertex": np.zeros((1, 1))}


@pytest.mark.parametrize("name", MATRICES | EDGELESS)
def test_takagi_multiplies_back_with_a_unitary_and_thewalruss_values(name):
    matrix = (MATRICES | EDGELESS)[name]
    values, unitary = takagi(matrix)
    np.testing.assert_allclose(unitary * values @ unitary.T, matrix, atol=1e-12)
    np.testing.assert_allclose(unitary @ unitary.conj().T, np.eye(len(matrix)), atol=1e-12)
    np.testing.assert_allclose(np.sort(values)[::-1], decompositions.takagi(matrix)[0], atol=1e-12)


def test_takagi_takes_a_stack():
    stack = np.array([MATRICES[name] for name in ("complete", "star", "complete bipartite")])
    values, unitaries = takagi(stack)
    np.testing.assert_allclose(unitaries * values[:, None] @ unitaries.transpose(0, 2, 1), stack, atol=1e-12)


@pytest.mark.parametrize("name", MATRICES)
def test_the_covariance_is_thewalruss(name):
    kept = np.linspace(0.3, 1, len(MATRICES[name]))
    expected = walrus_covariance(MATRICES[name], 7, kept)
    np.testing.assert_allclose(graph_covariance(MATRICES[name], 7, kept), expected, atol=1e-10)


def test_the_quietest_quadrature_is_squeezed_by_the_stated_decibels():
    assert -10 * np.log10(np.linalg.eigvalsh(graph_covariance(MATRICES["star"], 5))[0]) == pytest.approx(5)


def test_loss_adds_no_light_to_the_vacuum():
    np.testing.assert_allclose(graph_covariance(np.zeros((3, 3)), 5, 0.5), np.eye(6))


def awkward(sort, rng):
    size = rng.integers(1, 8)
    unitary = np.linalg.qr(rng.normal(size=(size, size, 2)) @ [1, 1j])[0]
    upper = np.triu(rng.choice([0, 1, -1, 1j, -1j], (size, size)))
    return {
        "diagonal": np.diag(rng.choice([0, 0.1, 1, 0.5j, -1], size)),
        "degenerate": unitary * rng.choice([1, 2], size) @ unitary.T,
        "rank-deficient": unitary * rng.choice([0, 0, 1e-17, 1e-9, 1], size) @ unitary.T,
        "quarter-phase": upper + np.triu(upper, 1).T,
    }[sort]


@pytest.mark.parametrize("scale", [1, 1e-9, 1e-300, 1e200])
@pytest.mark.parametrize("sort", ["diagonal", "degenerate", "rank-deficient", "quarter-phase"])
def test_takagi_multiplies_back_at_any_scale(sort, scale):
    rng = np.random.default_rng(0)
    for matrix in (awkward(sort, rng) for _ in range(100)):
        values, unitary = takagi(matrix * scale)
        np.testing.assert_allclose(unitary * (values / scale) @ unitary.T, matrix, atol=1e-12)
        np.testing.assert_allclose(unitary @ unitary.conj().T, np.eye(len(matrix)), atol=1e-12)


@pytest.mark.parametrize(
    "function", [lambda graph: np.sort(takagi(graph)[0]), lambda graph: graph_covariance(graph, 5)]
)
def test_graphs_and_sparse_matrices_are_taken_and_an_asymmetric_matrix_is_refused(function):
    graph = nx.Graph([(0, 1, {"weight": 3}), (1, 2, {"weight": -4})])
    for form in (graph, nx.to_scipy_sparse_array(graph), nx.to_numpy_array(graph).tolist()):
        np.testing.assert_allclose(function(form), function(nx.to_numpy_array(graph)))
    assert takagi(graph)[0].max() == pytest.approx(5)
    with pytest.raises(InputError, match="must be symmetric"):
        function([[0, 1], [0, 0]])
