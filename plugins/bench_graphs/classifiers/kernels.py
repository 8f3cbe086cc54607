"""The three classical graph kernels, as explicit feature maps."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from bench_graphs.classifiers.features import FeatureClassifier
from bench_graphs.containers import Graphs
from bench_graphs.features.counts import Counts
from bench_graphs.features.graphlets import graphlet_counts
from bench_graphs.features.paths import path_counts, path_length_sums
from bench_graphs.features.subtrees import subtree_counts
from bench_graphs.settings import WL_ITERATIONS, GraphletSettings, ShortestPathSettings, WlSettings


def weisfeiler_lehman(settings: WlSettings, seed: int) -> FeatureClassifier:
    return FeatureClassifier(partial(_subtrees, settings), settings, seed)


def shortest_path(settings: ShortestPathSettings, seed: int) -> FeatureClassifier:
    describe = path_length_sums if settings.base_kernel == "linear" else partial(_paths, settings)
    return FeatureClassifier(describe, settings, seed)


def graphlet(settings: GraphletSettings, seed: int) -> FeatureClassifier:
    return FeatureClassifier(partial(_graphlet_shares, settings, seed), settings, seed)


def _subtrees(settings: WlSettings, graphs: Graphs) -> Counts:
    counts = subtree_counts(graphs, WL_ITERATIONS if settings.iterations is None else settings.iterations)
    return counts.normalised() if settings.normalise else counts


def _paths(settings: ShortestPathSettings, graphs: Graphs) -> Counts:
    return path_counts(graphs).normalised() if settings.normalise else path_counts(graphs)


def _graphlet_shares(settings: GraphletSettings, seed: int, graphs: Graphs) -> NDArray[np.float64]:
    """Eq. 33 of Sureka and Guha. A graph without graphlets gets zeros."""
    counts = graphlet_counts(graphs, settings.exact_steps, settings.samples, seed)
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
