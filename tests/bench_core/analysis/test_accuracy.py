import numpy as np
import pytest
from scipy.special import ndtr, ndtri
from scipy.stats import binomtest

from bench_core.analysis import accuracy_interval, accuracy_table
from tests.bench_core.analysis.simulation import Method, simulate

RUNS = 600


def outcomes(rng, truth, groups, group_size=1, seeds=1, group_share=0.0, seed_share=0.0):
    """Right or wrong with mean `truth`, from a normal score whose variance is shared out as given."""
    group, seed = np.indices((groups, seeds, group_size)).reshape(3, -1)[:2]
    score = (
        np.sqrt(group_share) * rng.normal(size=groups)[group]
        + np.sqrt(seed_share) * rng.normal(size=seeds)[seed]
        + np.sqrt(1 - group_share - seed_share) * rng.normal(size=len(group))
    )
    return score < ndtri(truth), group, seed


@pytest.mark.parametrize(
    ("truth", "design"),
    [
        (0.8, {"groups": 250}),
        (0.97, {"groups": 250}),
        (0.75, {"groups": 40, "group_size": 6, "group_share": 0.7}),
        (0.85, {"groups": 150, "seeds": 5, "group_share": 0.95}),
        (0.8, {"groups": 150, "seeds": 5}),
        (0.8, {"groups": 200, "seeds": 6, "group_share": 0.4, "seed_share": 0.05}),
    ],
    ids=["independent", "near one", "grouped", "seeds reuse the data", "seeds draw new data", "seeds differ"],
)
def test_intervals_cover_the_truth_at_about_their_stated_rate(truth, design):
    rng = np.random.default_rng(1)
    intervals = [accuracy_interval(*outcomes(rng, truth, **design)) for _ in range(RUNS)]
    assert 0.92 <= np.mean([low <= truth <= high for _, low, high in intervals]) <= 0.985


FEW_SEEDS = [
    {"groups": 200, "seeds": seeds, "group_share": group_share, "seed_share": seed_share}
    for seeds in (2, 3, 4)
    for group_share, seed_share in ((0.4, 0.05), (0.0, 0.01))
]


@pytest.mark.parametrize("design", FEW_SEEDS, ids=str)
def test_intervals_hold_with_a_few_seeds_that_differ(design):
    rng = np.random.default_rng(1)
    intervals = [accuracy_interval(*outcomes(rng, 0.8, **design)) for _ in range(RUNS)]
    assert np.mean([low <= 0.8 <= high for _, low, high in intervals]) >= 0.935


def test_the_same_simulation_exposes_an_interval_that_ignores_groups():
    rng = np.random.default_rng(1)
    intervals = [accuracy_interval(outcomes(rng, 0.75, 40, 6, group_share=0.7)[0]) for _ in range(200)]
    assert np.mean([low <= 0.75 <= high for _, low, high in intervals]) < 0.85


@pytest.mark.parametrize("right", [0, 700, 999, 1000])
def test_independent_examples_give_wilsons_interval(right):
    _, low, high = accuracy_interval(np.arange(1000) < right)
    assert (low, high) == pytest.approx(binomtest(right, 1000).proportion_ci(method="wilson"), abs=1e-4)


def test_repeating_a_cell_under_more_seeds_adds_no_certainty():
    correct = np.random.default_rng(0).random(100) < ndtr(1)
    repeated = accuracy_interval(np.tile(correct, 4), np.tile(np.arange(100), 4), np.repeat(np.arange(4), 100))
    assert repeated == pytest.approx(accuracy_interval(correct))


def test_one_group_tells_next_to_nothing():
    _, low, high = accuracy_interval([True] * 9 + [False], groups=[0] * 10)
    assert low < 0.1 and high > 0.99


def test_the_table_counts_failed_seeds_and_keeps_methods_that_never_finished():
    methods = [Method("flaky", fails=lambda size, seed: seed == 1), Method("broken", fails=lambda size, seed: True)]
    study = simulate(methods, seeds=3)
    table = accuracy_table(study).set_index("method")
    assert table.loc["flaky", ["seeds", "failed", "examples"]].tolist() == [2, 1, 400]
    assert table.loc["flaky", "accuracy"] == pytest.approx(study.results["accuracy"].mean())
    assert table.loc["broken", "failed"] == 3 and np.isnan(table.loc["broken", "accuracy"])
