"""Training the Matérn-½ process by marginal likelihood (Algorithm 1 and section D.4 of the supplement)."""

from collections.abc import Iterator

import gpytorch
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from bench_core.learning import train
from bench_series.process.posterior import Prior
from bench_series.series import Floats, Series

EPOCHS = 20
BATCH_SIZE = 50
LEARNING_RATE = 0.1


class MaternProcess(gpytorch.Module):
    """A constant mean, a scaled Matérn-½ kernel and Gaussian noise, over times in [0, 1]."""

    def __init__(self) -> None:
        super().__init__()
        self.mean = gpytorch.means.ConstantMean()
        self.kernel = gpytorch.kernels.ScaleKernel(gpytorch.kernels.MaternKernel(nu=0.5))
        self.likelihood = gpytorch.likelihoods.GaussianLikelihood()

    def log_likelihood(self, times: Tensor, values: Tensor) -> Tensor:
        """The sum over series observed at the same `times`, less its constant. `values` is (series, times)."""
        column = times[:, None]
        covariance = self.kernel.forward(column, column) + self.likelihood.noise * torch.eye(len(times))
        factor = torch.linalg.cholesky(covariance)
        whitened = torch.linalg.solve_triangular(factor, (values - self.mean.constant).T, upper=False)
        return -0.5 * whitened.square().sum() - len(values) * factor.diagonal().log().sum()


def fit_prior(series: Series, seed: int) -> Prior:
    """The hyperparameters that Adam finds. Series with the same times share one Cholesky factor."""
    process = MaternProcess().double()
    optimiser = torch.optim.Adam(process.parameters(), lr=LEARNING_RATE)
    rng = np.random.default_rng(seed)
    span = max(series.length - 1, 1)

    def loss(indices: NDArray[np.int64]) -> Iterator[Tensor]:
        for times, values in _by_times(series[indices]):
            yield -process.log_likelihood(torch.from_numpy(times / span), torch.from_numpy(values)) / len(indices)

    list(train(optimiser, loss, (rng.permutation(len(series)) for _ in range(EPOCHS)), BATCH_SIZE))
    return Prior(
        mean=process.mean.constant.item(),
        variance=process.kernel.outputscale.item(),
        lengthscale_steps=process.kernel.base_kernel.lengthscale.item() * span,
        noise_variance=process.likelihood.noise.item(),
    )


def _by_times(series: Series) -> list[tuple[Floats, Floats]]:
    groups: dict[bytes, tuple[Floats, list[Floats]]] = {}
    for times, values in series:
        groups.setdefault(times.tobytes(), (times, []))[1].append(values)
    return [(times, np.array(rows)) for times, rows in groups.values()]
