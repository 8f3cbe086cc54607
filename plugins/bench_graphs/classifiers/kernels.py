"""The classical graph kernels, as explicit feature maps."""

from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from bench_graphs.classifiers.features import DENSE_KEYS, FeatureClassifier
from bench_graphs.containers import Graphs
from bench_graphs.features.counts import Counts
from bench_graphs.features.graphlets import graphlet_counts
from bench_graphs.features.paths import path_counts, path_length_sums
from bench_graphs.features.subtrees import subtree_counts
from bench_graphs.settings import WL_ITERATIONS, GraphletSettings, HistogramSettings, ShortestPathSettings, WlSettings


def weisfeiler_lehman(settings: WlSettings, seed: int) -> FeatureClassifier:
    return FeatureClassifier(partial(_subtrees, settings, False), settings, seed)


def optimal_assignment(settings: WlSettings, seed: int) -> FeatureClassifier:
    """Kriege, Giscard and Wilson (2016): the best matching of two graphs' vertices, by their shared subtrees."""
    return FeatureClassifier(partial(_subtrees, settings, True), settings, seed)


def label_histogram(settings: HistogramSettings, seed: int) -> FeatureClassifier:
    return FeatureClassifier(_label_counts, settings, seed, DENSE_KEYS)


def shortest_path(settings: ShortestPathSettings, seed: int) -> FeatureClassifier:
    describe = path_length_sums if settings.base_kernel == "linear" else partial(_paths, settings)
    return FeatureClassifier(describe, settings, seed)


def graphlet(settings: GraphletSettings, seed: int) -> FeatureClassifier:
    return FeatureClassifier(partial(_graphlet_shares, settings, seed), settings, seed)


def _subtrees(settings: WlSettings, assigned: bool, graphs: Graphs) -> Counts:
    graphs = graphs if settings.edge_labels else graphs.without("edge_labels")
    counts = subtree_counts(graphs, WL_ITERATIONS if settings.iterations is None else settings.iterations)
    counts = counts.in_unary() if assigned else counts
    return counts.normalised() if settings.normalise else counts


def _label_counts(graphs: Graphs) -> Counts:
    """Of vertex labels, and then of edge labels, which are counted as the vertices of graphs without edges."""
    counts = subtree_counts(graphs, 0)
    if graphs.edge_labels is None:
        return counts
    lone: NDArray = np.zeros(len(graphs.neighbours) + 1, dtype=np.int64)
    arcs = subtree_counts(Graphs(graphs.row_offsets[graphs.vertex_offsets], lone, lone[:0], graphs.edge_labels), 0)
    keys = np.concatenate([counts.keys, ~arcs.keys.to_numpy()])
    return Counts(sparse.hstack([counts.matrix, arcs.matrix / 2], format="csr"), pd.Index(keys))


def _paths(settings: ShortestPathSettings, graphs: Graphs) -> Counts:
    return path_counts(graphs).normalised() if settings.normalise else path_counts(graphs)


def _graphlet_shares(settings: GraphletSettings, seed: int, graphs: Graphs) -> NDArray[np.float64]:
    """Eq. 33 of Sureka and Guha. A graph without graphlets gets zeros."""
    counts = graphlet_counts(graphs, settings.exact_steps, settings.samples, seed)
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
