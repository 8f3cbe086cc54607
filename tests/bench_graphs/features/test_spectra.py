import networkx as nx
import numpy as np
import pytest

from bench_graphs import Graphs, laplacian_spectra
from tests.bench_graphs.samples import awkward_graphs, random_graphs

REPEATED_EIGENVALUES = [nx.complete_graph(64), nx.star_graph(63), nx.hypercube_graph(6), nx.barbell_graph(20, 24)]


@pytest.mark.parametrize(
    "originals",
    [
        nx.graph_atlas_g(),
        random_graphs(100, [12]),
        awkward_graphs() + REPEATED_EIGENVALUES + random_graphs(25, range(1, 80)),
        [nx.path_graph(70)],
    ],
    ids=["all up to 7 vertices", "one size", "mixed", "large alone"],
)
def test_spectra_equal_lapacks(originals):
    graphs = Graphs.from_networkx(originals)
    adjacency = graphs.adjacency()
    laplacians = np.eye(graphs.max_vertices) * adjacency.sum(axis=1, keepdims=True) - adjacency
    expected = np.linalg.eigvalsh(laplacians)[:, ::-1]
    assert np.abs(laplacian_spectra(graphs) - expected).max() < 1e-9
    assert np.abs(laplacian_spectra(graphs, 3) - expected[:, :3]).max() < 1e-9
    assert not laplacian_spectra(graphs, 90)[:, graphs.max_vertices :].any()
