import numpy as np
import pytest

from bench_core.analysis import pareto_front, races, scaling_table, tie_rate_table, time_table, time_to_target
from bench_core.analysis.sampling import Sample
from bench_core.analysis.targets import choose_budgets
from bench_core.analysis.totals import reigns, total_seconds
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


def test_two_seeds_give_an_interval_that_spans_both_and_no_more():
    study = simulate([Method("m", 1.0)], seeds=2)
    study.results.loc[1, "decision_seconds"] = 4e-3
    study.records[study.results["cell"][1]].decision_ranges[0][:] = 4e-3, 4e-3
    assert time_table(study).loc[0, ["seconds", "low", "high"]].tolist() == pytest.approx([2e-3, 1e-3 / 1.15, 4.6e-3])


def test_wide_intervals_make_a_close_case_and_no_tie():
    study = simulate([Method("a", 1.0, 4.6e-6), Method("b", 1.0, 41e-6)], target_accuracy=[0.9])
    study.records[study.results["cell"][1]].decision_ranges[0][0] = 1e-6
    (race,) = races(study)
    assert not race.tied and race.close and [each.key.method for each in race.challengers] == ["b"]


def test_a_disturbed_time_is_in_no_verdict_unless_another_seed_is_sound():
    methods = [Method("noisy", 1.0, 1e-6, disturbed=lambda size, seed: seed == 0), Method("calm", 1.0, 1e-3)]
    study = simulate(methods, sizes=(6, 7, 8), target_accuracy=[0.9])
    assert all(race.winner.key.method == "calm" and race.close for race in races(study))
    assert time_table(study).query("pareto")["method"].tolist() == ["calm"] * 3
    assert scaling_table(study)["method"].tolist() == ["calm"]
    (race,) = races(simulate(methods, seeds=2, target_accuracy=[0.9]))
    assert race.winner.key.method == "noisy" and not race.close


def test_one_input_at_a_time_has_its_own_winner():
    study = simulate([Method("batched", 1.0, 1e-6, overhead=1e-3), Method("lean", 1.0, 1e-5)], target_accuracy=[0.9])
    assert [races(study, alone)[0].winner.key.method for alone in (False, True)] == ["batched", "lean"]


def test_the_cheapest_method_by_queries_is_the_one_that_a_search_finds():
    rng = np.random.default_rng(0)
    for _ in range(10):
        costs = 10.0 ** rng.uniform([-3, -7], [2, -2], (8, 2))
        methods = [Method(f"m{at}", 1.0, seconds, fit=fit) for at, (fit, seconds) in enumerate(costs)]
        rulers = reigns(races(simulate(methods, examples=10))[0])
        for queries in np.geomspace(1, 1e10, 200):
            ruler = [each for each in rulers if each.queries <= queries][-1]
            excess = total_seconds(ruler.finish, queries) / np.min(costs @ [1, queries])
            assert excess <= (1.5 if ruler is rulers[0] else 1 + 1e-9)


def test_at_its_tie_rate_the_device_takes_as_long_as_the_winner():
    def rates(fixed, rate_hz):
        device = Method("optical", 0.8, 1.0, budgets=(100,), device=fixed + 100 / rate_hz, fixed=fixed)
        study = simulate([Method("cpu", 1.0, 1e-5), device], examples=2000, target_accuracy=[0.7, 0.97])
        return tie_rate_table(study), races(study)[0]

    table, _ = rates(4e-6, 1e3)
    assert table["rate_hz"].tolist() == pytest.approx([100 / 6e-6, np.inf]) and table["obstacle"][1] == "accuracy"
    _, race = rates(4e-6, table["rate_hz"][0])
    assert race.modelled[0].seconds == pytest.approx(race.winner.seconds)
    assert rates(2e-5, 1e3)[0].loc[0, ["rate_hz", "obstacle"]].tolist() == [np.inf, "loading"]
