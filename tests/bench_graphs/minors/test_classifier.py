import numpy as np
import pytest

from bench_core import InputError
from bench_graphs import GraphPairs, Graphs
from bench_graphs.minors.classifier import Exact
from bench_graphs.minors.settings import ExactSettings, accepts
from suites.peers.enumeration import enumerate_pairs
from tests.bench_graphs.minors.definition import awkward_graph


@pytest.mark.parametrize("labelled", [False, True])
def test_exact_is_always_right(labelled):
    rng = np.random.default_rng(0)
    pairs = GraphPairs(*(Graphs.from_networkx(awkward_graph(size, rng) for _ in range(300)) for size in (8, 5)))
    labels = enumerate_pairs(pairs.parents.bit_rows(), pairs.children.bit_rows(), labelled).astype(int)
    assert 0 < labels.sum() < len(labels)
    model = Exact(ExactSettings(labelled), 0).fit(pairs, 1 - labels)
    assert (model.predict(pairs) == labels).all()


def test_data_that_it_would_misjudge_is_refused():
    accepts(ExactSettings(), {"max_vertices": 64})
    with pytest.raises(InputError, match="up to 64 vertices"):
        accepts(ExactSettings(), {"max_vertices": 65})
    with pytest.raises(InputError, match=r"classifier\.exact\.labelled=true"):
        accepts(ExactSettings(), {"labelled": True})
