"""The semi-classical network: the PNN with momenta, symplectic layers and the symplectic softplus."""

from collections.abc import Callable, Iterator

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from bench_core import measure
from bench_series.networks.pnn import Pnn
from bench_series.series import Floats, Series


class Spnn(Pnn):
    """Beyond classifying, it describes itself in plain arrays to whatever compiles it for a device."""

    symplectic = True

    @property
    def beta(self) -> float:
        return self.settings.beta

    def workload(self, inputs: Series, budget: int) -> dict[str, float]:
        front_end = measure(lambda: self.posterior(inputs))
        return {"samples": budget, "modes": self.objective.modes, "front_end_seconds": front_end.seconds / len(inputs)}

    def generators(self) -> list[Floats]:
        """The Hamiltonian matrix of each layer, with all positions before all momenta."""
        return [generator.detach().cpu().double().numpy() for generator in self.network.generators()]

    def covariance_factors(self, inputs: Series) -> Iterator[Floats]:
        """The Cholesky factor of each distinct covariance among the inputs."""
        posterior = self.posterior(inputs)
        return map(posterior.factor, np.unique(posterior.patterns()))

    def logits_with(
        self, inputs: Series, samples: int, activation: Callable[[NDArray[np.float32]], NDArray[np.float32]]
    ) -> NDArray[np.float32]:
        """The logits behind `predict`, from the same noise, with another activation in place of the softplus."""

        def on_tensors(states: Tensor) -> Tensor:
            return torch.from_numpy(activation(states.cpu().numpy())).to(states)

        return self.logits(inputs, samples, on_tensors)
