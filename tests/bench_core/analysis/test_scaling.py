import numpy as np
import pytest
from scipy.stats import linregress

from bench_core.analysis import find_crossover, fit_scaling, scaling_table
from bench_core.analysis.scaling import scalings
from tests.bench_core.analysis.simulation import Method, simulate

SIZES = np.arange(6.0, 13.0)


def noisy(rng, seconds, noise=0.1):
    return fit_scaling(SIZES, seconds * np.exp(noise * rng.normal(size=len(SIZES))))


def coverage(estimates, truth):
    return np.mean([low <= truth <= high for _, low, high in estimates])


def test_the_fit_is_least_squares_on_logarithms():
    fit = noisy(np.random.default_rng(0), SIZES**3)
    assert fit.exponent.value == pytest.approx(linregress(np.log(SIZES), np.log(fit.seconds)).slope)
    assert fit.growth.value == pytest.approx(np.exp(linregress(SIZES, np.log(fit.seconds)).slope))


def test_intervals_cover_the_exponent_and_the_growth():
    rng = np.random.default_rng(3)
    assert 0.93 <= coverage([noisy(rng, SIZES**3).exponent for _ in range(1000)], 3) <= 0.97
    assert 0.93 <= coverage([noisy(rng, 2**SIZES).growth for _ in range(1000)], 2) <= 0.97


def test_a_law_is_named_only_where_the_data_tell_them_apart():
    rng = np.random.default_rng(4)
    assert noisy(rng, SIZES**3, 0.005).better == "polynomial"
    assert noisy(rng, 3**SIZES, 0.005).better == "exponential"
    verdicts = [noisy(rng, SIZES**2, 0.2).better for _ in range(300)]
    assert verdicts.count("exponential") <= 15 and verdicts.count("undecided") > 200


def test_two_sizes_give_no_fit():
    assert fit_scaling([6, 7, 7, 8, 0], [1, 2, 2, np.nan, 1]) is None


@pytest.mark.parametrize(
    ("rival", "truth"),
    [((SIZES / 9.5) ** 4 * 9.5, 9.5), (2 ** (SIZES - 8) * 8, 8), ((SIZES / 15) ** 4 * 15, 15)],
    ids=["polynomial", "exponential", "extrapolated"],
)
def test_intervals_cover_the_crossover(rival, truth):
    rng = np.random.default_rng(5)
    found = [find_crossover(noisy(rng, SIZES), noisy(rng, rival)) for _ in range(300)]
    assert 0.92 <= coverage([crossover.size or [np.nan] * 3 for crossover in found], truth) <= 0.995
    status = "in range" if truth <= 12 else "extrapolated"
    assert np.mean([crossover.status == status and crossover.first_is_sooner for crossover in found]) > 0.95


def test_parallel_curves_do_not_cross():
    crossover = find_crossover(fit_scaling(SIZES, 5 * SIZES**2), fit_scaling(SIZES, SIZES**2))
    assert (crossover.status, crossover.size, crossover.first_is_sooner) == ("none", None, False)


def test_equal_methods_are_seldom_given_a_bounded_crossover():
    rng = np.random.default_rng(6)
    found = [find_crossover(noisy(rng, SIZES), noisy(rng, SIZES)).size for _ in range(200)]
    assert np.mean([size is not None and np.isfinite(size).all() for size in found]) <= 0.05


def test_the_table_fits_each_host_and_clock_alone():
    method = Method("m", 1.0, lambda size, _: size**3, device=lambda size, _: size, host=lambda size, seed: f"h{seed}")
    study = simulate([method, Method("poor", 0.5)], sizes=(4, 8, 16), seeds=2)
    assert scaling_table(study, 0.9)["exponent"].tolist() == pytest.approx([3, 3])
    assert scaling_table(study, clock="modelled")["exponent"].tolist() == pytest.approx([1, 1])
    assert set(scaling_table(study)["method"]) == {"m", "poor"}


def test_a_falling_time_is_not_extended():
    falling, steady = fit_scaling(SIZES, 10.0 ** (3 - SIZES / 2)), fit_scaling(SIZES, 1.7e-7 * SIZES**0.1)
    assert falling.predict([12, 24]) == pytest.approx([1e-3, 1e-3])
    assert find_crossover(falling, steady).status == "none"


def test_no_fit_passes_the_time_of_the_smallest_budget():
    def accuracy(size, budget):
        return 1.0 if budget >= {6: 1000, 7: 10}.get(size, 1) else 0.5

    study = simulate(
        [Method("m", accuracy, lambda _, budget: 1e-5 * budget, budgets=(1, 10, 1000))], sizes=range(6, 13)
    )
    (fit,) = scalings(study, 0.9).values()
    assert np.exp(fit.closer.at(SIZES)).min() < 0.5e-5 and fit.predict(SIZES).min() == pytest.approx(1e-5)
