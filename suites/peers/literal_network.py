"""Algorithms 1 to 3 of Bondesan and Welling's supplement, line by line in plain torch.

It is the peer of our training step, and the definition that the tests hold the fast networks to.
"""

import torch
from torch import Tensor

from bench_series.networks.objective import Batch


def sample(means: Tensor, lower: Tensor, inverse_lower: Tensor | None, channels: int, samples: int) -> Tensor:
    """Algorithm 2, for means of shape (series, length) and L and M for each series. The PNN has no M."""
    count, length = means.shape
    modes = channels * length
    states = torch.randn(count, samples, modes if inverse_lower is None else 2 * modes, dtype=means.dtype)
    states[..., :length] = means[:, None] + states[..., :length] @ lower.mT
    if inverse_lower is not None:
        states[..., modes : modes + length] = states[..., modes : modes + length] @ inverse_lower.mT
    return states


def weight(blocks: Tensor) -> Tensor:
    """Eq. 90, from A alone or from A, B and C."""
    if len(blocks) == 1:
        return torch.matrix_exp(blocks[0])
    a, b, c = blocks
    return torch.matrix_exp(torch.vstack([torch.hstack([a, 0.5 * (b + b.T)]), torch.hstack([0.5 * (c + c.T), -a.T])]))


def logits(states: Tensor, blocks: list[Tensor], biases: list[Tensor], beta: float) -> Tensor:
    """Algorithm 3. The last bias has one entry for each class."""
    modes = blocks[0].shape[-1]
    for layer, bias in zip(blocks[:-1], biases, strict=False):
        states = torch.nn.functional.linear(states, weight(layer), bias)
        if len(layer) == 1:
            states = torch.nn.functional.softplus(states, beta)
        else:
            positions, momenta = states.split(modes, -1)
            stretch = 1 + torch.exp(-beta * positions)
            states = torch.cat([torch.nn.functional.softplus(positions, beta), momenta * stretch], -1)
    states = torch.nn.functional.linear(states, weight(blocks[-1]))
    return states[..., : len(biases[-1])].mean(1) + biases[-1]


def states_of(batch: Batch) -> Tensor:
    """Every sample of one of our batches, written out."""
    states = batch.deviations[batch.patterns].clone()
    states[..., : batch.means.shape[1]] += batch.means[:, None]
    return states


def loss_and_gradients(
    states: Tensor, labels: Tensor, blocks: list[Tensor], biases: list[Tensor], beta: float
) -> list[Tensor]:
    """In float64: the loss, then its gradient for each of `blocks` and `biases`."""
    blocks, biases = ([each.detach().double().requires_grad_() for each in group] for group in (blocks, biases))
    loss = torch.nn.functional.cross_entropy(logits(states.double(), blocks, biases, beta), labels)
    return [loss.detach(), *torch.autograd.grad(loss, [*blocks, *biases])]
