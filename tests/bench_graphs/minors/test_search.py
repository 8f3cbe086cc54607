"""A wrong "no" is the worst fault, so the search is compared with two slower methods on graphs that tempt each rule."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from bench_core import InputError
from bench_graphs import find_vertex_minor, find_vertex_minors
from bench_graphs.minors.batch import decide_pairs
from bench_graphs.minors.interruption import new_allowance
from bench_graphs.minors.search import YES, new_workspace, search_pairs
from suites.peers.enumeration import class_table, enumerate_pairs
from tests.bench_graphs.minors.definition import (
    assert_replays,
    awkward_graph,
    induced,
    isomorphs,
    labelled_minors,
    orbit,
    rows_of,
    scrambled,
)


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def graph_at(code, size):
    """The graph at this place of a class table."""
    graph = nx.empty_graph(size)
    graph.add_edges_from(
        (u, v) for at, (u, v) in enumerate(np.transpose(np.tril_indices(size, -1)).tolist()) if code >> at & 1
    )
    return graph


def every_class(size, labelled):
    _, codes = np.unique(class_table(size, labelled), return_index=True)
    return [graph_at(int(code), size) for code in codes]


def words(graphs):
    return np.array([rows_of(graph) for graph in graphs], np.uint64)


def test_the_tables_have_the_published_numbers_of_classes():
    assert [len(every_class(size, False)) for size in (4, 5, 6)] == [6, 11, 26]


@pytest.mark.parametrize(("size", "parents"), [(3, 10), (5, 40), (6, 40), (7, 15), slow(8, 60)])
def test_small_graphs_agree_with_the_definition(size, parents):
    rng = np.random.default_rng(size)
    for parent in (rows_of(awkward_graph(size, rng)) for _ in range(parents)):
        members = orbit(parent)
        for child_size in range(1, min(size, 5) + 1):
            children = words(every_class(child_size, True))
            wanted = list(map(tuple, children.tolist()))
            repeated = np.array([parent] * len(children), np.uint64)
            in_place = labelled_minors(parent, child_size)
            anywhere = {induced(rows, kept) for kept in combinations(range(size), child_size) for rows in members}
            for labelled, truth in (
                (True, [child in in_place for child in wanted]),
                (False, [not anywhere.isdisjoint(isomorphs(child)) for child in wanted]),
            ):
                assert decide_pairs(repeated, size, children, child_size, labelled=labelled).tolist() == truth, parent
                assert enumerate_pairs(repeated, children, labelled).tolist() == truth, parent


@pytest.mark.parametrize(
    ("size", "child_size", "labelled", "parents"),
    [
        (6, 6, False, 100),
        (7, 6, False, 150),
        (9, 5, False, 150),
        (9, 6, False, 150),
        (11, 6, False, 20),
        (6, 6, True, 40),
        (9, 6, True, 40),
        (12, 5, True, 40),
        (16, 4, True, 30),
        slow(10, 6, False, 1500),
        slow(13, 6, False, 40),
        slow(13, 6, True, 200),
        slow(18, 4, True, 60),
    ],
)
def test_every_class_of_child_agrees_with_plain_enumeration(size, child_size, labelled, parents):
    rng = np.random.default_rng([size, child_size])
    classes = every_class(child_size, labelled)
    children = words(classes if labelled else [scrambled(child, rng) for child in classes])
    parent_rows = np.repeat(words(awkward_graph(size, rng) for _ in range(parents)), len(children), axis=0)
    child_rows = np.tile(children, (parents, 1))
    truth = enumerate_pairs(parent_rows, child_rows, labelled)
    assert 0 < truth.sum() < len(truth)
    assert (decide_pairs(parent_rows, size, child_rows, child_size, labelled=labelled) == truth).all()


@pytest.mark.parametrize("labelled", [False, True])
@pytest.mark.parametrize(("size", "child_size"), [(8, 7), (12, 8), (14, 12), (17, 14), (20, 18), (24, 5), (64, 4)])
def test_planted_children_are_found_and_their_certificates_replay(size, child_size, labelled):
    rng = np.random.default_rng([size, child_size])
    pairs = []
    for parent in (awkward_graph(size, rng) for _ in range(12)):
        child = nx.Graph(scrambled(parent, rng, relabel=not labelled).subgraph(range(child_size)))
        pairs.append((parent, scrambled(child, rng, relabel=not labelled)))
    for pair, certificate in zip(pairs, find_vertex_minors(pairs, labelled=labelled, timeout=60), strict=True):
        assert_replays(*pair, certificate)
        assert not labelled or all(vertex == player for vertex, player in certificate.mapping.items())


def test_a_memo_that_overflows_changes_no_answer():
    rng = np.random.default_rng(0)
    parents = words(nx.gnp_random_graph(10, 0.5, seed) for seed in range(300))
    children = words(scrambled(nx.star_graph(5), rng) for _ in parents)
    verdicts = np.empty(len(parents), np.uint8)
    problem = (parents, np.full(300, 10), children, np.full(300, 6), False, verdicts, np.empty((0, 1), np.uint8))
    search_pairs(*problem, 0, len(parents), new_workspace(6, 64), new_allowance())
    truth = enumerate_pairs(parents, children, False)
    assert 0 < truth.sum() < len(truth)
    assert ((verdicts == YES) == truth).all()


def test_workers_and_padding_change_no_answer():
    rng = np.random.default_rng(0)
    parents = words(awkward_graph(10, rng) for _ in range(2000))
    children = words(awkward_graph(6, rng) for _ in range(2000))
    padded = np.pad(parents, ((0, 0), (0, 3)))
    assert (decide_pairs(padded, 10, children, 6, workers=3) == enumerate_pairs(parents, children, False)).all()


@pytest.mark.parametrize(("rows", "size"), [([[2, 1]], 3), ([[4, 0]], 2), ([2, 1], 2), ([[0] * 65], 65)])
def test_rows_that_do_not_fit_their_size_are_refused(rows, size):
    with pytest.raises(InputError, match="bit row"):
        decide_pairs(rows, size, [[0]], 1)


def test_ghz_on_a_ring_fails_only_for_three_qubits_in_a_row():
    ring = nx.cycle_graph(40)
    for others in [*combinations(range(1, 7), 3), (10, 20, 30), (1, 20, 21), (1, 2, 39)]:
        child = nx.star_graph([0, *others])
        certificate = find_vertex_minor(ring, child, labelled=True, timeout=60)
        # A qubit and both its neighbours carry a stabiliser element of weight 3, and a GHZ state of four has none.
        blocked = any({(vertex - 1) % 40, (vertex + 1) % 40} <= set(child) for vertex in child)
        assert (certificate is None) == blocked
        if certificate:
            assert_replays(ring, child, certificate)


def test_bell_pairs_cannot_cross_on_a_line():
    line = nx.path_graph(64)
    assert find_vertex_minor(line, nx.Graph([(0, 40), (20, 63)]), labelled=True, timeout=60) is None
    assert find_vertex_minor(line, nx.Graph([(0, 20), (40, 63)]), labelled=True, timeout=60)


def test_minor_closed_classes_refuse_outsiders():
    """Trees have no 5-cycle, and circle graphs such as rings no 5-wheel (Bouchet)."""
    assert find_vertex_minor(nx.random_labeled_tree(64, seed=1), nx.cycle_graph(5), timeout=60) is None
    assert find_vertex_minor(nx.cycle_graph(40), nx.wheel_graph(6), timeout=60) is None
    assert find_vertex_minor(nx.grid_2d_graph(5, 5), nx.wheel_graph(6), timeout=60)


def test_pairs_that_need_no_branching_still_use_up_the_allowance():
    rows, sizes = words([nx.path_graph(4)] * 100), np.full(100, 4)
    problem = (rows, sizes, rows, sizes, True, np.empty(100, np.uint8), np.empty((0, 1), np.uint8))
    assert 0 < search_pairs(*problem, 0, 100, new_workspace(6, 64), new_allowance(50)) < 100
