import networkx as nx
import numpy as np
import pytest

from bench_core import derive_seed
from bench_graphs import GraphPairs, Graphs
from bench_photonics.classifiers.patterns import PatternVote
from bench_photonics.settings import VoteSettings
from tests.bench_photonics.classifiers.batches import all_shots, stars_and_matchings


def votes_by_definition(model, pair, budget):
    settings = model.settings
    (shots,) = all_shots(pair, budget, settings, derive_seed(model.seed, "predict"))
    if settings.sort_patterns:
        shots = [-np.sort(-side, axis=1) for side in shots]
    joined = np.hstack([np.pad(side, ((0, 0), (0, 8)))[:, :width] for side, width in zip(shots, (8, 5), strict=True)])
    cuts = settings.pool_shots * np.arange(1, budget // settings.pool_shots)
    trials = np.array([pooled.mean(axis=0) for pooled in np.split(joined, cuts)])
    verdicts = model.svm.predict(trials)
    return np.bincount(verdicts[trials.any(axis=1)] if settings.skip_empty else verdicts, minlength=2)


@pytest.mark.parametrize("pool_shots", [1, 7, 15_000])
@pytest.mark.parametrize("fair", [False, True])
def test_votes_equal_the_definition_across_blocks_and_sizes(fair, pool_shots):
    settings = VoteSettings(skip_empty=fair, sort_patterns=fair, pool_shots=pool_shots, training_trials=3)
    model = PatternVote(settings, 0).fit(*stars_and_matchings(40))
    parents = [nx.star_graph(7), nx.cycle_graph(6), nx.path_graph(11), nx.cycle_graph(8)]
    pairs = GraphPairs(Graphs.from_networkx(parents), Graphs.from_networkx([nx.path_graph(5)] * 4))
    for budget in (1, 100, 15_003 if pool_shots == 1 else 47_000):
        expected = [votes_by_definition(model, pairs[index], budget) for index in range(4)]
        assert np.array_equal(model.count_votes(pairs, budget), expected)


def test_the_literal_majority_is_the_verdict_on_darkness_and_pooling_mends_it():
    train, (pairs, labels) = stars_and_matchings(100), stars_and_matchings(40, seed=1)
    literal = PatternVote(VoteSettings(squeezing_db=2), 0).fit(*train)
    assert (literal.predict(pairs, 1001) == literal.svm.predict(np.zeros((1, 13)))).all()
    pooled = PatternVote(VoteSettings(squeezing_db=2, sort_patterns=True, pool_shots=1000), 0).fit(*train)
    assert (pooled.predict(pairs, 1001) == labels).all()


def test_without_light_no_trial_votes():
    pairs, labels = stars_and_matchings(10)
    model = PatternVote(VoteSettings(squeezing_db=0, skip_empty=True), 0).fit(pairs, labels)
    assert not model.count_votes(pairs, 11).any()
