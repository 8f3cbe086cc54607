"""Compiled passes over the samples of a training step, each an activation fused with the sums around it.

A state holds `modes` positions and, in the SPNN, as many momenta. An activation leaves a tape of the same shape for
its derivative: the stretch 1 + e^(-βφ) in the positions, and the gain of each momentum in the momenta.
"""

import numpy as np
from numpy.typing import NDArray

from bench_series.vectorised import HALF, ONE, Array, add, polynomial, saturated_exp, vectorised

_ATANH_SERIES = tuple(np.float32(1 / order) for order in range(13, 0, -2))


@vectorised
def _activate(state: Array, tape: Array, modes: int, beta: np.float32) -> None:
    """Apply the softplus or its symplectic form to one state, in place."""
    width = np.float32(2.0 / beta)
    for mode in range(modes):
        position = state[mode]
        decay = saturated_exp(-beta * position)
        # log(1 + y) = 2 atanh(y / (2 + y)), for y = e^(-β|φ|)
        ratio = min(decay, ONE) / (ONE + decay + max(decay, ONE))
        state[mode] = HALF * (position + abs(position)) + width * ratio * polynomial(_ATANH_SERIES, ratio * ratio)
        tape[mode] = ONE + decay
    momenta, gains = state[modes:], tape[modes:]
    for mode in range(len(momenta)):
        gains[mode] = momenta[mode] * (tape[mode] - ONE)
        momenta[mode] *= tape[mode]


@vectorised
def _pull_back(gradient: Array, tape: Array, result: Array, modes: int, beta: np.float32) -> None:
    """From the gradient after one state's activation to the gradient before it."""
    for mode in range(modes):
        result[mode] = gradient[mode] / tape[mode]
    after, gains, before = gradient[modes:], tape[modes:], result[modes:]
    for mode in range(len(after)):
        result[mode] -= beta * after[mode] * gains[mode]
        before[mode] = after[mode] * tape[mode]


@vectorised
def enter(
    centres: Array,
    deviations: Array,
    patterns: NDArray[np.int64],
    modes: int,
    beta: np.float32,
    hidden: Array,
    tape: Array,
) -> None:
    """Fill `hidden` with the first activation of each series' centre plus each deviation of its pattern."""
    count, samples, coordinates = hidden.shape
    for series in range(count):
        for sample in range(samples):
            state, deviation = hidden[series, sample], deviations[patterns[series], sample]
            for index in range(coordinates):
                state[index] = centres[series, index] + deviation[index]
            _activate(state, tape[series, sample], modes, beta)


@vectorised
def pool(states: Array, modes: int, beta: np.float32, tape: Array, means: Array) -> None:
    """Apply the second activation, and add each series' mean over its samples to `means`."""
    count, samples, _ = states.shape
    for series in range(count):
        for sample in range(samples):
            _activate(states[series, sample], tape[series, sample], modes, beta)
            add(means[series], states[series, sample], np.float32(1 / samples))


@vectorised
def unpool(gradients: Array, tape: Array, modes: int, beta: np.float32, result: Array, total: Array) -> None:
    """Pull the gradient that all samples of a series share back through `pool`, and add everything to `total`."""
    count, samples, _ = result.shape
    for series in range(count):
        for sample in range(samples):
            _pull_back(gradients[series], tape[series, sample], result[series, sample], modes, beta)
            add(total, result[series, sample], ONE)


@vectorised
def leave(
    gradients: Array,
    tape: Array,
    patterns: NDArray[np.int64],
    modes: int,
    beta: np.float32,
    for_centres: Array,
    for_deviations: Array,
) -> None:
    """Pull `gradients` back through `enter`, and add them to those of the centres and the deviations."""
    count, samples, coordinates = gradients.shape
    pulled = np.empty(coordinates, dtype=np.float32)
    for series in range(count):
        for sample in range(samples):
            _pull_back(gradients[series, sample], tape[series, sample], pulled, modes, beta)
            add(for_centres[series], pulled, ONE)
            add(for_deviations[patterns[series], sample], pulled, ONE)
