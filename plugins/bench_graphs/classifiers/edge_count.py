"""The shortcut control: boosted trees that see only how many vertices and edges each graph has."""

from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import GradientBoostingClassifier

from bench_core import NoSettings
from bench_core.learning import validation_splits
from bench_graphs.containers import GraphPairs, Graphs, sides

MOST_ROUNDS = 100
MOST_TABLE_CELLS = 100_000


class Guesses(NamedTuple):
    labels: NDArray[np.integer]
    confidence: NDArray[np.float64]
    """The trees' probability for that label."""


class EdgeCount:
    """The number of rounds is chosen by cross-validation.

    The trees cut the counts into boxes. Where those are few, each box is decided once, and a decision is a look-up.
    """

    def __init__(self, settings: NoSettings, seed: int) -> None:
        self.seed = seed

    def fit(self, inputs: Graphs | GraphPairs, labels: NDArray, groups: NDArray | None = None) -> "EdgeCount":
        counts = np.column_stack(_counts(inputs))
        self.cuts = [np.zeros(0)] * counts.shape[1]
        self.classes = np.unique(labels)
        one_box = [1] * counts.shape[1]
        self.tables: Guesses | None = Guesses(labels[:1].reshape(one_box), np.ones(one_box))
        self.rounds = 0
        if len(self.classes) == 1:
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
        return self.guess(inputs).labels

    def guess(self, inputs: Graphs | GraphPairs) -> Guesses:
        if self.tables is None:
            return self._ask_trees(np.column_stack(_counts(inputs)))
        boxes = tuple(map(np.searchsorted, self.cuts, _counts(inputs)))
        return Guesses(self.tables.labels[boxes], self.tables.confidence[boxes])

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
        self.tables = None
        if prod(map(len, members)) <= MOST_TABLE_CELLS:
            boxes = np.stack(np.meshgrid(*members, indexing="ij"), axis=-1)
            labels, confidence = self._ask_trees(boxes.reshape(-1, len(members)))
            self.tables = Guesses(labels.reshape(boxes.shape[:-1]), confidence.reshape(boxes.shape[:-1]))

    def _ask_trees(self, counts: NDArray) -> Guesses:
        chances = self.model.predict_proba(counts)
        return Guesses(self.classes[chances.argmax(axis=1)], chances.max(axis=1))


def _counts(inputs: Graphs | GraphPairs) -> list[NDArray[np.int64]]:
    return [counts for side in sides(inputs) for counts in (side.vertex_counts, side.edge_counts)]
