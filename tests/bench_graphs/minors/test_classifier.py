import numpy as np
import pytest

from bench_core import InputError, NoSettings
from bench_core.learning.trees import Guesses
from bench_graphs import GraphPairs, Graphs
from bench_graphs.classifiers.edge_count import EdgeCount
from bench_graphs.classifiers.screened_search import ScreenedSearch
from bench_graphs.minors.classifier import Search
from bench_graphs.minors.search import UNDECIDED
from bench_graphs.minors.settings import BoundedSettings, ExactSettings, ScreenedSettings, accepts
from bench_graphs.pairs.random_pairs import build
from bench_graphs.pairs.settings import RandomSettings
from suites.peers.enumeration import enumerate_pairs
from tests.bench_graphs.minors.definition import awkward_graph


@pytest.mark.parametrize("labelled", [False, True])
def test_exact_is_always_right(labelled):
    rng = np.random.default_rng(0)
    pairs = GraphPairs(*(Graphs.from_networkx(awkward_graph(size, rng) for _ in range(300)) for size in (8, 5)))
    labels = enumerate_pairs(pairs.parents.bit_rows(), pairs.children.bit_rows(), labelled).astype(int)
    assert 0 < labels.sum() < len(labels)
    model = Search(ExactSettings(labelled), 0).fit(pairs, 1 - labels)
    assert (model.predict(pairs) == labels).all()


def test_a_bounded_search_is_never_wrong_and_decides_more_with_more_steps():
    data = build(RandomSettings(nodes=9, pairs=300), 0)
    search, open_before = Search(BoundedSettings(), 0), np.ones(300, dtype=bool)
    counts = []
    for steps in (1, 100, 300, 10**9):
        verdicts = search.verdicts(data.inputs, steps)
        still_open = verdicts == UNDECIDED
        assert (verdicts == data.labels)[~still_open].all() and not (still_open & ~open_before).any()
        assert not search.predict(data.inputs, steps)[still_open].any()
        open_before = still_open
        counts.append(still_open.sum())
    assert 300 == counts[0] > counts[1] > counts[2] > counts[3] == 0


def test_a_screened_search_mends_the_doubtful_share_of_the_counts():
    data = build(RandomSettings(nodes=10, pairs=600), 0)
    pairs, labels = data.inputs, data.labels.astype(int)
    screened = ScreenedSearch(ScreenedSettings(steps=10**9), 0).fit(pairs, labels)
    guessed, confidence = EdgeCount(NoSettings(), 0).fit(pairs, labels).guess(pairs)
    doubtful, sure = confidence < np.sort(confidence)[179], confidence > np.sort(confidence)[179]
    found = screened.predict(pairs, 30)
    assert (found == labels)[doubtful].all() and (found == guessed)[sure].all()
    assert (screened.predict(pairs, 100) == labels).all() and (guessed != labels)[doubtful].any()


def test_a_budget_is_the_share_searched_even_if_the_control_knows_nothing():
    data = build(RandomSettings(nodes=8, pairs=600), 0)
    screened, searched = ScreenedSearch(ScreenedSettings(), 0), []
    screened.control.guess = lambda pairs: Guesses(np.zeros(len(pairs), int), np.full(len(pairs), 0.5))
    screened.fit(data.inputs[::2], data.labels[::2].astype(int))
    screened.search.verdicts = lambda pairs, _: searched.append(len(pairs)) or np.zeros(len(pairs))
    screened.predict(data.inputs[1::2], 20)
    assert searched[0] / 300 == pytest.approx(0.2, abs=0.08)


def test_data_that_it_would_misjudge_is_refused():
    accepts(ExactSettings(), {"max_vertices": 64})
    with pytest.raises(InputError, match="up to 64 vertices"):
        accepts(ExactSettings(), {"max_vertices": 65})
    with pytest.raises(InputError, match=r"classifier\.exact\.labelled=true"):
        accepts(ExactSettings(), {"labelled": True})
