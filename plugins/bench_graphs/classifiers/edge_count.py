"""The shortcut control: boosted trees that see only how many vertices and edges each graph has."""

from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import GradientBoostingClassifier

from bench_core import NoSettings
from bench_core.learning import validation_splits
from bench_graphs.containers import GraphPairs, Graphs, sides

MOST_ROUNDS = 100
MOST_TABLE_CELLS = 100_000


class EdgeCount:
    """The number of rounds is chosen by cross-validation.

    The trees cut the counts into boxes. Where those are few, each box is decided once, and a decision is a look-up.
    """

    def __init__(self, settings: NoSettings, seed: int) -> None:
        self.seed = seed

    def fit(self, inputs: Graphs | GraphPairs, labels: NDArray, groups: NDArray | None = None) -> "EdgeCount":
        counts = np.column_stack(_counts(inputs))
        self.cuts = [np.zeros(0)] * counts.shape[1]
        self.table: NDArray | None = labels[:1].reshape([1] * counts.shape[1])
        self.rounds = 0
        if len(np.unique(labels)) == 1:
            return self
        hits = np.zeros(MOST_ROUNDS)
        for train, test in validation_splits(labels, groups, self.seed):
            stages = self._trees(MOST_ROUNDS).fit(counts[train], labels[train]).staged_predict(counts[test])
            hits += [np.sum(predicted == labels[test]) for predicted in stages]
        self.rounds = MOST_ROUNDS - int(hits[::-1].argmax())
        self.model = self._trees(self.rounds).fit(counts, labels)
        self._tabulate()
        return self

    def predict(self, inputs: Graphs | GraphPairs) -> NDArray[np.integer]:
        if self.table is None:
            return self.model.predict(np.column_stack(_counts(inputs)))
        return self.table[tuple(map(np.searchsorted, self.cuts, _counts(inputs)))]

    def details(self) -> dict[str, Any]:
        return {"rounds": self.rounds}

    def _trees(self, rounds: int) -> GradientBoostingClassifier:
        return GradientBoostingClassifier(n_estimators=rounds, min_samples_leaf=5, random_state=self.seed)

    def _tabulate(self) -> None:
        trees = [member.tree_ for member in self.model.estimators_.ravel()]
        columns = np.concatenate([tree.feature for tree in trees])
        thresholds = np.floor(np.concatenate([tree.threshold for tree in trees]))
        # A tree sends a value left if it is at most the threshold, so each cut is the largest count of its box.
        self.cuts = [np.unique(thresholds[columns == column]) for column in range(len(self.cuts))]
        members = [np.append(cuts, cuts.max(initial=0) + 1) for cuts in self.cuts]
        self.table = None
        if prod(map(len, members)) <= MOST_TABLE_CELLS:
            boxes = np.stack(np.meshgrid(*members, indexing="ij"), axis=-1)
            self.table = self.model.predict(boxes.reshape(-1, len(members))).reshape(boxes.shape[:-1])


def _counts(inputs: Graphs | GraphPairs) -> list[NDArray[np.int64]]:
    return [counts for side in sides(inputs) for counts in (side.vertex_counts, side.edge_counts)]
