import gpytorch
import numpy as np
import pytest
import torch

from bench_series import Series
from bench_series.process.posterior import Prior
from bench_series.process.prior import MaternProcess, fit_prior
from tests.bench_series.examples import ragged

PRIOR = Prior(mean=0.4, variance=1.7, lengthscale_steps=2.5, noise_variance=0.2)


class Reference(gpytorch.models.ExactGP):
    """gpytorch's own exact inference, with the hyperparameters of PRIOR."""

    def __init__(self, times, values):
        process = MaternProcess().double()
        process.mean.constant, process.likelihood.noise = PRIOR.mean, PRIOR.noise_variance
        process.kernel.outputscale, process.kernel.base_kernel.lengthscale = PRIOR.variance, PRIOR.lengthscale_steps
        super().__init__(torch.tensor(times), torch.tensor(values), process.likelihood)
        self.process = process

    def forward(self, times):
        return gpytorch.distributions.MultivariateNormal(self.process.mean(times), self.process.kernel(times))


@pytest.mark.parametrize("seed", range(3))
def test_the_recursion_gives_gpytorchs_posterior(seed):
    series = ragged(seed)
    posterior = PRIOR.condition(series)
    for index, observed in enumerate(series):
        with torch.no_grad():
            expected = Reference(*observed).eval()(torch.arange(series.length).double())
            np.testing.assert_allclose(posterior.means[index], expected.mean, atol=1e-6)
            factor = np.linalg.cholesky(expected.covariance_matrix)
        np.testing.assert_allclose(posterior.factor(index), factor, atol=1e-6)


def test_the_likelihood_is_gpytorchs():
    times, values = np.array([0, 0.5, 3, 4.0]), np.array([[1, -1, 0.3, 2], [0, 0.2, 1, 1.0]])
    models = [Reference(times, row) for row in values]
    expected = sum(model.likelihood(model(*model.train_inputs)).log_prob(model.train_targets) for model in models)
    found = models[0].process.log_likelihood(torch.tensor(times), torch.tensor(values))
    assert found.item() - values.size / 2 * np.log(2 * np.pi) == pytest.approx(expected.item())


def test_samples_have_the_covariance_of_algorithm_2():
    posterior, length, modes = PRIOR.condition(ragged(1)), 7, 14
    basis = np.eye(2 * modes, dtype=np.float32)[None]
    posterior.correlate(basis, np.array([2]), modes)
    covariance = posterior.factor(2) @ posterior.factor(2).T
    expected = np.eye(2 * modes)
    expected[:length, :length] = covariance
    expected[modes : modes + length, modes : modes + length] = np.linalg.inv(covariance)
    np.testing.assert_allclose(basis[0].T @ basis[0], expected, atol=1e-5)


def test_only_series_with_the_same_times_share_a_pattern():
    series = Series.from_rows([[1, np.nan, 2], [np.nan, 1, 2], [5, np.nan, 0]])
    assert PRIOR.condition(series).patterns().tolist() == [0, 1, 0]


def test_training_recovers_the_process_behind_the_data():
    grid = np.arange(30)
    covariance = PRIOR.variance * np.exp(-np.abs(grid - grid[:, None]) / 6) + PRIOR.noise_variance * np.eye(30)
    rows = np.random.default_rng(0).multivariate_normal(np.full(30, PRIOR.mean), covariance, 400)
    found = fit_prior(Series.from_rows(rows), seed=0)
    assert found.mean == pytest.approx(PRIOR.mean, abs=0.15)
    assert (found.variance, found.lengthscale_steps, found.noise_variance) == pytest.approx((1.7, 6, 0.2), rel=0.25)
