import networkx as nx
import numpy as np
from walk_counts.plugin import walk_counts

from bench_core.testing import assert_contract


def test_it_keeps_the_contract():
    assert_contract("walk_counts")


def test_a_triangle_has_the_walks_that_the_closed_form_gives():
    assert np.allclose(np.expm1(walk_counts(nx.cycle_graph(3))), [2**k + 2 * (-1) ** k for k in range(2, 9)])
