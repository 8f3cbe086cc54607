"""Each invariant against its definition."""

from itertools import combinations, permutations, product

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from bench_graphs import Graphs
from bench_graphs.pairs.invariants.assignment import SPARE_ROWS, cheapest_assignment
from bench_graphs.pairs.invariants.enumerators import weight_enumerators
from bench_graphs.pairs.invariants.martin import nullity_counts
from bench_graphs.pairs.invariants.signatures import HEAVIEST, signature_misfits
from bench_graphs.pairs.invariants.split_tree import MEASURES, split_shapes

SMALL = [nx.gnp_random_graph(size, p, seed=size) for size in range(1, 9) for p in (0.2, 0.4, 0.7)]


def arrays(graphs, width=12):
    batch = Graphs.from_networkx(graphs)
    return batch.bit_rows(width), batch.vertex_counts


def stabiliser(graph):
    """A row for each element, with 0 to 3 for I, X, Z and Y."""
    x = np.array(list(product((0, 1), repeat=len(graph))))
    return x + 2 * (x @ nx.to_numpy_array(graph, dtype=int) % 2)


def test_weight_enumerators_count_the_stabiliser():
    for graph, enumerator in zip(SMALL, weight_enumerators(*arrays(SMALL)), strict=True):
        assert enumerator.tolist() == np.bincount((stabiliser(graph) > 0).sum(axis=1), minlength=13).tolist()


def test_the_five_wheel_is_the_hexacode():
    assert weight_enumerators(*arrays([nx.wheel_graph(6)], 6)).tolist() == [[1, 0, 0, 0, 45, 0, 18]]


def test_nullities_count_the_stabiliser_elements_that_each_measurement_reads():
    for graph, counts in zip(SMALL, nullity_counts(*arrays(SMALL)), strict=True):
        elements = stabiliser(graph)
        bases = np.array(list(product((1, 2, 3), repeat=len(graph))))[:, None]
        read = ((elements == 0) | (elements == bases)).all(axis=2).sum(axis=1)
        assert counts.tolist() == np.bincount(np.log2(read).astype(int), minlength=13).tolist()


def splits_of(graph):
    """The sides without vertex 0 of all splits, trivial ones included."""
    for size in range(1, len(graph)):
        for side in map(frozenset, combinations(range(1, len(graph)), size)):
            if len({frozenset(graph[vertex]) - side for vertex in side} - {frozenset()}) == 1:
                yield side


def test_the_split_tree_has_the_nodes_that_the_uncrossed_splits_give():
    graphs = [graph for graph in nx.graph_atlas_g()[8::3] if nx.is_connected(graph)]
    graphs += [graph for seed in range(60) if nx.is_connected(graph := nx.gnm_random_graph(10, 12, seed=seed))]
    for graph, row in zip(graphs, split_shapes(*arrays(graphs)), strict=True):
        splits = set(splits_of(graph))
        strong = [side for side in splits if not any(side & b and side - b and b - side for b in splits)]
        degrees = {True: [0], False: [0]}
        for node in (side for side in strong if len(side) > 1):
            below = [side for side in strong if side < node and not any(side < other < node for other in strong)]
            degrees[below[0] | below[1] not in splits].append(len(below) + 1)
        shape = dict(zip(MEASURES, row, strict=True))
        assert shape["nodes"] == len(strong) - len(graph) + 1
        assert (shape["largest_prime"], shape["largest_degenerate"]) == (max(degrees[True]), max(degrees[False]))


@pytest.mark.parametrize(
    ("graph", "expected"),
    [
        (nx.path_graph(9), {"length": 7, "ends": 2, "branchings": 0, "largest_prime": 0}),
        (nx.complete_graph(7), {"length": 1, "ends": 1, "degenerate_excess": 5}),
        (nx.Graph([(0, 1), (1, 2), (0, 3), (3, 4), (0, 5), (5, 6)]), {"length": 3, "ends": 3, "branchings": 1}),
        (nx.disjoint_union_all([nx.cycle_graph(5), nx.path_graph(4), nx.path_graph(1)]), {"components": 3, "nodes": 3}),
    ],
)
def test_known_split_trees(graph, expected):
    shape = dict(zip(MEASURES, split_shapes(*arrays([graph]))[0], strict=True))
    assert {name: shape[name] for name in expected} == expected


def test_assignments_cost_what_scipy_s_do():
    rng = np.random.default_rng(0)
    for size in [*range(1, 21)] * 5:
        work = rng.integers(rng.choice([3, 10**9]), size=(size + SPARE_ROWS, size + 1))
        costs = work[:size, :size].copy()
        assert cheapest_assignment(work, size) == costs[linear_sum_assignment(costs)].sum()


def signatures(elements):
    weights = (elements > 0).sum(axis=1)[:, None] == np.arange(1, HEAVIEST + 1)
    return np.einsum("evp,ew->vpw", (elements[:, :, None] == [1, 2, 3]).astype(int), weights.astype(int))


def least_violation(parent, child):
    elements, seen = stabiliser(parent), signatures(stabiliser(child))[:, None]
    for ignored in map(list, combinations(parent, len(parent) - len(child))):
        kept = np.delete(elements, ignored, axis=1)
        least, most = signatures(kept[~elements[:, ignored].any(axis=1)]), signatures(kept)
        renamings = [seen[:, :, list(order)] for order in permutations(range(3))]
        costs = np.min([abs(each - np.clip(each, least, most)).sum(axis=(2, 3)) for each in renamings], axis=0)
        yield costs[linear_sum_assignment(costs)].sum()


def test_signature_violations_follow_their_definition():
    parents = [nx.gnp_random_graph(8, 0.35, seed=seed) for seed in range(18)]
    children = [nx.gnp_random_graph(8 - seed % 3, 0.4, seed=100 + seed) for seed in range(18)]
    violations = signature_misfits(*arrays(parents), *arrays(children))[:, 0]
    assert violations.tolist() == [min(least_violation(*pair)) for pair in zip(parents, children, strict=True)]
    assert violations.any()
