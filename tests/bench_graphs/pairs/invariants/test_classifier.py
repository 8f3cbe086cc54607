import networkx as nx
import numpy as np
import pytest

from bench_core import InputError, NoSettings
from bench_graphs import GraphPairs, Graphs, shuffle_vertices
from bench_graphs.pairs import matched_pairs, random_pairs
from bench_graphs.pairs.invariants.classifier import LcInvariant
from bench_graphs.pairs.invariants.features import Invariants, pair_features
from bench_graphs.pairs.invariants.signatures import signature_misfits
from bench_graphs.pairs.invariants.split_tree import LARGEST_PRIME
from bench_graphs.pairs.invariants.transforms import complement_at_random
from bench_graphs.pairs.settings import MatchedSettings, RandomSettings


@pytest.fixture(scope="module")
def pairs():
    """Of all sizes and densities, disconnected ones included."""
    rng = np.random.default_rng(0)
    sizes = np.r_[rng.integers(1, 12, size=200), 16]
    parents, children = (
        Graphs.from_networkx(nx.gnp_random_graph(size, rng.random(), seed=rng) for size in counts)
        for counts in (sizes, np.maximum(1, sizes - rng.integers(4, size=len(sizes))))
    )
    return GraphPairs(parents, children)


@pytest.mark.parametrize("transform", [shuffle_vertices, complement_at_random])
def test_features_are_invariant(pairs, transform):
    changed = transform(pairs, np.random.default_rng(1))
    assert np.mean(changed.parents.hashes() != pairs.parents.hashes()) > 0.5
    assert np.array_equal(pair_features(changed), pair_features(pairs))


def test_features_are_finite_and_independent_of_the_batch(pairs):
    together = pair_features(pairs)
    assert np.isfinite(together).all()
    assert np.array_equal(together[:40], np.concatenate([pair_features(pairs[index]) for index in range(40)]))


def test_minors_satisfy_the_inequalities_and_most_others_do_not():
    data = matched_pairs.build(MatchedSettings(nodes=9, pairs=400), seed=1000)
    parents, children = ((each.bit_rows(9), each.vertex_counts) for each in (data.inputs.parents, data.inputs.children))
    parent, child = Invariants.of(*parents), Invariants.of(*children)
    satisfied = (
        (signature_misfits(*parents, *children)[:, 0] == 0)
        & (child.independence <= parent.independence)
        & (child.sizes - child.independence <= parent.sizes - parent.independence)
        & (child.shapes[:, LARGEST_PRIME] <= parent.shapes[:, LARGEST_PRIME])
    )
    assert satisfied[data.labels].all()
    assert satisfied[~data.labels].mean() < 0.3


def accuracy(data):
    (split,) = data.splits
    model = LcInvariant(NoSettings(), seed=0).fit(data.inputs[split.train], data.labels[split.train])
    return np.mean(model.predict(data.inputs[split.test]) == data.labels[split.test])


def test_it_learns_both_datasets():
    assert accuracy(random_pairs.build(RandomSettings(nodes=10, test_pairs=600), seed=1000)) >= 0.97
    assert accuracy(matched_pairs.build(MatchedSettings(nodes=10), seed=1000)) >= 0.85


@pytest.mark.slow
@pytest.mark.parametrize("nodes", range(6, 13))
def test_it_meets_its_targets_at_every_size(nodes):
    seeds = range(2000, 2005)
    assert np.mean([accuracy(random_pairs.build(RandomSettings(nodes=nodes), seed)) for seed in seeds]) >= 0.97
    if nodes >= 8:
        assert np.mean([accuracy(matched_pairs.build(MatchedSettings(nodes=nodes), seed)) for seed in seeds]) >= 0.8


@pytest.mark.parametrize(("chosen", "labels"), [([0, 1, 2], [1, 1, 1]), ([0, 0, 0], [1, 1, 0])])
def test_with_nothing_to_learn_it_gives_the_commonest_class(pairs, chosen, labels):
    model = LcInvariant(NoSettings(), seed=0).fit(pairs[chosen], np.array(labels))
    assert model.predict(pairs[:5]).tolist() == [1] * 5


def test_a_graph_past_the_limit_is_refused():
    graphs = Graphs.from_networkx([nx.path_graph(21)])
    with pytest.raises(InputError, match="up to 20 vertices"):
        pair_features(GraphPairs(graphs, graphs))
