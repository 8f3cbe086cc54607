"""A gated recurrent unit whose state decays between steps, compiled, over sequences of any lengths laid end to end.

The gates are those of torch's `GRUCell`, in its order: reset, update, new.
"""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from bench_series.vectorised import ONE, ZERO, Array, saturated_exp, vectorised

_TWO = np.float32(2)
_NEGLIGIBLE = np.float32(1e-20)
"""A gradient that fades further would reach the slow subnormal numbers."""


def last_states(drives: Tensor, decays: Tensor, weight: Tensor, bias: Tensor, offsets: NDArray[np.int64]) -> Tensor:
    """The state after each sequence. Sequence i has the steps from `offsets[i]` to `offsets[i + 1]`.

    For each step, `drives` is the input's share of the three gates, and `decays` multiplies the state before it.
    `weight` and `bias` give the state's share.
    """
    return _Recurrence.apply(drives, decays, weight, bias, offsets)


class _Recurrence(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, drives: Tensor, decays: Tensor, weight: Tensor, bias: Tensor, offsets: Any) -> Tensor:
        drive, decay, weights, biases = (each.detach().numpy() for each in (drives, decays, weight, bias))
        states = np.zeros((len(offsets) - 1, decay.shape[1]), dtype=np.float32)
        tape = np.empty((len(decay), 5, decay.shape[1]), dtype=np.float32)
        _forward(drive, decay, np.ascontiguousarray(weights.T), biases, offsets, states, tape)
        ctx.kept = decay, weights, offsets, tape
        return torch.from_numpy(states)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        decay, weights, offsets, tape = ctx.kept
        for_drives, for_shares = torch.empty(2, len(decay), len(weights))
        for_decays = torch.empty(decay.shape)
        results = (for_drives.numpy(), for_shares.numpy(), for_decays.numpy())
        _backward(gradient.numpy().copy(), decay, weights, offsets, tape, *results)
        for_weight = torch.from_numpy(for_shares.numpy().T @ (tape[:, 0] * decay))
        return for_drives, for_decays, for_weight, for_shares.sum(0), None


@vectorised
def _add_product(total: Array, vector: Array, matrix: Array) -> None:
    """Four rows at a time, so that `total` is read and written less often."""
    whole = len(vector) - len(vector) % 4
    for row in range(0, whole, 4):
        a, b, c, d = vector[row], vector[row + 1], vector[row + 2], vector[row + 3]
        for at in range(len(total)):
            total[at] += (
                a * matrix[row, at] + b * matrix[row + 1, at] + c * matrix[row + 2, at] + d * matrix[row + 3, at]
            )
    for row in range(whole, len(vector)):
        for at in range(len(total)):
            total[at] += vector[row] * matrix[row, at]


@vectorised
def _gate(gates: Array, drive: Array, share: Array) -> None:
    for unit in range(len(gates)):
        gates[unit] = ONE / (ONE + saturated_exp(-drive[unit] - share[unit]))


@vectorised
def _forward(
    drives: Array, decays: Array, weights: Array, biases: Array, offsets: NDArray[np.int64], states: Array, tape: Array
) -> None:
    """The tape has, for each step: the state before its decay, the three gates, and the state's share of the new."""
    size = states.shape[1]
    shares = np.empty(3 * size, dtype=np.float32)
    for sequence in range(len(states)):
        state = states[sequence]
        for step in range(offsets[sequence], offsets[sequence + 1]):
            before, reset, update, new, recalled = (
                tape[step, 0],
                tape[step, 1],
                tape[step, 2],
                tape[step, 3],
                tape[step, 4],
            )
            for unit in range(size):
                before[unit] = state[unit]
                state[unit] *= decays[step, unit]
            for unit in range(3 * size):
                shares[unit] = biases[unit]
            _add_product(shares, state, weights)
            _gate(reset, drives[step], shares)
            _gate(update, drives[step, size:], shares[size:])
            drive, share = drives[step, 2 * size :], shares[2 * size :]
            for unit in range(size):
                new[unit] = _TWO / (ONE + saturated_exp(-_TWO * (drive[unit] + reset[unit] * share[unit]))) - ONE
            for unit in range(size):
                recalled[unit] = share[unit]
                state[unit] = new[unit] + update[unit] * (state[unit] - new[unit])


@vectorised
def _backward(
    gradients: Array,
    decays: Array,
    weights: Array,
    offsets: NDArray[np.int64],
    tape: Array,
    for_drives: Array,
    for_shares: Array,
    for_decays: Array,
) -> None:
    size = gradients.shape[1]
    for sequence in range(len(gradients)):
        gradient = gradients[sequence]
        for step in range(offsets[sequence + 1] - 1, offsets[sequence] - 1, -1):
            before, reset, update, new, recalled = (
                tape[step, 0],
                tape[step, 1],
                tape[step, 2],
                tape[step, 3],
                tape[step, 4],
            )
            drive, share, decay = for_drives[step], for_shares[step], decays[step]
            for_update, for_new, for_recalled = drive[size:], drive[2 * size :], share[2 * size :]
            for unit in range(size):
                for_new[unit] = gradient[unit] * (ONE - update[unit]) * (ONE - new[unit] * new[unit])
            for unit in range(size):
                change = decay[unit] * before[unit] - new[unit]
                for_update[unit] = gradient[unit] * change * update[unit] * (ONE - update[unit])
            for unit in range(size):
                drive[unit] = for_new[unit] * recalled[unit] * reset[unit] * (ONE - reset[unit])
            for unit in range(2 * size):
                share[unit] = drive[unit]
            for unit in range(size):
                for_recalled[unit] = for_new[unit] * reset[unit]
                gradient[unit] *= update[unit]
            _add_product(gradient, share, weights)
            for unit in range(size):
                for_decays[step, unit] = gradient[unit] * before[unit]
                gradient[unit] = gradient[unit] * decay[unit] if abs(gradient[unit]) > _NEGLIGIBLE else ZERO
