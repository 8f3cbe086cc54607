from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from bench_core import InputError, load_study, run_suite
from bench_core.analysis import tail_table
from bench_graphs import GraphPairs, Graphs
from bench_graphs.pairs import table_format, table_pairs
from bench_graphs.pairs.network_pairs import build
from bench_graphs.pairs.planner import glances
from bench_graphs.pairs.requests import with_request_labels
from bench_graphs.pairs.settings import NetworkPairSettings, TableSettings
from bench_graphs.pairs.topologies import draw_network
from tests.bench_graphs.minors.definition import labelled_minors, rows_of


@pytest.fixture(scope="module")
def data():
    return build(NetworkPairSettings(nodes=16, train_pairs=48, test_pairs=24), seed=0)


def test_each_request_is_balanced_in_each_split_and_no_parent_comes_twice(data):
    (split,) = data.splits
    for rows, each in ((split.train, 12), (split.test, 6)):
        kinds = np.column_stack([data.inputs.children.vertex_counts[rows], data.labels[rows]])
        assert np.unique(kinds, axis=0, return_counts=True)[1].tolist() == [each] * 4
    parents = data.inputs.parents.to_networkx()
    assert all(len(parent) == 16 and nx.is_connected(parent) for parent in parents)
    assert not any(nx.is_isomorphic(*two) for two in combinations(parents, 2))


def test_labels_are_those_of_the_definition():
    small = build(NetworkPairSettings(nodes=8, topologies=("sparse",), train_pairs=8, test_pairs=4), seed=0)
    pairs = zip(small.inputs.parents.to_networkx(), small.inputs.children.to_networkx(), strict=True)
    assert [rows_of(child) in labelled_minors(rows_of(parent), 4) for parent, child in pairs] == small.labels.tolist()


def test_a_grid_with_lost_qubits_lies_in_a_grid():
    graph = nx.from_numpy_array(draw_network("grid", 16, np.random.default_rng(0)))
    assert nx.isomorphism.GraphMatcher(nx.grid_2d_graph(5, 6), graph).subgraph_is_isomorphic()


def test_interchangeable_qubits_share_a_label():
    children = [nx.Graph([(0, 1), (2, 3)]), nx.star_graph(3), nx.complete_graph(4), nx.path_graph(4)]
    pairs = with_request_labels(
        GraphPairs(Graphs.from_networkx([nx.path_graph(6)] * 4), Graphs.from_networkx(children))
    )
    bell, star, complete, path = labels = pairs.parents.labels.reshape(4, 6)
    assert (
        np.array_equal(labels[:, :4].ravel(), pairs.children.labels) and labels[:, :4].all() and not labels[:, 4:].any()
    )
    assert bell[0] == bell[1] != bell[2] == bell[3] and len(set(path)) == 5
    assert len({*star[:4], *complete[:4]}) == 1 and star[0] not in bell


def test_an_exported_table_reads_back_with_its_requests(data, tmp_path):
    table_format.export(data, tmp_path / "pairs")
    again = table_pairs.build(TableSettings(path=str(tmp_path / "pairs.csv"), labelled=True), seed=0)
    assert again.inputs == data.inputs and np.array_equal(again.labels, data.labels)


def test_the_planner_sees_what_networkx_measures(data):
    def distance(graph, one, other):
        return nx.shortest_path_length(graph, one, other) if nx.has_path(graph, one, other) else 16

    def cut_rank(graph, side):
        rows, rank = [sum(1 << other for other in graph[vertex] if other not in side) for vertex in side], 0
        while rows:
            if pivot := rows.pop():
                rows, rank = [min(row, row ^ pivot) for row in rows], rank + 1
        return rank

    graphs = zip(data.inputs.parents.to_networkx(), data.inputs.children.to_networkx(), strict=True)
    for (parent, child), found in zip(graphs, glances(data.inputs), strict=True):
        together = [two for two in combinations(child, 2) if nx.has_path(child, *two)]
        quantities = [
            [parent.degree[vertex] for vertex in child],
            [distance(parent, *two) for two in together],
            [distance(parent.subgraph(set(parent) - set(child) | set(two)), *two) for two in together],
            [distance(parent, *two) for two in combinations(child, 2) if two not in together] or [0],
            [nx.edge_connectivity(parent, *edge) for edge in child.edges],
            [cut_rank(parent, state) for state in nx.connected_components(child)],
        ]
        expected = [summary(values) for values in quantities for summary in (min, np.mean, max)]
        totals = [16, parent.size(), len(child), child.size(), cut_rank(parent, set(child))]
        assert found.tolist() == pytest.approx(expected + totals)


def test_requests_that_cannot_be_balanced_or_named_are_refused():
    with pytest.raises(InputError, match=r"cannot balance the bell requests on grid parents.*0 possible"):
        build(NetworkPairSettings(nodes=10, topologies=("grid",), requests=("bell",), bell_pairs=5, steps=1), seed=0)
    with pytest.raises(InputError, match=r"names 12 vertices.*dataset.bell_pairs"):
        NetworkPairSettings(nodes=10, bell_pairs=6)


@pytest.mark.end_to_end
def test_the_report_counts_undecided_draws_and_shows_the_solvers_tail(tmp_path):
    small = ["dataset.nodes=[16,32]", "dataset.train_pairs=24", "dataset.test_pairs=120", "dataset.steps=20000"]
    results = run_suite("vertex_minor_network", [*small, "classifiers=[exact,planner]", f"output={tmp_path}"])
    assert (results["status"] == "ok").all() and (results.query("classifier == 'exact'")["accuracy"] == 1).all()
    study, page = load_study(tmp_path), (tmp_path / "report.html").read_text("utf-8")
    largest = results.query("classifier == 'exact' and size == 32").iloc[0]
    facts, seconds = study.point(largest["point"]).facts, study.cell(largest["cell"]).input_seconds
    assert 0 < facts["undecided"] < facts["draws"] and f"{facts['undecided'] / facts['draws']:.1%} of the draws" in page
    assert len(seconds) == 120 and seconds.mean() == pytest.approx(largest["latency_seconds"])
    assert tail_table(study)["slowest"].iloc[-1] == seconds.max() and "The slowest inputs" in page
    assert "failed with" not in page
