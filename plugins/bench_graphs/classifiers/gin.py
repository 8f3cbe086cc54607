"""`gin`: the graph isomorphism network of Xu et al. (2019)."""

from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from bench_core import Metric
from bench_core.learning import Schedule, seeded_torch, train_with_holdout
from bench_graphs.classifiers.gin_layers import Batch, Layers
from bench_graphs.containers import GraphPairs, Graphs, sides
from bench_graphs.settings import GinSettings

MOST_COLOURS = 128
"""Rarer labels share one column. Without labels or attributes, a vertex's label is its degree."""
VERTICES_AT_ONCE = 8192


class BatchNorm(nn.BatchNorm1d):
    def forward(self, values: Tensor) -> Tensor:
        """A lone row has no spread of its own, so it takes the running statistics even in training."""
        if len(values) > 1:
            return super().forward(values)
        return nn.functional.batch_norm(values, self.running_mean, self.running_var, self.weight, self.bias)


class Network(nn.Module):
    """The sums of the input and of every layer over each graph, through one hidden layer. A pair shares the layers."""

    def __init__(self, width: int, graphs: int, classes: int, settings: GinSettings) -> None:
        super().__init__()
        hidden = settings.hidden
        self.layers = Layers(width, hidden, settings.layers)
        sums = graphs * (width + hidden * settings.layers)
        self.head = nn.Sequential(
            BatchNorm(sums),
            nn.Linear(sums, 2 * hidden),
            nn.ReLU(),
            nn.Dropout(settings.dropout),
            nn.Linear(2 * hidden, classes),
        )

    def forward(self, batch: Batch, inputs: int) -> Tensor:
        return self.head(torch.cat(self.layers(batch).split(inputs), dim=1))


class Gin:
    """A tenth of the training data picks the epoch, by the metric and then by the loss, and judges tuned settings."""

    def __init__(self, settings: GinSettings, seed: int) -> None:
        self.settings, self.seed = settings, seed

    def fit(
        self, inputs: Graphs | GraphPairs, labels: NDArray, groups: NDArray | None = None, metric: Metric = "accuracy"
    ) -> Self:
        settings = self.settings
        schedule = Schedule(settings.epochs, settings.patience, settings.batch, settings.learning_rate)
        self._learn_encoding(Graphs.concatenate(sides(inputs)))

        def logits(rows: NDArray[np.integer]) -> Tensor:
            chosen = inputs[rows]
            return self.network(self._batch(chosen), len(rows)) if self.network.training else self._logits(chosen)

        with seeded_torch(self.seed):
            self.network = Network(self.width, len(sides(inputs)), int(labels.max()) + 1, settings)
            self.stop = train_with_holdout(self.network, logits, labels, groups, metric, schedule, self.seed)
        return self

    def fit_and_validate(
        self, inputs: Graphs | GraphPairs, labels: NDArray, groups: NDArray | None, metric: Metric
    ) -> float:
        return self.fit(inputs, labels, groups, metric).stop.validation

    def predict(self, inputs: Graphs | GraphPairs) -> NDArray[np.integer]:
        return self._logits(inputs).argmax(1).numpy()

    def predict_proba(self, inputs: Graphs | GraphPairs) -> NDArray[np.float64]:
        return self._logits(inputs).double().softmax(1).numpy()

    def details(self) -> dict[str, Any]:
        return {"best_epoch": self.stop.best_epoch}

    @torch.inference_mode()
    def _logits(self, inputs: Graphs | GraphPairs) -> Tensor:
        vertices = sum(len(side.degrees) for side in sides(inputs))
        if vertices <= VERTICES_AT_ONCE:
            return self.network(self._batch(inputs), len(inputs))
        strips = np.array_split(np.arange(len(inputs)), min(len(inputs), 1 + vertices // VERTICES_AT_ONCE))
        return torch.cat([self.network(self._batch(inputs[rows]), len(rows)) for rows in strips])

    def _learn_encoding(self, graphs: Graphs) -> None:
        colours, counts = np.unique(_colours(graphs), return_counts=True)
        self.colours = np.sort(colours[np.argsort(-counts, kind="stable")[:MOST_COLOURS]])
        self.width, self.unit_weight = len(self.colours) + 1, np.abs(graphs.arc_weights()).max(initial=0) or 1.0
        if graphs.attributes is not None:
            self.mean, spread = graphs.attributes.mean(axis=0), graphs.attributes.std(axis=0)
            self.spread, self.width = np.where(spread > 0, spread, 1), self.width + len(spread)

    def _batch(self, inputs: Graphs | GraphPairs) -> Batch:
        graphs = inputs if isinstance(inputs, Graphs) else Graphs.concatenate(sides(inputs))
        colours, count = _colours(graphs), len(graphs.degrees)
        places = np.minimum(np.searchsorted(self.colours, colours), len(self.colours) - 1)
        features = np.zeros((count, self.width), dtype=np.float32)
        features[np.arange(count), np.where(self.colours[places] == colours, places, len(self.colours))] = 1
        if graphs.attributes is not None:
            features[:, len(self.colours) + 1 :] = (graphs.attributes - self.mean) / self.spread
        weights = (graphs.arc_weights() / self.unit_weight).astype(np.float32)
        return Batch(features, graphs.vertex_offsets, (graphs.row_offsets, graphs.arcs()[1].astype(np.uint32), weights))


def _colours(graphs: Graphs) -> NDArray[np.int64]:
    return graphs.colours() if graphs.labels is not None or graphs.attributes is not None else graphs.degrees
