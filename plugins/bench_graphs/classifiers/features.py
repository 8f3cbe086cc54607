"""A feature map and a learner, for single graphs and for pairs."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from bench_core import InputError, Metric
from bench_core.learning import ConfiguredEstimator, Features, Svm
from bench_graphs.containers import GraphPairs, Graphs, sides
from bench_graphs.features.counts import Counts
from bench_graphs.settings import FeatureSettings

DENSE_KEYS = 256
"""Few keys are most likely named statistics on different scales, which need standardising."""

Description = NDArray[np.float64] | Counts
"""A row for each graph. Arrays of different widths are matched by padding with zeros."""


class FeatureClassifier:
    """Learns on `describe(graphs)`. The columns are those that training saw, and parents have their own.

    Counts with at most `dense_keys` keys become an array, which the SVM standardises.
    """

    def __init__(
        self, describe: Callable[[Graphs], Description], settings: FeatureSettings, seed: int, dense_keys: int = 0
    ) -> None:
        self.describe, self.pair, self.dense_keys = describe, settings.pair, dense_keys
        self.learner: Any = (
            ConfiguredEstimator(settings.estimator, seed) if settings.estimator else Svm(settings.kernel, seed)
        )

    def fit(
        self, inputs: Graphs | GraphPairs, labels: NDArray, groups: NDArray | None = None, metric: Metric = "accuracy"
    ) -> FeatureClassifier:
        self.learner.fit(self._training_features(inputs), labels, groups, metric)
        return self

    def begin_fit(self, inputs: Graphs | GraphPairs, labels: NDArray, groups: NDArray | None, metric: Metric) -> float:
        begin = self.learner.begin_fit if isinstance(self.learner, Svm) else self.learner.fit_and_validate
        return begin(self._training_features(inputs), labels, groups, metric)

    def finish_fit(self) -> None:
        if isinstance(self.learner, Svm):
            self.learner.finish_fit()

    def predict(self, inputs: Graphs | GraphPairs) -> NDArray[np.integer]:
        return self.learner.predict(self._join(self._describe(inputs)))

    def decision_function(self, inputs: Graphs | GraphPairs) -> NDArray[np.float64]:
        return self.learner.decision_function(self._join(self._describe(inputs)))

    def details(self) -> dict[str, Any]:
        return {**self.learner.details(), "features": sum(map(len, self.columns))}

    def _training_features(self, inputs: Graphs | GraphPairs) -> Features:
        if self.pair == "similarity" and not isinstance(inputs, GraphPairs):
            raise InputError("pair=similarity compares the two graphs of a pair, but the inputs are single graphs.")
        descriptions = self._describe(inputs)
        self.columns = [_columns(each) for each in descriptions]
        return self._join(descriptions)

    def _describe(self, inputs: Graphs | GraphPairs) -> list[Description]:
        descriptions = [self.describe(side) for side in sides(inputs)]
        if self.pair == "joined":
            return descriptions
        columns = _columns(descriptions[1])
        parents, children = (_on(each, columns) for each in descriptions)
        return [(parents * children).sum(axis=1)[:, None]]

    def _join(self, descriptions: list[Description]) -> Features:
        blocks = [_on(each, columns) for each, columns in zip(descriptions, self.columns, strict=True)]
        if not any(map(len, self.columns)):
            return np.zeros((blocks[0].shape[0], 1))
        if not sparse.issparse(blocks[0]):
            return np.hstack(blocks)
        joined = blocks[0] if len(blocks) == 1 else sparse.hstack(blocks, format="csr")
        return joined.toarray() if joined.shape[1] <= self.dense_keys else joined


def _columns(description: Description) -> Any:
    return description.keys if isinstance(description, Counts) else range(description.shape[1])


def _on(description: Description, columns: Any) -> Features:
    if isinstance(description, Counts):
        return description.on(columns)
    missing = len(columns) - description.shape[1]
    return np.pad(description, ((0, 0), (0, missing))) if missing > 0 else description[:, : len(columns)]
