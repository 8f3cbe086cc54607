"""GIN's layers, with their gradient written out: torch would pass over the vertices several times as often."""

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from bench_core import compiled

Values = NDArray[np.float32]
"""A row for each vertex."""
EPSILON, MOMENTUM = 1e-5, 0.1
"""Of batch normalisation, as in torch."""


class Batch(NamedTuple):
    """Many graphs as one."""

    features: Values
    vertex_offsets: NDArray[np.int64]
    arcs: tuple[NDArray[np.int64], NDArray[np.uint32], NDArray[np.float32]]
    """Row offsets, heads and weights."""


class Layers(nn.Module):
    """GIN-0: each layer takes the sum of a vertex and its neighbours through two steps of linear, batch norm and ReLU.

    The steps are stacked, so that the optimiser has few tensors to visit. Batch norm would cancel a linear bias.
    """

    running: Tensor

    def __init__(self, width: int, hidden: int, layers: int) -> None:
        super().__init__()
        steps = 2 * layers
        self.first = nn.Parameter(torch.empty(width, hidden).uniform_(-(width**-0.5), width**-0.5))
        self.later = nn.Parameter(torch.empty(steps - 1, hidden, hidden).uniform_(-(hidden**-0.5), hidden**-0.5))
        self.gains_and_shifts = nn.Parameter(torch.tensor([[1.0], [0.0]]).repeat(steps, 1, hidden))
        self.register_buffer("running", torch.tensor([[0.0], [1.0]]).repeat(steps, 1, hidden))

    def forward(self, batch: Batch) -> Tensor:
        """For each graph, the sums of the input and of each layer over its vertices."""
        # A lone vertex has no spread of its own, so it takes the running statistics even in training.
        learns = self.training and len(batch.features) > 1
        return _Sums.apply(batch, self.running.numpy(), learns, self.first, self.later, self.gains_and_shifts)


class _Step(NamedTuple):
    """What the gradient needs."""

    before: Values
    linear: Values
    moments: NDArray[np.float32]
    """The mean and the variance that normalised `linear`."""


