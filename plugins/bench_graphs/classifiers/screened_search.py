"""`screened_search`: ask the control, and search only the pairs that it leaves in doubt."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from bench_core import NoSettings
from bench_graphs.classifiers.edge_count import EdgeCount
from bench_graphs.containers import GraphPairs
from bench_graphs.minors.classifier import Search
from bench_graphs.minors.search import UNDECIDED, YES
from bench_graphs.minors.settings import ScreenedSettings
from bench_graphs.pairs.planner import Planner

TIE_BREAK = 1e-9 / 2**64
"""Times a pair's hash, this is less than any difference in confidence that matters."""


class ScreenedSearch:
    """A budget of p searches the pairs that are as doubtful as the most doubtful p per cent of the training pairs.

    Where the steps run out, it answers no or goes by the control, whichever is right more often in training.
    """

    def __init__(self, settings: ScreenedSettings, seed: int) -> None:
        self.steps, self.search, self.seed = settings.steps, Search(settings, seed), seed
        self.control = (Planner if settings.labelled else EdgeCount)(NoSettings(), seed)

    def fit(self, pairs: GraphPairs, labels: NDArray[np.integer], groups: NDArray | None = None) -> Self:
        guesses = self.control.fit(pairs, labels, groups).guess(pairs)
        confidence = self._untied(guesses.confidence, pairs)
        self.thresholds = np.append(np.percentile(confidence, np.arange(100), method="lower"), np.inf)
        undecided = self.search.verdicts(pairs, self.steps) == UNDECIDED
        self.trusts_control = bool(np.sum((guesses.labels == labels)[undecided]) > np.sum(labels[undecided] == 0))
        return self

    def predict(self, pairs: GraphPairs, budget: int = 100) -> NDArray[np.integer]:
        labels, confidence = self.control.guess(pairs)
        doubtful = np.flatnonzero(self._untied(confidence, pairs) <= self.thresholds[budget])
        if len(doubtful):
            verdicts = self.search.verdicts(pairs if len(doubtful) == len(pairs) else pairs[doubtful], self.steps)
            fallback = labels[doubtful] if self.trusts_control else 0
            labels[doubtful] = np.where(verdicts == UNDECIDED, fallback, verdicts == YES)
        return labels

    decision_function = predict

    def details(self) -> dict[str, Any]:
        return {"trusts_control": self.trusts_control}

    def _untied(self, confidence: NDArray[np.float64], pairs: GraphPairs) -> NDArray[np.float64]:
        """A control that knows nothing is equally sure of all pairs, and every budget would then search them all."""
        return confidence + TIE_BREAK * pairs.hashes(self.seed)
