from dataclasses import replace
from itertools import count

import numpy as np
import pytest
from scipy.stats import binom

from bench_core.analysis import trials_estimate, trials_needed, vote_error, voting_table
from bench_core.analysis.voting import vote_error_with_abstentions, votes
from tests.bench_core.analysis.simulation import Method, simulate


def by_definition(p, trials):
    right = np.arange(trials + 1)
    return binom.pmf(right, trials, p) @ ((2 * right < trials) + (2 * right == trials) / 2)


@pytest.mark.parametrize("p", [0.0, 0.3, 0.5, 0.62, 1.0])
def test_vote_error_is_the_binomial_tail(p):
    trials = [0, 1, 2, 3, 10, 101]
    assert vote_error(p, trials) == pytest.approx([by_definition(p, n) for n in trials])


@pytest.mark.parametrize(("cast", "trials"), [(0.3, 1), (0.02, 5), (0.3, 41), (0.05, 500)])
def test_abstentions_thin_the_votes(cast, trials):
    expected = sum(binom.pmf(votes, trials, cast) * by_definition(0.7, votes) for votes in range(min(trials, 80) + 1))
    assert vote_error_with_abstentions(0.7, cast, trials) == pytest.approx(expected, abs=1e-3)


def test_the_estimate_has_the_known_constants():
    assert trials_estimate(0.6, 0.99) == pytest.approx(1.645**2 / 0.02, rel=1e-3)
    assert trials_estimate([0.55, 0.5, 0.2], 0.97) == pytest.approx([1.330**2 / 0.005, np.inf, np.inf], rel=1e-3)


def test_trials_needed_is_the_first_count_that_suffices():
    shares = [0.56, 0.7, 0.9, 0.98, 1.0]
    expected = [next(n for n in count(1, 2) if by_definition(p, n) <= 0.03) for p in shares]
    assert trials_needed([*shares, 0.5, 0.1], 0.97).tolist() == [*expected, np.inf, np.inf]
    assert trials_needed([0.9, 1.0], 1.0).tolist() == [np.inf, 1]


def test_each_example_has_its_own_count_and_some_never_converge():
    study = simulate([Method("voter", 0.7, budgets=(1, 200), votes=True), Method("plain")], examples=4)
    key, point = study.results.loc[0, ["cell", "point"]]
    right = np.array([100, 70, 50, 20])  # of 100 votes in 200 trials
    tally = np.where(np.arange(2) == study.point(point).labels[:, None], right[:, None], 100 - right[:, None])
    study.records[key] = replace(study.cell(key), votes=tally)
    (row,) = voting_table(study, 0.97).itertuples()
    assert (row.one_trial, row.cast, row.never) == (0.6, 0.5, 0.5)
    assert row.example_mean == 1 + trials_needed(0.7, 0.97)
    assert row.exact == 2 * trials_needed(0.6, 0.97)


def test_independent_votes_follow_the_prediction_also_when_each_pools_many_shots():
    study = simulate([Method("voter", 0.6, budgets=(1, 25), votes=True)], examples=4000)
    measured = study.results["accuracy"].iloc[-1]
    study.results["budget"] *= 100
    (vote,) = votes(study, 0.97)
    assert vote.pooled
    assert vote.predicted_accuracy(2500) == pytest.approx(measured, abs=0.02)
    assert vote.predicted_accuracy(100) == pytest.approx(0.6, abs=0.01)