class _Sums(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, batch: Batch, running: NDArray, learns: bool, *parameters: Tensor) -> Tensor:
        first, later, affine = (each.detach().numpy() for each in parameters)
        values, steps = batch.features, []
        sums = [_graph_sums(batch.vertex_offsets, values)]
        for step, weights in enumerate([first, *later]):
            before = values if step % 2 else _with_neighbours(*batch.arcs, values)
            linear = before @ weights
            moments = _moments(linear, running[step]) if learns else running[step]
            values = _activated(linear, moments, affine[step])
            steps.append(_Step(before, linear, moments))
            if step % 2:
                sums.append(_graph_sums(batch.vertex_offsets, values))
        context.saved = batch, steps, learns, later, affine
        return torch.from_numpy(np.hstack(sums))

    @staticmethod
    def backward(context: Any, of_sums: Tensor) -> tuple[Tensor | None, ...]:
        batch, steps, learns, later, affine = context.saved
        width, hidden = batch.features.shape[1], later.shape[1]
        of_weights, of_affine, gradient = [], np.empty_like(affine), np.zeros_like(steps[-1].linear)
        for step, (before, linear, moments) in reversed(list(enumerate(steps))):
            if step % 2:
                column = width + hidden * (step // 2)
                _add_to_vertices(batch.vertex_offsets, of_sums.numpy()[:, column : column + hidden].copy(), gradient)
            _undo_activation(linear, moments, affine[step], learns, gradient, of_affine[step])
            of_weights.append(before.T @ gradient)
            if step:
                gradient = gradient @ later[step - 1].T
                gradient = gradient if step % 2 else _with_neighbours(*batch.arcs, gradient)  # It is symmetric.
        return None, None, None, *map(torch.from_numpy, (of_weights[-1], np.stack(of_weights[-2::-1]), of_affine))


@compiled(fastmath={"contract"})
def _with_neighbours(rows: NDArray, heads: NDArray, weights: NDArray, values: Values) -> Values:
    sums = np.empty(values.shape, np.float32)
    for vertex in range(len(values)):
        for column in range(values.shape[1]):
            sums[vertex, column] = values[vertex, column]
        for arc in range(np.uint64(rows[vertex]), np.uint64(rows[vertex + 1])):
            head, weight = heads[arc], weights[arc]
            for column in range(values.shape[1]):
                sums[vertex, column] += weight * values[head, column]
    return sums


@compiled
def _graph_sums(offsets: NDArray, values: Values) -> NDArray[np.float32]:
    sums = np.zeros((len(offsets) - 1, values.shape[1]), np.float32)
    for graph in range(len(sums)):
        for vertex in range(np.uint64(offsets[graph]), np.uint64(offsets[graph + 1])):
            for column in range(values.shape[1]):
                sums[graph, column] += values[vertex, column]
    return sums


@compiled
def _add_to_vertices(offsets: NDArray, of_graphs: NDArray, values: Values) -> None:
    for graph in range(len(of_graphs)):
        for vertex in range(np.uint64(offsets[graph]), np.uint64(offsets[graph + 1])):
            for column in range(values.shape[1]):
                values[vertex, column] += of_graphs[graph, column]


@compiled(fastmath={"contract"})
def _moments(values: Values, running: NDArray) -> NDArray[np.float32]:
    """Each column's mean and variance. The running ones move towards them."""
    count, width = values.shape
    sums, squares, moments = np.zeros(width), np.zeros(width), np.empty((2, width), np.float32)
    for vertex in range(count):
        for column in range(width):
            value = np.float64(values[vertex, column])
            sums[column] += value
            squares[column] += value * value
    for column in range(width):
        mean = sums[column] / count
        variance = max(squares[column] / count - mean * mean, 0.0)
        moments[0, column], moments[1, column] = mean, variance
        running[0, column] += MOMENTUM * (mean - running[0, column])
        running[1, column] += MOMENTUM * (variance * count / (count - 1) - running[1, column])
    return moments


@compiled(error_model="numpy")
def _scales(moments: NDArray, affine: NDArray) -> NDArray[np.float32]:
    scales = np.empty(moments.shape[1], np.float32)
    for column in range(len(scales)):
        scales[column] = affine[0, column] / np.sqrt(moments[1, column] + EPSILON)
    return scales


@compiled(fastmath={"contract"})
def _activated(linear: Values, moments: NDArray, affine: NDArray) -> Values:
    values, scales = np.empty(linear.shape, np.float32), _scales(moments, affine)
    for vertex in range(len(linear)):
        for column in range(linear.shape[1]):
            value = (linear[vertex, column] - moments[0, column]) * scales[column] + affine[1, column]
            values[vertex, column] = np.float32(0) if value < 0 else value
    return values


@compiled(fastmath={"contract"}, error_model="numpy")
def _undo_activation(
    linear: Values, moments: NDArray, affine: NDArray, learns: bool, gradient: Values, of_affine: NDArray
) -> None:
    """Turn the gradient by `_activated` into that by `linear`. If the layer `learns`, the moments depend on it too."""
    count, width = linear.shape
    scales, totals, leans = _scales(moments, affine), np.zeros(width, np.float32), np.zeros(width, np.float32)
    for vertex in range(count):
        for column in range(width):
            centred, given = linear[vertex, column] - moments[0, column], gradient[vertex, column]
            passed = given if centred * scales[column] + affine[1, column] > 0 else np.float32(0)
            gradient[vertex, column] = passed
            totals[column] += passed
            leans[column] += passed * centred
    for column in range(width):
        variance = moments[1, column] + EPSILON
        of_affine[0, column], of_affine[1, column] = leans[column] / np.sqrt(variance), totals[column]
        totals[column] *= learns / count
        leans[column] *= learns / count / variance
    for vertex in range(count):
        for column in range(width):
            centred = linear[vertex, column] - moments[0, column]
            gradient[vertex, column] = scales[column] * (
                gradient[vertex, column] - totals[column] - leans[column] * centred
            )
