import csv
import os
import signal
import threading
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

from bench_core import InputError
from bench_graphs import Certificate, Undecided, find_vertex_minor, find_vertex_minors, lc_equivalent, verify
from bench_graphs.minors.batch import decide_pairs
from tests.bench_graphs.minors.definition import assert_replays, awkward_graph, orbit, rows_of, scrambled

HOPELESS = nx.gnp_random_graph(60, 0.5, seed=1), nx.gnp_random_graph(24, 0.5, seed=2)


def test_all_known_cases_are_right_and_their_certificates_replay():
    with Path(__file__).with_name("cases.tsv").open(encoding="utf-8") as file:
        cases = list(csv.DictReader(file, delimiter="\t"))
    assert len(cases) == 184
    for case in cases:
        parent, child = (nx.from_graph6_bytes(case[role].encode()) for role in ("parent", "child"))
        labelled = case["labelled"] == "true"
        certificate = find_vertex_minor(parent, child, labelled=labelled)
        assert (certificate is not None) == (case["is_vertex_minor"] == "true"), case
        if certificate:
            assert_replays(parent, child, certificate)
            assert verify(parent, child, certificate, labelled=labelled)


@pytest.mark.parametrize("size", range(1, 11))
def test_published_classes_are_recognised_in_disguise(public_data, size):
    rng = np.random.default_rng(size)
    for line in (public_data / "lc_orbits" / f"vncorbits{size}.g6").read_bytes().split():
        graph = nx.from_graph6_bytes(line)
        assert lc_equivalent(graph, scrambled(graph, rng))


@pytest.mark.parametrize("size", [*range(4, 10), pytest.param(10, marks=pytest.mark.slow)])
def test_published_classes_are_told_apart(public_data, size):
    lines = (public_data / "lc_orbits" / f"vncorbits{size}.g6").read_bytes().split()
    rows = np.array([rows_of(nx.from_graph6_bytes(line)) for line in lines], np.uint64)
    for index in range(1, len(rows)):
        assert not decide_pairs(rows[:index], size, rows[[index] * index], size).any()


def test_labelled_equivalence_agrees_with_whole_orbits():
    rng = np.random.default_rng(0)
    for graph in (awkward_graph(7, rng) for _ in range(30)):
        members = orbit(rows_of(graph))
        for _ in range(20):
            other = scrambled(graph, rng, relabel=False)
            assert lc_equivalent(graph, other, labelled=True)
            other = nx.symmetric_difference(
                other, nx.compose(nx.empty_graph(7), nx.path_graph(rng.permutation(7)[:2].tolist()))
            )
            assert lc_equivalent(graph, other, labelled=True) == (rows_of(other) in members)


LARGE = {
    "complete": nx.complete_graph(64),
    "ring": nx.cycle_graph(64),
    "tree": nx.random_labeled_tree(64, seed=0),
    "grid": nx.grid_2d_graph(8, 8),
    "edgeless": nx.empty_graph(64),
    "triangles": nx.disjoint_union_all([nx.cycle_graph(3)] * 21),
    "two Petersen graphs": nx.disjoint_union_all([nx.petersen_graph()] * 2),
    "Paley": nx.Graph(nx.paley_graph(13)),
    "dense": nx.gnp_random_graph(28, 0.5, seed=0),
}


@pytest.mark.parametrize("name", LARGE)
def test_large_graphs_are_recognised_in_disguise(name):
    graph, other = LARGE[name], scrambled(LARGE[name], np.random.default_rng(0))
    assert verify(graph, other, find_vertex_minor(graph, other, timeout=60))


def test_labelled_equivalence_is_quick_for_the_largest_dense_graphs():
    graph = nx.gnp_random_graph(64, 0.5, seed=0)
    other = scrambled(graph, np.random.default_rng(0), relabel=False)
    for labelled in (False, True):
        assert verify(graph, other, find_vertex_minor(graph, other, labelled=labelled, timeout=60), labelled=True)
    other.remove_edge(*next(iter(other.edges)))
    assert not lc_equivalent(graph, other, labelled=True, timeout=60)


def test_any_hashable_names_serve_and_the_graphs_are_left_alone():
    names = ["a", 7, (1, 2), frozenset({3}), 2.5, ""]
    parent, child = nx.path_graph(names), nx.Graph([("", "a"), ("a", (1, 2))])
    before = parent.copy(), child.copy()
    certificate = find_vertex_minor(parent, child, labelled=True)
    assert_replays(parent, child, certificate)
    assert certificate.mapping == {vertex: vertex for vertex in child}
    assert all(map(nx.utils.graphs_equal, (parent, child), before, strict=True))


def test_views_and_plain_multigraphs_serve():
    grid = nx.grid_2d_graph(3, 3)
    child = grid.subgraph([(0, 0), (0, 1), (1, 1)])
    assert verify(grid, child, find_vertex_minor(nx.MultiGraph(grid), child, labelled=True), labelled=True)


