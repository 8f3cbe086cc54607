"""Training a Matérn-½ process for each channel by marginal likelihood (Algorithm 1 and section D.4)."""

import cmath
from collections.abc import Iterator

import gpytorch
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from bench_core import compiled
from bench_core.learning import train
from bench_series.process.posterior import VACUUM, Prior
from bench_series.series import Floats, Series

EPOCHS = 20
BATCH_SIZE = 50
LEARNING_RATE = 0.1
_STEP = 1e-30


class MaternProcess(gpytorch.Module):
    """A constant mean, a scaled Matérn-½ kernel and Gaussian noise, over times in [0, 1]."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        batch = torch.Size([channels])
        self.mean = gpytorch.means.ConstantMean(batch_shape=batch)
        matern = gpytorch.kernels.MaternKernel(nu=0.5, batch_shape=batch)
        self.kernel = gpytorch.kernels.ScaleKernel(matern, batch_shape=batch)
        self.likelihood = gpytorch.likelihoods.GaussianLikelihood(batch_shape=batch)

    def hyperparameters(self, length: int) -> Tensor:
        """A row for each channel, with the fields of a `Prior` on a grid of that length."""
        lengthscale_steps = self.kernel.base_kernel.lengthscale.flatten() * max(length - 1, 1)
        columns = [self.mean.constant, self.kernel.outputscale, lengthscale_steps, self.likelihood.noise.flatten()]
        return torch.stack(columns, dim=1)

    def log_likelihood(self, series: Series) -> Tensor:
        """The sum over the tracks, less its constant."""
        rows = self.hyperparameters(series.length)
        value, gradient = _value_and_gradient(series.offsets, series.times, series.values, rows.detach().numpy())
        return value + ((rows - rows.detach()) * torch.from_numpy(gradient)).sum()


def fit_priors(series: Series, seed: int) -> list[Prior]:
    """The hyperparameters that Adam finds. A channel whose values are all 0 tells nothing, and stays in the vacuum."""
    process = MaternProcess(len(series.channels)).double()
    optimiser = torch.optim.Adam(process.parameters(), lr=LEARNING_RATE)
    rng = np.random.default_rng(seed)

    def loss(indices: NDArray[np.int64]) -> Iterator[Tensor]:
        yield -process.log_likelihood(series[indices]) / len(indices)

    list(train(optimiser, loss, (rng.permutation(len(series)) for _ in range(EPOCHS)), BATCH_SIZE))
    rows = zip(series.channels, process.hyperparameters(series.length).tolist(), strict=True)
    return [Prior(*row) if series.pick([name]).values.any() else VACUUM for name, row in rows]


@compiled
def _value_and_gradient(
    offsets: NDArray[np.int64], times: Floats, values: Floats, rows: Floats
) -> tuple[float, Floats]:
    """Each derivative is by a complex step: f(x + ih) = f(x) + ih f'(x), to rounding."""
    value, gradient = 0.0, np.zeros(rows.shape)
    stepped = np.empty(4, dtype=np.complex128)
    for track in range(len(offsets) - 1):
        channel, start, end = track % len(rows), offsets[track], offsets[track + 1]
        for column in range(4):
            for place in range(4):
                stepped[place] = complex(rows[channel, place], _STEP * (place == column))
            found = _log_likelihood(times[start:end], values[start:end], stepped)
            gradient[channel, column] += found.imag / _STEP
        value += found.real
    return value, gradient


@compiled
def _log_likelihood(times: Floats, values: Floats, hyperparameters: NDArray[np.complex128]) -> complex:
    """The process is Markov, so a Kalman filter gives the law of each value after those before it."""
    mean, variance, lengthscale, noise = hyperparameters
    level, doubt, total = 0j, variance, 0j
    for place in range(len(times)):
        memory = cmath.exp((times[max(place - 1, 0)] - times[place]) / lengthscale)
        level, doubt = memory * level, variance + memory * memory * (doubt - variance)
        error, spread = values[place] - mean - level, doubt + noise
        total -= (error * error / spread + cmath.log(spread)) / 2
        level, doubt = level + error * doubt / spread, doubt * noise / spread
    return total
