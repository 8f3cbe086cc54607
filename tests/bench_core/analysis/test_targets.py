import numpy as np
import pytest

from bench_core.analysis import pareto_front, races, time_table, time_to_target
from bench_core.analysis.sampling import Sample
from bench_core.analysis.targets import choose_budgets
from tests.bench_core.analysis.simulation import Method, simulate

LADDER = {1: 0.55, 3: 0.65, 9: 0.75, 27: 0.85, 81: 0.86}


def climber(name="climber", **changes):
    return Method(
        name, lambda size, budget: LADDER[budget], lambda size, budget: 1e-6 * budget, budgets=tuple(LADDER), **changes
    )


def test_the_smallest_sufficient_budget_gives_the_time():
    table = time_to_target(simulate([climber(device=lambda size, budget: 1e-7 * budget)], examples=5000))
    assert table["reached"].tolist() == [True, True, True, False, False]
    assert table["certain"].all()
    assert table["budget"].tolist()[:3] == [3, 9, 27]
    assert table["seconds"].tolist() == pytest.approx([3e-6, 9e-6, 27e-6, np.nan, np.nan], nan_ok=True)


def test_many_budgets_do_not_reach_a_target_by_luck():
    rng = np.random.default_rng(0)
    sample = Sample(np.arange(100), np.zeros(100), np.ones(100))
    guesses = (rng.random((300, 30, 100)) < 0.5).astype(float)
    choices = [choose_budgets(sample, hits, (0.6,))[0] for hits in guesses]
    assert np.mean(guesses.mean(axis=2).max(axis=1) >= 0.6) > 0.5  # choosing on the scoring labels
    assert np.mean([choice.reached for choice in choices]) < 0.2
    assert np.mean([choice.reached and choice.certain for choice in choices]) <= 0.025
    assert np.mean([choice.accuracy for choice in choices]) == pytest.approx(0.5, abs=0.012)


def test_the_interval_covers_the_true_time_and_a_clear_target_is_reached():
    table = time_to_target(simulate([climber()], sizes=range(1, 301), examples=250, noise=0.03), [0.64, 0.74])
    truth = table["target"].map({0.64: 3e-6, 0.74: 9e-6})
    assert table["reached"].all()
    assert ((table["low"] <= truth) & (truth <= table["high"])).mean() >= 0.93


def test_intervals_of_time_over_seeds_cover_the_truth():
    table = time_table(simulate([Method("m", seconds=1e-3)], sizes=range(1, 401), seeds=4, examples=4, noise=0.3))
    assert 0.92 <= ((table["low"] <= 1e-3) & (table["high"] >= 1e-3)).mean() <= 0.98


def test_hosts_are_never_pooled():
    study = simulate([Method("m", 1.0, host=lambda size, seed: ["quick", "slow"][seed])], seeds=2)
    study.results.loc[study.results["host"] == "slow", "decision_seconds"] *= 100
    assert time_to_target(study, [0.9]).set_index("host")["seconds"].to_dict() == pytest.approx(
        {"quick": 1e-3, "slow": 0.1}
    )
    assert {race.host for race in races(study)} == {"quick", "slow"}


def test_the_pareto_front_follows_its_definition():
    rng = np.random.default_rng(0)
    for _ in range(50):
        points = rng.integers(6, size=(15, 2)).tolist()
        beaten = [
            any(t <= time and a >= accuracy and [t, a] != [time, accuracy] for t, a in points)
            for time, accuracy in points
        ]
        assert (~pareto_front(*np.transpose(points))).tolist() == beaten


def test_a_modelled_time_does_not_move_the_measured_front():
    study = simulate([Method("quick", 0.7, 1e-5), Method("optical", 0.99, 1.0, device=1e-9)])
    assert time_table(study)["pareto"].all() and time_table(study, "modelled")["pareto"].all()


@pytest.mark.parametrize(("device", "verdict"), [(1e-5, "sooner"), (0.95e-3, "tied"), (1.0, "later"), (None, None)])
def test_a_race_knows_ties_and_the_device(device, verdict):
    methods = [
        Method("a", 1.0, 1e-3),
        Method("b", 1.0, 1.05e-3),
        Method("c", 1.0, 1.0, device=device),
        Method("poor", 0.5, 1e-9),
    ]
    (race,) = races(simulate(methods, target_accuracy=[0.9]))
    assert race.winner.key.method == "a"
    assert [finish.key.method for finish in race.tied] == ["b"]
    assert race.device == verdict