def test_sizes_at_the_edges():
    empty, edge = nx.Graph(), nx.path_graph(2)
    assert find_vertex_minor(empty, empty) == Certificate((), {})
    assert_replays(edge, empty, find_vertex_minor(edge, empty))
    assert find_vertex_minor(edge, nx.path_graph(3)) is None
    assert find_vertex_minor(edge, nx.empty_graph(2)) is None
    assert not lc_equivalent(nx.path_graph(3), edge)
    assert find_vertex_minors([]) == []


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (nx.DiGraph([(0, 1)]), "is directed"),
        (nx.Graph([(0, 1), (1, 1)]), "self-loop at vertex 1"),
        (nx.Graph([(0, 1, {"weight": 0.5})]), "weight 0.5 between 0 and 1"),
        (nx.MultiGraph([(0, 1), (0, 1)]), "2 edges between 0 and 1"),
        (nx.path_graph(65), "65 vertices.* at most 64"),
        (np.zeros((2, 2)), "networkx graph, not ndarray"),
    ],
)
def test_what_is_not_a_simple_graph_is_refused(graph, message):
    good = nx.path_graph(2)
    with pytest.raises(InputError, match=f"the parent .*{message}"):
        find_vertex_minor(graph, good)
    with pytest.raises(InputError, match=f"pair 1: the child .*{message}"):
        find_vertex_minors([(good, good), (good, graph)])


def test_labelled_queries_name_the_missing_vertex():
    with pytest.raises(InputError, match="child has the vertex 'x', which the parent lacks"):
        find_vertex_minor(nx.path_graph(3), nx.Graph([(0, "x")]), labelled=True)
    with pytest.raises(InputError, match="first graph has the vertex 2, which the second graph lacks"):
        lc_equivalent(nx.path_graph(3), nx.path_graph(2), labelled=True)


@pytest.mark.parametrize("timeout", [0, -1, float("nan")])
def test_a_timeout_must_be_positive(timeout):
    with pytest.raises(InputError, match="timeout"):
        find_vertex_minor(nx.path_graph(2), nx.path_graph(2), timeout=timeout)


@pytest.mark.parametrize("labelled", [False, True])
def test_running_out_of_time_is_undecided(labelled):
    with pytest.raises(Undecided):
        find_vertex_minor(*HOPELESS, labelled=labelled, timeout=0.05)


def test_an_interrupted_equivalence_test_is_undecided():
    graph = nx.gnp_random_graph(64, 0.5, seed=0)
    with pytest.raises(Undecided):
        lc_equivalent(graph, scrambled(graph, np.random.default_rng(0)), timeout=0.05)


def test_a_batch_that_runs_out_of_time_keeps_what_it_decided():
    path, edge = nx.path_graph(3), nx.path_graph(2)
    with pytest.raises(Undecided, match="1 of 3 pairs") as caught:
        find_vertex_minors([(edge, path), (path, edge), HOPELESS], timeout=0.05)
    assert list(caught.value.decided) == [0, 1]
    assert caught.value.decided[0] is None
    assert verify(path, edge, caught.value.decided[1])


def test_ctrl_c_stops_the_search_and_its_threads():
    find_vertex_minor(nx.path_graph(2), nx.path_graph(2))
    threads = threading.active_count()
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            find_vertex_minor(*HOPELESS)
    finally:
        timer.join()
        signal.signal(signal.SIGINT, previous)
    assert threading.active_count() <= threads


def test_verify_rejects_every_kind_of_false_certificate():
    parent, child = nx.path_graph(3), nx.Graph([(0, 2)])
    good = Certificate((("lc", 1), ("delete", 1)), {0: 0, 2: 2})
    assert verify(parent, child, good, labelled=True)
    swapped = replace(good, mapping={0: 2, 2: 0})
    assert verify(parent, child, swapped)
    assert not verify(parent, child, swapped, labelled=True)
    for steps in ([("delete", 1)], [("lc", 1)], [("delete", 1), ("lc", 1)], [("flip", 1), ("delete", 1)]):
        assert not verify(parent, child, replace(good, steps=steps))
    for mapping in ({0: 0}, {0: 0, 2: 0}, {0: 0, 2: 1}, {0: 0, 1: 2}):
        assert not verify(parent, child, replace(good, mapping=mapping))


def test_ghz_on_a_grid_is_decided_for_qubits_near_a_corner():
    grid = nx.grid_2d_graph(5, 5)
    children = [nx.star_graph(qubits) for qubits in combinations([(x, y) for x in range(3) for y in range(3)], 4)]
    certificates = find_vertex_minors([(grid, child) for child in children], labelled=True, timeout=60)
    for child, certificate in zip(children, certificates, strict=True):
        if {(0, 0), (0, 1), (1, 0)} <= set(child):
            assert certificate is None  # The corner's stabiliser element has weight 3.
        elif certificate:
            assert verify(grid, child, certificate, labelled=True)
    assert sum(map(bool, certificates)) > len(children) / 2
