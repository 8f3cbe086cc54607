"""The semi-classical network: the PNN with momenta, symplectic layers and the symplectic softplus."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from bench_core import measure
from bench_series.networks.pnn import Pnn
from bench_series.process.posterior import Posterior
from bench_series.series import Floats, Series

LEAST_SCALE = 0.1
"""Of a position given the one before it. Its momentum gets the inverse, which must not swamp the layers."""


class Spnn(Pnn):
    """Beyond classifying, it describes itself in plain arrays to whatever compiles it for a device."""

    symplectic = True

    @property
    def beta(self) -> float:
        return self.settings.beta

    def posterior(self, inputs: Series) -> Posterior:
        exact = super().posterior(inputs)
        return replace(exact, scales=np.maximum(exact.scales, LEAST_SCALE))

    def workload(self, inputs: Series, budget: int) -> dict[str, float]:
        front_end = measure(lambda: self.posterior(inputs))
        return {"samples": budget, "modes": self.objective.modes, "front_end_seconds": front_end.seconds / len(inputs)}

    def generators(self) -> list[Floats]:
        """The Hamiltonian matrix of each layer, with all positions before all momenta."""
        return [generator.detach().cpu().double().numpy() for generator in self.network.generators()]

    def covariance_factors(self, inputs: Series) -> Iterator[list[Floats]]:
        """For each distinct covariance among the inputs, the Cholesky factor of each channel."""
        posterior = self.posterior(inputs)
        blocks = [slice(start, start + inputs.length) for start in range(0, posterior.means.shape[1], inputs.length)]
        for pattern in np.unique(posterior.patterns()):
            factor = posterior.factor(pattern)
            yield [factor[block, block] for block in blocks]

    def logits_with(
        self, inputs: Series, samples: int, activation: Callable[[NDArray[np.float32]], NDArray[np.float32]]
    ) -> NDArray[np.float32]:
        """The logits behind `predict`, from the same noise, with another activation in place of the softplus."""

        def on_tensors(states: Tensor) -> Tensor:
            return torch.from_numpy(activation(states.cpu().numpy())).to(states)

        return self.logits(inputs, samples, on_tensors)
