"""What a trained semi-classical network asks of a device, and how well it then classifies."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import expm

from bench_core import measure
from bench_photonics.network.gaussian import GaussianCircuit, compile_layer, prepare_state
from bench_photonics.network.interferometer import Floats
from bench_photonics.network.nonlinearity import TruncatedSoftplus
from bench_photonics.network.settings import NetworkDeviceSettings

States = NDArray[np.float32]


class SemiclassicalNetwork(Protocol):
    """A fitted classifier with the workload "network". States hold all positions, then all momenta."""

    @property
    def beta(self) -> float:
        """Of the symplectic softplus between the layers."""

    def generators(self) -> list[Floats]:
        """The logarithm of each layer's symplectic matrix."""

    def covariance_factors(self, inputs: Any) -> Iterable[Sequence[Floats]]:
        """For each distinct covariance of the inputs' positions, a square root of each independent block of it."""

    def logits_with(self, inputs: Any, samples: int, activation: Callable[[States], States]) -> NDArray[np.float32]:
        """The logits, with `activation` in place of the softplus."""


def probe(
    settings: NetworkDeviceSettings,
    network: SemiclassicalNetwork,
    inputs: Any,
    labels: NDArray[np.integer],
    budgets: Sequence[int],
) -> list[dict[str, float]]:
    activation = TruncatedSoftplus(network.beta, settings.order, settings.trotter_steps)
    cost = _cost(network, inputs, activation)
    return [cost | _scores(network.logits_with(inputs, samples, activation), labels) for samples in budgets]


def _cost(network: SemiclassicalNetwork, inputs: Any, activation: TruncatedSoftplus) -> dict[str, float]:
    """The gates for the input that needs the most. The layers are compiled once, so only preparation is timed."""
    layers = [compile_layer(expm(generator)) for generator in network.generators()]
    timings = [measure(partial(_prepare, factors)) for factors in network.covariance_factors(inputs)]
    preparations = [timing.value for timing in timings]
    blocks = max(preparations, key=lambda blocks: sum(block.gates["rotations"] for block in blocks))
    circuits = [*blocks, *layers]
    nonlinear_depth = (len(layers) - 1) * activation.gates
    return {
        **{name: sum(circuit.gates[name] for circuit in circuits) for name in layers[0].gates},
        "order": activation.order,
        "trotter_steps": activation.steps,
        "nonlinear_gates": nonlinear_depth * len(layers[0].squeezing),
        "depth": max(block.depth for block in blocks) + sum(layer.depth for layer in layers) + nonlinear_depth,
        "layer_squeezing_db": max(layer.squeezing_db for layer in layers),
        "preparation_squeezing_db": max(block.squeezing_db for blocks in preparations for block in blocks),
        "preparation_seconds": sum(timing.seconds for timing in timings) / len(inputs),
    }


def _prepare(factors: Sequence[Floats]) -> list[GaussianCircuit]:
    """The blocks lie side by side."""
    return [prepare_state(factor) for factor in factors]


def _scores(logits: NDArray[np.float32], labels: NDArray[np.integer]) -> dict[str, float]:
    """An input with a sample that ran off to infinity has no verdict, and counts as wrong."""
    finite = np.isfinite(logits).all(axis=1)
    right = finite & (logits.argmax(axis=1) == labels)
    return {"truncated_accuracy": float(right.mean()), "runaway_share": float((~finite).mean())}
