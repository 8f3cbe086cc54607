"""Real learners under cross-validation. Each sees its own half of the features, so the two are equally good."""

import numpy as np
import pytest
from scipy.stats import binom, norm

from bench_core.analysis import accuracy_table, paired_tests
from bench_core.learning import deal_folds
from tests.bench_core.analysis.simulation import study_of

EXAMPLES, WIDTH = 120, 8


def nearest(known, labels, held, rng):
    distances = ((held[:, None] - known) ** 2).sum(axis=2)
    return distances[:, labels == 0].min(axis=1) - distances[:, labels == 1].min(axis=1)


def centroid(known, labels, held, rng):
    zero, one = known[labels == 0].mean(axis=0), known[labels == 1].mean(axis=0)
    return (held - (zero + one) / 2) @ (one - zero)


def fickle(known, labels, held, rng):
    """As a network that sometimes fails to train."""
    return centroid(known, labels, held, rng) if rng.random() < 0.7 else rng.normal(size=len(held))


def contest(learner, signals, seeds, metric, rng, folds=10, rare=0.5):
    labels = (np.arange(EXAMPLES) < rare * EXAMPLES).astype(int)
    deals = [deal_folds(labels, None, folds, rng.integers(2**32)) for _ in range(seeds)]
    answers = {}
    for name, signal in zip("ab", signals, strict=True):
        features, answers[name] = rng.normal(size=(EXAMPLES, WIDTH)) + signal * labels[:, None], []
        for deal in deals:
            scores = np.zeros(EXAMPLES)
            for tested in (deal == fold for fold in range(folds)):
                scores[tested] = learner(features[~tested], labels[~tested], features[tested], rng)
            answers[name].append(scores[:, None] if metric.startswith("au") else (scores > 0).astype(int))
    return study_of(answers, labels, deals, metric)


def share_called_different(runs, *setting, **options):
    rng = np.random.default_rng(0)
    return np.mean([paired_tests(contest(*setting, rng, **options))["different"].item() for _ in range(runs)])


@pytest.mark.parametrize("runs", [60, pytest.param(1000, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("learner", "signal", "seeds", "metric", "rare"),
    [
        (nearest, 0.0, 1, "accuracy", 0.5),
        (centroid, 0.0, 5, "accuracy", 0.5),
        (fickle, 1.0, 1, "accuracy", 0.5),
        (centroid, 0.1, 1, "balanced_accuracy", 0.2),
        (centroid, 0.0, 3, "auroc", 0.2),
        (centroid, 0.2, 1, "auprc", 0.2),
    ],
)
def test_equally_good_learners_are_called_different_no_more_often_than_the_level(
    learner, signal, seeds, metric, rare, runs
):
    share = share_called_different(runs, learner, (signal, signal), seeds, metric, rare=rare)
    assert share <= binom.ppf(0.95, runs, 0.05) / runs


@pytest.mark.parametrize("metric", ["accuracy", "balanced_accuracy", "auroc", "auprc"])
def test_a_better_learner_is_found(metric):
    assert share_called_different(20, centroid, (1.0, 0.1), 1, metric) >= 0.9


def test_the_interval_of_auroc_covers_the_true_area_though_examples_come_in_threes():
    rng, covered = np.random.default_rng(0), []
    groups = np.repeat(np.arange(150), 3)
    labels = (groups < 30).astype(int)
    for _ in range(200):
        scores = (rng.normal(size=150)[groups] + labels)[:, None]
        row = accuracy_table(study_of({"a": [scores]}, labels, [0 * labels], "auroc", groups)).iloc[0]
        covered.append(row["low"] <= norm.cdf(2**-0.5) <= row["high"])
    assert 0.92 <= np.mean(covered) < 1
