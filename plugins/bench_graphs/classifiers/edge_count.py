"""The shortcut control: boosted trees that see only how many vertices and edges each graph has."""

from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench_core import Metric, NoSettings
from bench_core.learning import BoostedTrees, Guesses
from bench_graphs.containers import GraphPairs, Graphs, sides

MOST_TABLE_CELLS = 100_000


class EdgeCount:
    """The trees cut the counts into boxes. Where those are few, each is decided once, and a decision is a look-up."""

    def __init__(self, settings: NoSettings, seed: int) -> None:
        self.trees = BoostedTrees(seed)

    def fit(
        self, inputs: Graphs | GraphPairs, labels: NDArray, groups: NDArray | None = None, metric: Metric = "accuracy"
    ) -> EdgeCount:
        counts = np.column_stack(_counts(inputs))
        self.trees.fit(counts, labels, groups, metric)
        self.tables = self._tabulate(counts.shape[1]) if self.trees.rounds else None
        return self

    def predict(self, inputs: Graphs | GraphPairs) -> NDArray[np.integer]:
        return self.guess(inputs).labels

    def predict_proba(self, inputs: Graphs | GraphPairs) -> NDArray[np.float64]:
        return self.trees.predict_proba(np.column_stack(_counts(inputs)))

    def guess(self, inputs: Graphs | GraphPairs) -> Guesses:
        if self.tables is None:
            return self.trees.guess(np.column_stack(_counts(inputs)))
        boxes = tuple(map(np.searchsorted, self.cuts, _counts(inputs), strict=True))
        return Guesses(self.tables.labels[boxes], self.tables.confidence[boxes])

    def details(self) -> dict[str, Any]:
        return self.trees.details()

    def _tabulate(self, width: int) -> Guesses | None:
        trees = [member.tree_ for member in self.trees.model.estimators_.ravel()]
        columns = np.concatenate([tree.feature for tree in trees])
        thresholds = np.floor(np.concatenate([tree.threshold for tree in trees]))
        # A tree sends a value left if it is at most the threshold, so each cut is the largest count of its box.
        self.cuts = [np.unique(thresholds[columns == column]) for column in range(width)]
        members = [np.append(cuts, cuts.max(initial=0) + 1) for cuts in self.cuts]
        if prod(map(len, members)) > MOST_TABLE_CELLS:
            return None
        boxes = np.stack(np.meshgrid(*members, indexing="ij"), axis=-1)
        labels, confidence = self.trees.guess(boxes.reshape(-1, width))
        return Guesses(labels.reshape(boxes.shape[:-1]), confidence.reshape(boxes.shape[:-1]))


def _counts(inputs: Graphs | GraphPairs) -> list[NDArray[np.int64]]:
    return [counts for side in sides(inputs) for counts in (side.vertex_counts, side.edge_counts)]
