from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest, ttest_1samp

from bench_core import InputError
from bench_core.analysis import control_tests, holm, paired_test, paired_tests
from tests.bench_core.analysis.simulation import Method, simulate
from tests.bench_core.analysis.test_accuracy import FEW_SEEDS, outcomes


@pytest.mark.parametrize(
    "design",
    [
        {"groups": 250},
        {"groups": 12},
        {"groups": 40, "group_size": 6, "group_share": 0.7},
        {"groups": 100, "seeds": 5, "group_share": 0.95},
        {"groups": 200, "seeds": 6, "group_share": 0.4, "seed_share": 0.05},
        *FEW_SEEDS[::2],
    ],
    ids=["independent", "few", "grouped", "seeds reuse the data", "seeds differ", "two", "three", "four"],
)
def test_equal_classifiers_are_called_different_no_more_often_than_the_level(design):
    rng = np.random.default_rng(2)
    tests = [paired_test(outcomes(rng, 0.8, **design)[0], *outcomes(rng, 0.8, **design)) for _ in range(800)]
    assert np.mean([p < 0.05 for _, p in tests]) <= 0.065  # the level, and two standard errors of the simulation
    assert np.mean([low <= 0 <= high for (_, low, high), _ in tests]) >= 0.93


@pytest.mark.parametrize(("wins", "losses"), [(30, 15), (12, 3), (8, 8), (60, 50)])
def test_independent_examples_give_mcnemars_exact_test(wins, losses):
    first = np.array([1] * wins + [0] * losses + [1] * 400)
    second = np.array([0] * wins + [1] * losses + [1] * 400)
    difference, p = paired_test(first, second)
    assert difference.value == pytest.approx((wins - losses) / len(first))
    assert p == pytest.approx(binomtest(wins, wins + losses).pvalue)


def test_with_three_seeds_of_fresh_data_the_test_is_students_on_their_leads():
    rng = np.random.default_rng(0)
    first, second = rng.random((3, 5000)) < [[0.7], [0.8], [0.9]], rng.random((3, 5000)) < 0.6
    _, p = paired_test(first.ravel(), second.ravel(), seeds=np.repeat(range(3), 5000))
    assert p == pytest.approx(ttest_1samp(first.mean(axis=1) - second.mean(axis=1), 0).pvalue, rel=0.02)


def test_holm_steps_down():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.01, 0.2], family=10) == pytest.approx([0.1, 1.0])


@pytest.mark.parametrize("count", [6, 35])
def test_among_many_equal_classifiers_any_difference_is_rare(count):
    table = paired_tests(simulate([Method(f"m{index}") for index in range(count)], sizes=range(1, 101)))
    assert table.groupby("size")["different"].any().mean() <= 0.05
    assert (table["p"] < 0.05).groupby(table["size"]).any().mean() > 0.2  # what the correction prevents


def test_methods_are_compared_on_the_seeds_that_both_finished():
    study = simulate([Method("a", 0.9, fails=lambda size, seed: seed == 0), Method("b", 0.6)], seeds=3)
    means = study.results.query("seed > 0").groupby("classifier")["accuracy"].mean()
    (row,) = paired_tests(study, [("b", "a")]).itertuples()
    assert row.difference == pytest.approx(means["b"] - means["a"]) and row.different


def test_only_a_better_classifier_beats_the_control():
    methods = [Method("count", 0.7), Method("same", 0.7), Method("better", 0.95), Method("worse", 0.4)]
    table = control_tests(simulate(methods, sizes=(6, 7), control="count"))
    assert table.groupby("first")["beats"].sum().to_dict() == {"better": 2, "same": 0, "worse": 0}
    assert table.groupby("first")["standing"].first().to_dict() == {
        "better": "yes",
        "same": "not shown",
        "worse": "worse",
    }
    assert control_tests(simulate(methods, control="absent")).empty


def test_a_small_lead_of_one_model_is_narrow_however_large_the_test_set():
    study = simulate(
        [Method("count", 0.7), Method("small", 0.72), Method("large", 0.9)], examples=50_000, control="count"
    )
    study.records["p0"] = replace(study.records["p0"], train_count=750)
    assert control_tests(study).set_index("first")["standing"].to_dict() == {"large": "yes", "small": "narrowly"}


def test_the_winner_on_the_shared_seeds_comes_first():
    study = simulate([Method("a", 0.8, fails=lambda size, seed: seed > 0), Method("b", 0.5)], seeds=3, examples=2000)
    shared = study.results.query("classifier == 'b' and seed == 0").iloc[0]
    study.cell(shared["cell"]).predictions[-1] = study.point(shared["point"]).labels
    (row,) = paired_tests(study).itertuples()
    assert (row.first, row.different) == ("b", True) and 0.15 < row.low < row.difference < row.high < 0.25


def test_an_unknown_method_is_refused():
    with pytest.raises(InputError, match="typo"):
        paired_tests(simulate([Method("a")]), [("a", "typo")])
