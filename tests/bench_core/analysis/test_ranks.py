import numpy as np
import pandas as pd
import pytest
from aeon.benchmarking.stats import check_friedman, wilcoxon_test
from scipy import stats

from bench_core.analysis import holm, rank_methods
from tests.bench_core.analysis.simulation import Method, simulate


def scores_of(seed, datasets, digits=12):
    rng = np.random.default_rng(seed)
    values = rng.random(datasets) + 0.1 * rng.normal(size=(4, datasets)) + np.array([[0], [0.02], [0.1], [0.3]])
    return pd.DataFrame(values.round(digits), index=list("abcd"))


@pytest.mark.parametrize(("seed", "datasets"), [(0, 6), (1, 12), (2, 30)])
def test_ranks_and_tests_are_those_of_aeon_and_scipy(seed, datasets):
    scores = scores_of(seed, datasets)
    ranks, friedman_p, tests = rank_methods(scores)
    theirs = stats.rankdata(-scores, axis=0)
    assert ranks.sort_index().tolist() == pytest.approx(theirs.mean(axis=1))
    assert friedman_p == pytest.approx(stats.friedmanchisquare(*scores.to_numpy()).pvalue)
    assert friedman_p == pytest.approx(check_friedman(theirs.T))  # Its code wants datasets first; its docs do not.
    one_sided = wilcoxon_test(scores.loc[ranks.index].to_numpy().T, list(ranks.index))[np.triu_indices(4, 1)]
    for test, half in zip(tests, one_sided, strict=True):
        assert test.p == pytest.approx(stats.wilcoxon(scores.loc[test.first], scores.loc[test.second]).pvalue)
        assert half > 0.5 or test.p == pytest.approx(2 * half)
    assert [test.p_adjusted for test in tests] == pytest.approx(holm([test.p for test in tests]))


def test_with_ties_the_test_is_scipys_permutation_test():
    scores = scores_of(3, 8, digits=1)
    for test in rank_methods(scores).tests[:3]:
        leads = (scores.loc[test.first] - scores.loc[test.second]).round(6)
        assert test.p == pytest.approx(stats.wilcoxon(leads, method=stats.PermutationMethod()).pvalue)


def test_a_bar_joins_only_methods_that_are_not_shown_to_differ():
    found = rank_methods(scores_of(2, 30))
    assert found.cliques() == [[each for each in found.ranks.index if each in "ab"]]
    assert rank_methods(pd.DataFrame(np.ones((3, 5)), index=list("abc"))).cliques() == [list("abc")]


def test_the_table_marks_the_best_and_a_method_that_lacks_a_dataset_is_not_ranked():
    methods = [Method("a", 0.9), Method("b", 0.89), Method("c", 0.6), Method("d", fails=lambda size, seed: True)]
    study = simulate(methods, datasets=list("uvwxyz"), seeds=5, examples=60)
    table, by_seed = study.table(), study.finished.groupby(["classifier", "dataset"])["accuracy"]
    assert table.xs("mean", axis=1, level=1).loc["a":"c"].to_numpy() == pytest.approx(
        by_seed.mean().unstack().to_numpy()
    )
    assert table.xs("spread", axis=1, level=1).loc["a":"c"].to_numpy() == pytest.approx(
        by_seed.std().unstack().to_numpy()
    )
    assert table.xs("best", axis=1, level=1).sum(axis=1).tolist() == [6, 6, 0, 0]
    assert set(study.ranks().index) == set("abc") and study.ranks().loc["c", "rank"] == 3
    assert "Not ranked, for lack of a result on some dataset: d." in study._repr_html_()
