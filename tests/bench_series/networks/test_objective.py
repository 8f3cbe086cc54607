from dataclasses import replace

import numpy as np
import pytest
import torch

from bench_series.networks import kernels
from bench_series.networks.layers import ExponentialLayers
from bench_series.networks.objective import Batch, Objective
from suites.peers import literal_network


def case(symplectic, length, samples, patterns, beta):
    rng, modes = torch.Generator().manual_seed(length), 2 * length
    network = ExponentialLayers(modes, 4, symplectic, rng)
    for bias in network.biases:
        bias.data.normal_(generator=rng)
    deviations = torch.randn(max(patterns) + 1, samples, network.coordinates, generator=rng)
    means, labels = torch.randn(len(patterns), length, generator=rng), torch.arange(len(patterns)) % 4
    return network, Objective(modes, beta, symplectic), Batch(means, deviations, np.array(patterns), labels)


@pytest.mark.parametrize("symplectic", [False, True], ids=["pnn", "spnn"])
@pytest.mark.parametrize(
    ("dtype", "tolerance"), [(torch.float32, 2e-4), (torch.float64, 1e-10)], ids=["fused", "torch"]
)
@pytest.mark.parametrize(
    ("length", "samples", "patterns", "beta"),
    [(3, 1, [0], 1.0), (5, 7, [2, 0, 1, 0, 2], 0.5), (60, 100, [0] * 14, 0.1), (30, 300, [0, 1, 2, 1, 3], 0.1)],
)
def test_loss_and_gradients_are_the_literal_algorithms(symplectic, dtype, tolerance, length, samples, patterns, beta):
    network, objective, batch = case(symplectic, length, samples, patterns, beta)
    states = literal_network.states_of(replace(batch, deviations=batch.deviations.double()))
    blocks, biases = [*network.to(dtype).blocks], [*network.biases]
    loss = objective.loss(network(), replace(batch, means=batch.means.to(dtype), deviations=batch.deviations.to(dtype)))
    expected = literal_network.loss_and_gradients(states, batch.labels, blocks, biases, beta)
    for mine, other in zip([loss, *torch.autograd.grad(loss, blocks + biases)], expected, strict=True):
        assert (mine - other).norm() <= tolerance * other.norm()


@pytest.mark.parametrize("symplectic", [False, True])
def test_logits_are_the_literal_algorithms(symplectic):
    network, objective, batch = case(symplectic, 8, 20, [0, 1, 1], 0.1)
    states = literal_network.states_of(batch)
    expected = literal_network.logits(states, [*network.blocks], [*network.biases], 0.1)
    torch.testing.assert_close(network().logits(states, objective.activation), expected, atol=1e-4, rtol=1e-4)


def test_the_compiled_softplus_is_exact_to_rounding_and_keeps_nan():
    positions = np.append(np.linspace(-2000, 2000, 8001), np.nan).astype(np.float32)
    states, means = positions[None, None].copy(), np.zeros((1, len(positions)), np.float32)
    kernels.pool(states, len(positions), np.float32(0.1), np.empty_like(states), means)
    np.testing.assert_allclose(means[0, :-1], np.logaddexp(0, 0.1 * positions[:-1].astype(float)) / 0.1, 1e-5, 1e-15)
    assert np.isnan(means[0, -1])
