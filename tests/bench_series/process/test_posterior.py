import gpytorch
import numpy as np
import pytest
import torch
from scipy.linalg import block_diag

from bench_series import Series
from bench_series.process.posterior import VACUUM, Prior, condition
from bench_series.process.prior import MaternProcess, fit_priors
from tests.bench_series.examples import ragged

PRIOR = Prior(mean=0.4, variance=1.7, lengthscale_steps=2.5, noise_variance=0.2)


class Reference(gpytorch.models.ExactGP):
    """gpytorch's own exact inference, with the hyperparameters of PRIOR."""

    def __init__(self, times, values):
        process = MaternProcess(1).double()
        process.mean.constant, process.likelihood.noise = PRIOR.mean, PRIOR.noise_variance
        process.kernel.outputscale, process.kernel.base_kernel.lengthscale = PRIOR.variance, PRIOR.lengthscale_steps
        super().__init__(torch.tensor(times)[None, :, None], torch.tensor(values)[None], process.likelihood)
        self.process = process

    def forward(self, times):
        return gpytorch.distributions.MultivariateNormal(self.process.mean(times), self.process.kernel(times))


@pytest.mark.parametrize("seed", range(3))
def test_the_recursion_gives_gpytorchs_posterior(seed):
    series = ragged(seed)
    posterior = condition([PRIOR], series)
    for index, observed in enumerate(series):
        with torch.no_grad():
            expected = Reference(*observed).eval()(torch.arange(series.length).double())
            np.testing.assert_allclose(posterior.means[index], expected.mean[0], atol=1e-6)
            factor = np.linalg.cholesky(expected.covariance_matrix[0])
        np.testing.assert_allclose(posterior.factor(index), factor, atol=1e-6)


def test_the_likelihood_and_its_gradient_are_gpytorchs():
    times, values = np.array([0, 0.1, 0.7, 1.0]), np.array([1, -1, 0.3, 2])
    model = Reference(times, values)
    expected = model.likelihood(model(*model.train_inputs)).log_prob(model.train_targets).sum()
    found = model.process.log_likelihood(Series.from_counts([4], 8 * times, values, 9))
    assert found.item() - 2 * np.log(2 * np.pi) == pytest.approx(expected.item())
    ours, theirs = (torch.autograd.grad(each, list(model.process.parameters())) for each in (found, expected))
    assert [each.item() for each in ours] == pytest.approx([each.item() for each in theirs])


def test_channels_are_independent_and_an_empty_one_keeps_its_prior():
    series, priors = ragged(0, count=20, channels=3), [PRIOR, Prior(-1, 0.5, 9, 0.01), VACUUM]
    joint = condition(priors, series)
    alone = [condition([prior], series.pick([name])) for prior, name in zip(priors, series.channels, strict=True)]
    np.testing.assert_array_equal(joint.means, np.hstack([each.means for each in alone]))
    np.testing.assert_array_equal(joint.factor(5), block_diag(*(each.factor(5) for each in alone)))
    np.testing.assert_allclose(alone[2].factor(5), np.eye(7), atol=1e-9)
    (empty, *_), lags = np.flatnonzero(series.counts[::3] == 0), np.abs(np.arange(7) - np.arange(7)[:, None])
    np.testing.assert_allclose(alone[0].means[empty], PRIOR.mean)
    np.testing.assert_allclose(alone[0].factor(empty) @ alone[0].factor(empty).T, 1.7 * np.exp(-lags / 2.5))


def test_samples_have_the_covariance_of_algorithm_2():
    posterior, length, modes = condition([PRIOR], ragged(1)), 7, 14
    basis = np.eye(2 * modes, dtype=np.float32)[None]
    posterior.correlate(basis, np.array([2]), modes)
    covariance = posterior.factor(2) @ posterior.factor(2).T
    expected = np.eye(2 * modes)
    expected[:length, :length] = covariance
    expected[modes : modes + length, modes : modes + length] = np.linalg.inv(covariance)
    np.testing.assert_allclose(basis[0].T @ basis[0], expected, atol=1e-5)


def test_only_series_with_the_same_times_share_a_pattern():
    series = Series.from_rows([[1, np.nan, 2], [np.nan, 1, 2], [5, np.nan, 0]])
    assert condition([PRIOR], series).patterns().tolist() == [0, 1, 0]


def test_training_recovers_the_process_behind_the_data():
    grid = np.arange(30)
    covariance = PRIOR.variance * np.exp(-np.abs(grid - grid[:, None]) / 6) + PRIOR.noise_variance * np.eye(30)
    rows = np.random.default_rng(0).multivariate_normal(np.full(30, PRIOR.mean), covariance, 400)
    level, found, empty = fit_priors(Series.from_rows(np.stack([rows[:, [0] * 30], rows, np.nan * rows], 1)), seed=0)
    assert level.lengthscale_steps > 100 and empty == VACUUM
    assert found.mean == pytest.approx(PRIOR.mean, abs=0.15)
    assert (found.variance, found.lengthscale_steps, found.noise_variance) == pytest.approx((1.7, 6, 0.2), rel=0.25)
