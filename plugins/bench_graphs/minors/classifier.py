"""The solver as a classifier of (parent, child) pairs."""

from typing import Self

import numpy as np
from numpy.typing import NDArray

from bench_graphs.containers import GraphPairs
from bench_graphs.minors.batch import solve
from bench_graphs.minors.search import YES
from bench_graphs.minors.settings import ExactSettings


class Exact:
    """Class 1 if the child is a vertex-minor of the parent, else 0. It learns and keeps nothing."""

    def __init__(self, settings: ExactSettings, seed: int) -> None:
        self.labelled = settings.labelled

    def fit(self, inputs: GraphPairs, labels: NDArray[np.integer]) -> Self:
        return self

    def predict(self, inputs: GraphPairs) -> NDArray[np.int64]:
        parents, children = inputs.parents, inputs.children
        graphs = parents.bit_rows(), parents.vertex_counts, children.bit_rows(), children.vertex_counts
        return (solve(*graphs, self.labelled).verdicts == YES).astype(np.int64)
