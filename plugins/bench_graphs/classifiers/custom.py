"""A classifier on a user's function of one networkx graph."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from bench_core import InputError
from bench_graphs.classifiers.features import DENSE_KEYS, Description, FeatureClassifier
from bench_graphs.containers import Graphs
from bench_graphs.features.counts import Counts
from bench_graphs.settings import FeatureSettings


def custom_classifier(
    function: Callable[..., Any], arguments: dict[str, Any], settings: FeatureSettings, seed: int
) -> FeatureClassifier:
    return FeatureClassifier(partial(_describe, function, arguments), settings, seed, DENSE_KEYS)


def _describe(function: Callable[..., Any], arguments: dict[str, Any], graphs: Graphs) -> Description:
    results = [function(graph, **arguments) for graph in graphs.to_networkx()]
    keyed = all(isinstance(result, Mapping) for result in results)
    vectors = []
    for result, vertices, edges in zip(results, graphs.vertex_counts, graphs.edge_counts, strict=True):
        try:
            vectors.append(np.array(list(result.values()) if keyed else result, dtype=np.float64).ravel())
            usable = np.isfinite(vectors[-1]).all() and not (keyed and len(vectors[-1]) != len(result))
        except TypeError, ValueError:
            usable = False
        if not usable:
            raise InputError(
                f"the feature map {function.__name__} returned {result!r:.80} for a graph of {vertices} vertices and "
                f"{edges} edges. It must always return finite numbers, or always a dict of them."
            )
    if keyed:
        return Counts.from_dicts(results)
    rows = np.zeros((len(vectors), max(map(len, vectors))))
    for row, vector in zip(rows, vectors, strict=True):
        row[: len(vector)] = vector
    return rows
