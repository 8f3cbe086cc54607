"""The solver as a classifier of (parent, child) pairs: to the end, or for a number of steps."""

from typing import Self

import numpy as np
from numpy.typing import NDArray

from bench_graphs.containers import GraphPairs
from bench_graphs.minors.batch import MEMO_WORDS
from bench_graphs.minors.interruption import UNLIMITED, Allowance, new_allowance, steps_left
from bench_graphs.minors.search import UNDECIDED, YES, new_workspace, search_pairs
from bench_graphs.minors.settings import MOST_VERTICES, ExactSettings

_NO_WITNESSES = np.empty((0, 0), np.uint8)


class Search:
    """Class 1 if the search finds the child among the parent's vertex-minors, else 0. It learns nothing."""

    def __init__(self, settings: ExactSettings, seed: int) -> None:
        self.labelled = settings.labelled
        self._workspace = new_workspace(MOST_VERTICES, MEMO_WORDS)  # The search empties it for each pair.

    def fit(self, inputs: GraphPairs, labels: NDArray[np.integer]) -> Self:
        return self

    def predict(self, inputs: GraphPairs, budget: int = UNLIMITED) -> NDArray[np.int64]:
        return (self.verdicts(inputs, budget) == YES).astype(np.int64)

    decision_function = predict

    def verdicts(self, inputs: GraphPairs, steps: int) -> NDArray[np.uint8]:
        """`YES`, `NO` or `UNDECIDED`, after at most so many steps for each pair."""
        return self._search(inputs, new_allowance(steps, each=True))

    def verdict_and_steps(self, pair: GraphPairs, steps: int) -> tuple[int, int]:
        """For one pair, with the steps that it took."""
        allowance = new_allowance(steps)
        return int(self._search(pair, allowance)[0]), steps - steps_left(allowance)

    def _search(self, inputs: GraphPairs, allowance: Allowance) -> NDArray[np.uint8]:
        parents, children = inputs.parents, inputs.children
        graphs = parents.bit_rows(), parents.vertex_counts, children.bit_rows(), children.vertex_counts
        verdicts = np.full(len(inputs), UNDECIDED, np.uint8)
        search_pairs(*graphs, self.labelled, verdicts, _NO_WITNESSES, 0, len(inputs), self._workspace, allowance)
        return verdicts
