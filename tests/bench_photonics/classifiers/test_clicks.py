from itertools import product

import networkx as nx
import numpy as np
import pytest
from scipy.stats import chisquare
from thewalrus.quantum import Covmat, adj_to_qmat

from bench_core import InputError, compare
from bench_core.run import runner
from bench_graphs import Graphs
from bench_photonics import sample_graph
from bench_photonics.classifiers.clicks import click_svm
from bench_photonics.settings import ClickSettings

GRAPH = nx.lollipop_graph(3, 2)
GRAPH.edges[0, 1]["weight"] = 2.5


def chance_of(clicks, covariance):
    """By inclusion and exclusion, from the chances that sets of modes are dark."""
    total = 0.0
    for dark in map(np.array, product((0, 1), repeat=len(clicks))):
        if (dark | clicks).all():
            both = np.flatnonzero(np.tile(dark, 2))
            total += (-1) ** (dark @ clicks) / np.sqrt(np.linalg.det((covariance + np.eye(10))[np.ix_(both, both)] / 2))
    return total


def described(shots, **settings):
    return click_svm(ClickSettings(**settings), 0)._described(Graphs.from_networkx([GRAPH]), shots, "fit")


@pytest.mark.parametrize("features", ["mu", "nu"])
def test_the_features_follow_the_exact_probabilities_given_few_enough_clicks(features):
    covariance = Covmat(adj_to_qmat(nx.to_numpy_array(GRAPH), 5))
    expected = np.zeros(4)
    for pattern in (each for each in product((0, 1), repeat=5) if sum(each) <= 3):
        chance = chance_of(np.array(pattern), covariance)
        expected[sum(pattern) if features == "mu" else pattern[0] + 2 * pattern[1]] += chance
    found = described(200_000, features=features, modes=2, max_clicks=3)
    possible = expected > 1e-9
    assert found.features.sum() == pytest.approx(1) and found.shots == pytest.approx(200_000 / expected.sum(), rel=0.01)
    assert chisquare(200_000 * found.features[0, possible], 200_000 * expected[possible] / expected.sum()).pvalue > 1e-3


def test_mean_photons_sets_the_squeezing():
    assert sample_graph(GRAPH, 200_000, mean_photons=3, seed=0).sum(axis=1).mean() == pytest.approx(3, rel=0.02)
    with pytest.raises(InputError, match="limit of 30 dB"):
        sample_graph(GRAPH, 1, mean_photons=1e4)


@pytest.mark.end_to_end
def test_the_report_catches_a_lead_that_comes_from_the_order_of_the_vertices(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "write_outputs", lambda *_: None)
    rng, labels = np.random.default_rng(0), np.arange(60) % 2
    graphs = []
    for label in labels:  # The classes differ only in whether the hubs come first.
        graph = nx.gnp_random_graph(10, 0.4, int(rng.integers(2**31)))
        graphs.append(nx.to_numpy_array(graph, sorted(graph, key=graph.degree, reverse=bool(label))))
    settings = ["classifier.gbs_clicks={features:nu,budgets:[500]}", "runtimes=[]"]
    study = compare({"sorted": (graphs, labels)}, ["gbs_clicks", "spectral"], 1, 5, settings, tmp_path)
    clicks, spectral = study.results.itertuples()
    assert clicks.accuracy > 0.95 and clicks.shuffled < 0.7 and np.isnan(spectral.shuffled)
    assert "fall when it is shuffled: gbs_clicks on sorted" in study._repr_html_()
