"""The three classical graph kernels, as explicit feature maps."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench_graphs.classifiers.features import FeatureClassifier
from bench_graphs.containers import GraphPairs, Graphs
from bench_graphs.features.counts import Counts
from bench_graphs.features.graphlets import graphlet_counts
from bench_graphs.features.paths import path_counts, path_length_sums
from bench_graphs.features.subtrees import subtree_counts
from bench_graphs.settings import WL_ITERATION_GRID, WL_ITERATIONS, GraphletSettings, ShortestPathSettings, WlSettings


class WeisfeilerLehman:
    """The subtree kernel, with the fewest iterations that do best in cross-validation unless a number is set."""

    def __init__(self, settings: WlSettings, seed: int) -> None:
        self.settings, self.seed = settings, seed

    def fit(self, inputs: Graphs | GraphPairs, labels: NDArray, groups: NDArray | None = None) -> "WeisfeilerLehman":
        if self.settings.iterations is None and not self.settings.estimator:
            fitted = ((each, self._classifier(each).fit(inputs, labels, groups)) for each in WL_ITERATION_GRID)
            self.iterations, self.chosen = max(fitted, key=lambda candidate: candidate[1].learner.validation_hits)
        else:
            self.iterations = WL_ITERATIONS if self.settings.iterations is None else self.settings.iterations
            self.chosen = self._classifier(self.iterations).fit(inputs, labels, groups)
        return self

    def predict(self, inputs: Graphs | GraphPairs) -> NDArray[np.integer]:
        return self.chosen.predict(inputs)

    def details(self) -> dict[str, Any]:
        return {**self.chosen.details(), "iterations": self.iterations}

    def _classifier(self, iterations: int) -> FeatureClassifier:
        return FeatureClassifier(partial(_subtrees, iterations, self.settings.normalise), self.settings, self.seed)


def shortest_path(settings: ShortestPathSettings, seed: int) -> FeatureClassifier:
    describe = path_length_sums if settings.base_kernel == "linear" else partial(_paths, settings)
    return FeatureClassifier(describe, settings, seed)


def graphlet(settings: GraphletSettings, seed: int) -> FeatureClassifier:
    return FeatureClassifier(partial(_graphlet_shares, settings, seed), settings, seed)


def _subtrees(iterations: int, normalise: bool, graphs: Graphs) -> Counts:
    counts = subtree_counts(graphs, iterations)
    return counts.normalised() if normalise else counts


def _paths(settings: ShortestPathSettings, graphs: Graphs) -> Counts:
    return path_counts(graphs).normalised() if settings.normalise else path_counts(graphs)


def _graphlet_shares(settings: GraphletSettings, seed: int, graphs: Graphs) -> NDArray[np.float64]:
    """Eq. 33 of Sureka and Guha. A graph without graphlets gets zeros."""
    counts = graphlet_counts(graphs, settings.exact_steps, settings.samples, seed)
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
