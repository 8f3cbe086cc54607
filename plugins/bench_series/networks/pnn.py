"""The probabilistic numeric network: samples of each series' posterior pass through three layers."""

import hashlib
import math
from dataclasses import asdict
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from bench_core import derive_seed
from bench_series.devices import find_device
from bench_series.networks.layers import Activation, Affine, ExponentialLayers, Layers
from bench_series.networks.objective import Batch, Objective
from bench_series.networks.training import train_network
from bench_series.process.posterior import Posterior, condition
from bench_series.process.prior import fit_priors
from bench_series.scaling import Scaling
from bench_series.series import Series
from bench_series.settings import PnnSettings

_CHUNK_ROWS = 1000
"""Samples that are classified together."""


class Pnn:
    symplectic = False

    def __init__(self, settings: PnnSettings, seed: int) -> None:
        self.settings, self.seed = settings, seed

    def fit(self, inputs: Series, labels: NDArray[np.integer]) -> Self:
        rng = torch.Generator().manual_seed(derive_seed(self.seed, "fit"))
        self.device = find_device(self.settings.device)
        self.scaling = Scaling.of(inputs)
        self.priors = fit_priors(self.scaling(inputs), derive_seed(self.seed, "prior"))
        classes = int(labels.max()) + 1
        # Each logit is read from a position of its own, so many classes on a short grid need more channels.
        modes = inputs.length * max(
            self.settings.layer_channels(len(inputs.channels)), math.ceil(classes / inputs.length)
        )
        self.objective = Objective(modes, self.settings.beta, self.symplectic)
        self.network = ExponentialLayers(modes, classes, self.symplectic, rng).to(self.device)
        draw = BatchSampler(self.posterior(inputs), labels, self.objective, self.settings, rng)

        def batch_loss(indices: NDArray[np.int64]) -> Tensor:
            return self.objective.loss(self.network(), draw(indices))

        self.losses = train_network(self.network, batch_loss, labels, self.settings, rng)
        self.layers = Layers(*(Affine(weight.detach(), bias.detach()) for weight, bias in self.network()))
        return self

    def predict(self, inputs: Series, budget: int = 100) -> NDArray[np.integer]:
        logits = self.logits(inputs, budget, self.objective.activation)
        if not (finite := np.isfinite(logits).all(axis=1)).all():
            raise OverflowError(f"series {finite.argmin()} of the batch overflows the network. Has it a wild value?")
        return logits.argmax(axis=1)

    def predict_proba(self, inputs: Series, budget: int = 100) -> NDArray[np.float64]:
        return torch.from_numpy(self.logits(inputs, budget, self.objective.activation)).double().softmax(1).numpy()

    def details(self) -> dict[str, Any]:
        return {"training_loss": self.losses[-1], "priors": [asdict(prior) for prior in self.priors]}

    def posterior(self, inputs: Series) -> Posterior:
        return condition(self.priors, self.scaling(inputs))

    def logits(self, inputs: Series, samples: int, activation: Activation) -> NDArray[np.float32]:
        """Shape (series, classes). Each series gets noise of its own, seeded by its content."""
        posterior = self.posterior(inputs)
        key = derive_seed(self.seed, "predict").to_bytes(4)
        seeds = [hashlib.blake2b(mean.tobytes(), digest_size=4, key=key).digest() for mean in posterior.means]
        rng = torch.Generator()
        logits = np.empty((len(inputs), self.network.classes), dtype=np.float32)
        size = max(1, _CHUNK_ROWS // samples)
        for start in range(0, len(inputs), size):
            indices = np.arange(start, min(start + size, len(inputs)))
            states = torch.empty(len(indices), samples, self.network.coordinates)
            for index, noise in zip(indices, states, strict=True):
                noise.normal_(generator=rng.manual_seed(int.from_bytes(seeds[index])))
            posterior.correlate(states.numpy(), indices, self.objective.modes)
            states[:, :, : posterior.means.shape[1]] += torch.from_numpy(posterior.means[indices, None]).float()
            logits[indices] = self.layers.logits(states.to(self.device), activation).cpu().numpy()
        return logits


class BatchSampler:
    """Draws training batches (Algorithm 2). Series that were observed at the same times share their noise."""

    def __init__(
        self,
        posterior: Posterior,
        labels: NDArray[np.integer],
        objective: Objective,
        settings: PnnSettings,
        rng: torch.Generator,
    ) -> None:
        self.posterior, self.objective, self.settings, self.rng = posterior, objective, settings, rng
        self.patterns = posterior.patterns()
        self.means = torch.tensor(posterior.means, dtype=torch.float32, device=settings.device)
        self.labels = torch.tensor(labels, dtype=torch.int64, device=settings.device)

    def __call__(self, indices: NDArray[np.int64]) -> Batch:
        distinct, patterns = np.unique(self.patterns[indices], return_inverse=True)
        modes, antithetic = self.objective.modes, self.settings.antithetic
        drawn = self.settings.samples // 2 if antithetic else self.settings.samples
        noise = torch.randn(len(distinct), drawn, 2 * modes if self.objective.symplectic else modes, generator=self.rng)
        self.posterior.correlate(noise.numpy(), distinct, modes)
        deviations = torch.cat([noise, -noise], 1) if antithetic else noise
        return Batch(self.means[indices], deviations.to(self.settings.device), patterns, self.labels[indices])
