"""The datasets `random` and `matched`."""

from collections import defaultdict
from functools import cache
from itertools import combinations
from typing import get_args

import networkx as nx
import numpy as np
import pytest

from bench_core import InputError, NoSettings
from bench_graphs import Graphs
from bench_graphs.classifiers.edge_count import EdgeCount
from bench_graphs.minors.batch import decide_pairs
from bench_graphs.pairs import matched_pairs, random_pairs
from bench_graphs.pairs.settings import Distribution, MatchedSettings, RandomSettings
from tests.bench_graphs.minors.definition import induced, isomorphs, orbit, rows_of

CASES = [RandomSettings(nodes=6, pairs=1000), RandomSettings(nodes=9, pairs=200), MatchedSettings(nodes=8, pairs=400)]


@cache
def build(settings, seed=0):
    return (random_pairs if isinstance(settings, RandomSettings) else matched_pairs).build(settings, seed)


def isomorphism_classes(graphs):
    """A number for each graph, by networkx."""
    known, numbers = defaultdict(list), []
    for index, graph in enumerate(graphs.to_networkx()):
        alike = known[tuple(sorted((degree, nx.triangles(graph, vertex)) for vertex, degree in graph.degree))]
        number = next((number for number, other in alike if nx.is_isomorphic(graph, other)), index)
        if number == index:
            alike.append((index, graph))
        numbers.append(number)
    return np.array(numbers)


@pytest.mark.parametrize("settings", CASES)
def test_each_split_is_balanced_and_no_pair_or_parent_repeats(settings):
    data = build(settings)
    (split,) = data.splits
    assert np.bincount(data.labels[split.train]).tolist() == [settings.pairs * 3 // 8] * 2
    assert np.bincount(data.labels[split.test]).tolist() == [settings.pairs // 8] * 2
    parents, children = isomorphism_classes(data.inputs.parents), isomorphism_classes(data.inputs.children)
    assert len(set(zip(parents, children, strict=True))) == settings.pairs
    assert not set(parents[split.train]) & set(parents[split.test])
    assert len(set(zip(parents, data.groups, strict=True))) == len(set(parents)) == len(set(data.groups))
    assert all(map(nx.is_connected, data.inputs.children.to_networkx()))
    assert data.facts["max_vertices"] == data.inputs.max_vertices == settings.nodes


@pytest.mark.parametrize(
    "settings", [RandomSettings(nodes=6, child_nodes=5, pairs=24), MatchedSettings(nodes=7, removed=(1,), pairs=8)]
)
def test_labels_follow_the_definition(settings):
    data = build(settings)
    pairs = zip(data.inputs.parents.to_networkx(), data.inputs.children.to_networkx(), data.labels, strict=True)
    for parent, child, label in pairs:
        assert label == holds(parent, child)


def holds(parent, child):
    kept_sets, wanted = list(combinations(parent, len(child))), isomorphs(rows_of(child))
    return any(induced(rows, kept) in wanted for rows in orbit(rows_of(parent)) for kept in kept_sets)


@pytest.mark.parametrize("kind", [RandomSettings, MatchedSettings])
def test_a_larger_test_set_keeps_the_training_set_and_the_first_test_pairs(kind):
    small, large = build(kind(nodes=9, pairs=200)), build(kind(nodes=9, pairs=200, test_pairs=600))
    train = small.splits[0].train
    assert np.array_equal(train, large.splits[0].train)
    assert small.inputs[train] == large.inputs[train]
    assert np.array_equal(small.labels[train], large.labels[train])
    assert np.array_equal(small.groups[train], large.groups[train])
    assert np.bincount(large.labels[large.splits[0].test]).tolist() == [300, 300]
    assert set(small.inputs.hashes()) < set(large.inputs.hashes())


@pytest.mark.parametrize("settings", [RandomSettings(nodes=8), MatchedSettings(nodes=9)])
def test_by_default_750_pairs_train_and_2000_test(settings):
    data = build(settings)
    (split,) = data.splits
    assert [np.bincount(data.labels[part]).tolist() for part in (split.train, split.test)] == [[375] * 2, [1000] * 2]


@pytest.mark.slow
def test_where_fewer_pairs_exist_the_default_test_set_takes_them_all():
    data = build(RandomSettings(nodes=6), seed=1)
    (split,) = data.splits
    tested = data.inputs.parents[split.test][np.unique(data.groups[split.test], return_index=True)[1]]
    graphs = [graph for graph in nx.graph_atlas_g() if len(graph) == 6 and nx.is_connected(graph)]
    children = Graphs.from_networkx(graphs).bit_rows()
    minors = decide_pairs(tested.bit_rows().repeat(112, axis=0), 6, np.tile(children, (len(tested), 1)), 6).sum()
    assert len(split.train) == 750 and data.labels[split.test].mean() == 0.5 and "ran out" in data.note
    assert 0.97 * minors <= len(split.test) / 2 <= minors < 1000


def test_the_seed_decides_the_pairs():
    settings = RandomSettings(pairs=40)
    assert random_pairs.build(settings, 5).inputs == random_pairs.build(settings, 5).inputs
    assert random_pairs.build(settings, 5).inputs != random_pairs.build(settings, 6).inputs


def test_the_order_of_the_pairs_says_nothing_of_their_class():
    labels = build(RandomSettings(nodes=10)).labels
    assert 0.35 < labels[:100].mean() < 0.65


@pytest.mark.parametrize("distribution", get_args(Distribution))
def test_every_distribution_fills_the_papers_smallest_size(distribution):
    assert len(build(RandomSettings(nodes=6, pairs=1000, distribution=distribution)).inputs) == 1000


def test_matched_children_share_their_degrees_so_that_counting_edges_is_at_chance():
    data = build(CASES[2])
    degrees = defaultdict(list)
    for group, label, child in zip(data.groups, data.labels, data.inputs.children.to_networkx(), strict=True):
        degrees[label].append((group, sorted(degree for _, degree in child.degree)))
    assert sorted(degrees[True]) == sorted(degrees[False])
    assert set(data.inputs.children.vertex_counts) == {6, 7}
    (split,) = data.splits
    control = EdgeCount(NoSettings(), 0).fit(data.inputs[split.train], data.labels[split.train])
    assert np.mean(control.predict(data.inputs[split.test]) == data.labels[split.test]) == 0.5


@pytest.mark.parametrize(
    ("kind", "settings", "message"),
    [
        (RandomSettings, {"nodes": 6, "child_nodes": 7}, "larger than its parent"),
        (RandomSettings, {"child_nodes": 3}, "only one class"),
        (RandomSettings, {"nodes": 6, "pairs": 20_000}, "form only 12,544"),
        (RandomSettings, {"nodes": 6, "test_pairs": 20_000}, "form only 12,544"),
        (RandomSettings, {"nodes": 6, "pairs": 5000}, "form only 1,788"),
        (RandomSettings, {"pairs": 4, "test_share": 0.1}, "test set empty"),
        (MatchedSettings, {"removed": (-1,)}, "never larger than its parent"),
        (MatchedSettings, {"nodes": 6}, "under 5 vertices"),
    ],
)
def test_impossible_settings_are_refused_before_any_draw(kind, settings, message):
    with pytest.raises(InputError, match=message):
        kind(**settings)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (RandomSettings(nodes=5, child_nodes=5, pairs=296), "distinct minors"),
        (RandomSettings(nodes=9, child_nodes=4), "distinct non-minors"),
        (MatchedSettings(nodes=6, removed=(1,)), "cannot fill"),
    ],
)
def test_requests_that_rejection_cannot_fill_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        build(settings)
