"""The training loss of the PNN and SPNN: the cross-entropy of the logits averaged over samples (Algorithm 3)."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import linear

from bench_series.networks import kernels
from bench_series.networks.layers import Activation, Layers, softplus, symplectic_softplus

_CHUNK_ROWS = 1300
"""Samples that go forward and back together, so that they stay in the cache."""


@dataclass(frozen=True)
class Batch:
    """Sample s of series b is `means[b] + deviations[patterns[b], s]`, so the first layer sees each deviation once."""

    means: Tensor
    deviations: Tensor
    patterns: NDArray[np.int64]
    labels: Tensor


@dataclass(frozen=True)
class Objective:
    modes: int
    beta: float
    symplectic: bool

    @property
    def activation(self) -> Activation:
        return partial(symplectic_softplus if self.symplectic else softplus, beta=self.beta)

    def loss(self, layers: Layers, batch: Batch) -> Tensor:
        centres = linear(batch.means, layers.first.weight[:, : batch.means.shape[1]], layers.first.bias)
        deviations = linear(batch.deviations, layers.first.weight)
        if centres.is_cpu and centres.dtype == torch.float32:
            return _FusedLoss.apply(self, batch, centres, deviations, *layers.second, *layers.readout)
        logits = layers.finish(centres[:, None] + deviations[torch.from_numpy(batch.patterns)], self.activation)
        return torch.nn.functional.cross_entropy(logits, batch.labels)


class _FusedLoss(torch.autograd.Function):
    """The loss after the first layer. The gradients are found on the way, a few series at a time."""

    @staticmethod
    def forward(ctx: Any, objective: Objective, batch: Batch, *tensors: Tensor) -> Tensor:
        centres, deviations, weight, bias, readout, readout_bias = (tensor.detach() for tensor in tensors)
        ctx.gradients = [tensor.new_zeros(tensor.shape) for tensor in tensors]
        for_centres, for_deviations, for_weight, for_bias, for_readout, for_readout_bias = ctx.gradients
        count, (_, samples, coordinates) = len(centres), deviations.shape
        shape = (objective.modes, np.float32(objective.beta))
        size = min(count, max(1, _CHUNK_ROWS // samples))
        scratch = np.empty((3, size, samples, coordinates), dtype=np.float32)
        pooled = torch.zeros(count, coordinates)
        targets = torch.nn.functional.one_hot(batch.labels, len(readout))
        logits, errors = torch.empty(2, *targets.shape)
        for start in range(0, count, size):
            chunk = slice(start, start + size)
            patterns = batch.patterns[chunk]
            hidden, first_tape, second_tape = (array[: len(patterns)] for array in scratch)

            kernels.enter(centres[chunk].numpy(), deviations.numpy(), patterns, *shape, hidden, first_tape)
            # The large products are NumPy's, as torch's library is slower on AMD processors.
            rows = hidden.reshape(-1, coordinates)
            states = (rows @ weight.numpy().T).reshape(hidden.shape)
            torch.from_numpy(states).add_(bias)
            kernels.pool(states, *shape, second_tape, pooled[chunk].numpy())
            logits[chunk] = torch.addmm(readout_bias, pooled[chunk], readout.T)

            errors[chunk] = torch.nn.functional.hardshrink((logits[chunk].softmax(1) - targets[chunk]) / count, 1e-18)
            shared = errors[chunk] @ readout / samples
            kernels.unpool(shared.numpy(), second_tape, *shape, states, for_bias.numpy())
            for_rows = states.reshape(rows.shape)
            for_weight += torch.from_numpy(for_rows.T @ rows)
            pulled = (for_rows @ weight.numpy()).reshape(hidden.shape)
            kernels.leave(pulled, first_tape, patterns, *shape, for_centres[chunk].numpy(), for_deviations.numpy())
        for_readout += errors.T @ pooled
        for_readout_bias += errors.sum(0)
        return torch.nn.functional.cross_entropy(logits, batch.labels)

    @staticmethod
    def backward(ctx: Any, factor: Tensor) -> tuple[Tensor | None, ...]:
        return None, None, *(factor * gradient for gradient in ctx.gradients)
