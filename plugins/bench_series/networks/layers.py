"""The three layers of each network, from learnable parameters to logits (section D.3 of the supplement)."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from bench_series.networks.exponential import exponential, leading_rows

Activation = Callable[[Tensor], Tensor]
SYMPLECTIC_SCALE = 0.1
"""The SPNN's initial parameters, relative to Kaiming's."""


class Affine(NamedTuple):
    weight: Tensor
    bias: Tensor


class Layers(NamedTuple):
    first: Affine
    second: Affine
    readout: Affine
    """Only the rows that give logits."""

    def logits(self, states: Tensor, activation: Activation) -> Tensor:
        """From states of shape (series, samples, coordinates) to the mean logits of each series."""
        return self.finish(linear(states, *self.first), activation)

    def finish(self, entered: Tensor, activation: Activation) -> Tensor:
        """The same, from the first layer's output. The last layer is linear, so it takes the mean sample."""
        hidden = activation(linear(activation(entered), *self.second))
        return linear(hidden.mean(1), *self.readout)


def softplus(states: Tensor, beta: float) -> Tensor:
    return nn.functional.softplus(states, beta)


def symplectic_softplus(states: Tensor, beta: float) -> Tensor:
    """φ' = log(1 + e^(βφ))/β and π' = π (1 + e^(-βφ)). The last axis holds all positions, then all momenta."""
    positions, momenta = states.chunk(2, -1)
    return torch.cat([softplus(positions, beta), momenta / torch.sigmoid(beta * positions)], -1)


class FreeLayers(nn.Module):
    """The BNN's layers, whose parameters are the weights themselves."""

    def __init__(self, inputs: int, modes: int, classes: int, rng: torch.Generator) -> None:
        super().__init__()
        shapes = [(modes, inputs), (modes, modes), (classes, modes)]
        self.weights = nn.ParameterList(_kaiming(*shape, rng) for shape in shapes)
        self.biases = nn.ParameterList(torch.zeros(rows) for rows, _ in shapes)

    def forward(self) -> Layers:
        return Layers(*map(Affine, self.weights, self.biases, strict=True))


class ExponentialLayers(nn.Module):
    """The layers of the PNN, exp(A), or of the SPNN, the exponential of a Hamiltonian matrix (Eq. 90)."""

    def __init__(self, modes: int, classes: int, symplectic: bool, rng: torch.Generator) -> None:
        super().__init__()
        self.classes, self.symplectic = classes, symplectic
        self.coordinates = 2 * modes if symplectic else modes
        blocks, scale = (3, SYMPLECTIC_SCALE) if symplectic else (1, 1.0)
        self.blocks = nn.ParameterList(
            scale * torch.stack([_kaiming(modes, modes, rng) for _ in range(blocks)]) for _ in range(3)
        )
        self.biases = nn.ParameterList(torch.zeros(rows) for rows in (self.coordinates, self.coordinates, classes))

    def generators(self) -> list[Tensor]:
        """The logarithm of each layer's weights."""
        return [_hamiltonian(*blocks) if self.symplectic else blocks.squeeze(0) for blocks in self.blocks]

    def forward(self) -> Layers:
        first, second, last = self.generators()
        weights = (exponential(first), exponential(second), leading_rows(last, self.classes))
        return Layers(*map(Affine, weights, self.biases, strict=True))


def _hamiltonian(a: Tensor, b: Tensor, c: Tensor) -> Tensor:
    return torch.cat([torch.cat([a, (b + b.T) / 2], 1), torch.cat([(c + c.T) / 2, -a.T], 1)])


def _kaiming(rows: int, columns: int, rng: torch.Generator) -> Tensor:
    return nn.init.kaiming_uniform_(torch.empty(rows, columns), mode="fan_in", nonlinearity="relu", generator=rng)
