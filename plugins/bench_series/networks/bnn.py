"""The baseline network: a plain perceptron with three layers."""

from functools import partial
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from bench_series.devices import find_device
from bench_series.networks.layers import FreeLayers, softplus
from bench_series.networks.training import train_network
from bench_series.scaling import Scaling
from bench_series.series import Series
from bench_series.settings import BnnSettings


class Bnn:
    def __init__(self, settings: BnnSettings, seed: int) -> None:
        self.settings, self.seed = settings, seed

    def fit(self, inputs: Series, labels: NDArray[np.integer]) -> Self:
        rng = torch.Generator().manual_seed(self.seed)
        self.device = find_device(self.settings.device)
        self.scaling = Scaling.of(inputs)
        channels, classes = len(inputs.channels), int(labels.max()) + 1
        modes = self.settings.layer_channels(channels) * inputs.length
        self.network = FreeLayers(channels * inputs.length, modes, classes, rng).to(self.device)
        states, targets = self._states(inputs), torch.tensor(labels, dtype=torch.int64, device=self.device)

        def batch_loss(indices: NDArray[np.int64]) -> Tensor:
            return torch.nn.functional.cross_entropy(self._logits(states[indices]), targets[indices])

        self.losses = train_network(self.network, batch_loss, labels, self.settings, rng)
        return self

    @torch.no_grad()
    def predict(self, inputs: Series) -> NDArray[np.integer]:
        return self._logits(self._states(inputs)).argmax(1).cpu().numpy()

    @torch.no_grad()
    def predict_proba(self, inputs: Series) -> NDArray[np.float64]:
        return self._logits(self._states(inputs)).double().softmax(1).cpu().numpy()

    def details(self) -> dict[str, Any]:
        return {"training_loss": self.losses[-1]}

    def _states(self, inputs: Series) -> Tensor:
        scaled = self.scaling(inputs)
        rows = scaled.packed() if self.settings.input == "packed" else scaled.interpolated()
        return torch.tensor(rows, dtype=torch.float32, device=self.device).flatten(1)[:, None]

    def _logits(self, states: Tensor) -> Tensor:
        return self.network().logits(states, partial(softplus, beta=self.settings.beta))
