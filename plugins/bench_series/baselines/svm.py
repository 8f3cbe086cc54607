"""Linear interpolation, then an RBF support vector machine."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.svm import SVC

from bench_core import NoSettings
from bench_series.scaling import Scaling
from bench_series.series import Floats, Series

PENALTIES = (1.0, 10.0, 100.0)
WIDTHS = (1.0, 0.25, 4.0)
"""Multiples of scikit-learn's default gamma. A tie goes to the earlier."""
FOLDS = 5


class InterpolatedSvm:
    def __init__(self, settings: NoSettings, seed: int) -> None:
        self.seed = seed

    def fit(self, inputs: Series, labels: NDArray[np.integer]) -> Self:
        self.scaling = Scaling.of(inputs)
        self.rows = self.scaling(inputs).interpolated()
        distances = euclidean_distances(self.rows, squared=True)
        folds = _stratified_folds(labels, np.random.default_rng(self.seed))
        scores: dict[tuple[float, float], int] = {}
        for width in WIDTHS:
            gamma = width / inputs.length
            gram = np.exp(-gamma * distances)
            scores |= {(gamma, penalty): _held_out_hits(gram, labels, folds, penalty) for penalty in PENALTIES}
        self.gamma, self.penalty = max(scores, key=scores.__getitem__)
        self.machine = SVC(C=self.penalty, kernel="precomputed").fit(np.exp(-self.gamma * distances), labels)
        return self

    def predict(self, inputs: Series) -> NDArray[np.integer]:
        distances = euclidean_distances(self.scaling(inputs).interpolated(), self.rows, squared=True)
        return self.machine.predict(np.exp(-self.gamma * distances))

    def details(self) -> dict[str, Any]:
        return {"C": self.penalty, "gamma": self.gamma}


def _stratified_folds(labels: NDArray[np.integer], rng: np.random.Generator) -> NDArray[np.int64]:
    """Each example's fold. Unlike scikit-learn's, it takes classes with fewer members than folds."""
    return np.argsort(np.lexsort((rng.random(len(labels)), labels))) % FOLDS


def _held_out_hits(gram: Floats, labels: NDArray[np.integer], folds: NDArray[np.int64], penalty: float) -> int:
    hits = 0
    for fold in np.unique(folds):
        held, kept = folds == fold, folds != fold
        if len(np.unique(labels[kept])) > 1:
            machine = SVC(C=penalty, kernel="precomputed").fit(gram[np.ix_(kept, kept)], labels[kept])
            hits += int((machine.predict(gram[np.ix_(held, kept)]) == labels[held]).sum())
    return hits
