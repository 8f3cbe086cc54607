"""libsvm and liblinear: their search over C, and how to read what they fit."""

from dataclasses import dataclass
from typing import Any
from warnings import catch_warnings

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC, LinearSVC

from bench_core.learning.products import Features
from bench_core.learning.scoring import DIGITS, class_scores, merit
from bench_core.metrics import Metric, needs_scores

C_GRID = (0.01, 0.1, 1.0, 5.0, 10.0, 100.0, 1000.0)
MOST_DENSE_CLASSES = 10
"""With more, a margin for each two classes makes dense multipliers or weights too large."""
TIE = 1e-9
"""A margin this near 0 goes to the lower class, since its rounding error depends on the batch."""
STEPS_PER_ROW = 200
"""Bounds libsvm during tuning, where a huge C on classes that overlap can run for minutes."""

Splits = list[tuple[NDArray, NDArray]]


@dataclass(frozen=True)
class Solver:
    """Machines for one metric. For balanced accuracy, each class weighs the same."""

    metric: Metric
    classes: int

    def libsvm(self, kernel: str = "precomputed", **options: Any) -> SVC:
        # The seed is unused, but without one scikit-learn draws from the global random state.
        return SVC(kernel=kernel, class_weight=self._class_weight, random_state=0, **options)

    def liblinear(self, c: float, features: Features, labels: NDArray) -> LinearSVC:
        model = LinearSVC(C=c, dual=False, class_weight=self._class_weight, random_state=0)
        return model.fit(small_indices(features), labels)

    def linear_merits(self, features: Features, labels: NDArray, splits: Splits) -> NDArray[np.float64]:
        """For each C, liblinear's merit in cross-validation."""
        merits = np.zeros(len(C_GRID))
        for train, test in splits:
            known, held = features[train], features[test]
            for column, c in enumerate(C_GRID):
                with catch_warnings(action="ignore", category=ConvergenceWarning):
                    model = self.liblinear(c, known, labels[train])
                merits[column] += self._merit(model, held @ model.coef_.T + model.intercept_, labels[test])
        return merits.round(DIGITS)

    def kernel_merits(self, gram: NDArray, labels: NDArray, splits: Splits) -> NDArray[np.float64]:
        """The same for libsvm. The search ends at a C that it cannot solve for."""
        merits = np.zeros(len(C_GRID))
        solvable = len(C_GRID)
        for train, test in splits:
            known, held = gram[np.ix_(train, train)], gram[np.ix_(test, train)]
            for column, c in enumerate(C_GRID[:solvable]):
                model = self.libsvm(C=c, max_iter=STEPS_PER_ROW * len(train))
                with catch_warnings(action="ignore", category=ConvergenceWarning):
                    model.fit(known, labels[train])
                if model.fit_status_:
                    solvable = column
                    break
                duals, bias = duels_of(model)
                margins = held[:, model.support_] @ duals + bias
                # Once no multiplier is at its bound, a larger C gives the same machine.
                settled = abs(duals).max() < c * model.class_weight_.min()
                merits[column : None if settled else column + 1] += self._merit(model, margins, labels[test])
                if settled:
                    break
        merits[solvable:] = 0
        return merits.round(DIGITS)

    @property
    def _class_weight(self) -> str | None:
        return "balanced" if self.metric == "balanced_accuracy" else None

    def _merit(self, model: SVC | LinearSVC, margins: NDArray, labels: NDArray) -> float:
        seen, in_duels = model.classes_, isinstance(model, SVC)
        if not needs_scores(self.metric):
            return merit(self.metric, labels, seen[(voted if in_duels else best)(margins, len(seen))])
        scores = by_class(margins, len(seen)) if in_duels else margins
        return merit(self.metric, labels, class_scores(scores, len(labels), seen, self.classes))


def small_indices(features: Features) -> Features:
    """liblinear and libsvm take 32-bit sparse indices only."""
    if not sparse.issparse(features):
        return features
    return sparse.csr_array((features.data, *sparse.safely_cast_index_arrays(features)), shape=features.shape)


def duels_of(model: SVC) -> tuple[Features, NDArray[np.float64]]:
    """(support vectors, class pairs) multipliers and the biases, from the layout in scikit-learn's user guide."""
    packed = model.dual_coef_.toarray() if sparse.issparse(model.dual_coef_) else model.dual_coef_
    if len(model.classes_) == 2:
        return packed.T, model.intercept_
    classes = len(model.classes_)
    columns = np.zeros((classes, classes), dtype=np.intp)
    columns[np.triu_indices(classes, 1)] = np.arange(classes * (classes - 1) // 2)
    # A vector has a multiplier against each other class, in their order.
    rivals = (columns + columns.T)[~np.eye(classes, dtype=bool)].reshape(classes, classes - 1)
    places = np.repeat(rivals, model.n_support_, axis=0).ravel()
    starts = np.arange(packed.shape[1] + 1) * (classes - 1)
    duals = sparse.csr_array((-packed.T.ravel(), places, starts), shape=(packed.shape[1], len(model.intercept_)))
    return duals.toarray() if classes <= MOST_DENSE_CLASSES else duals, -model.intercept_


def best(margins: NDArray, classes: int) -> NDArray[np.intp]:
    """The winner, from a margin for each class, or of two classes for the higher."""
    return (margins[:, 0] > TIE).astype(np.intp) if classes <= 2 else margins.argmax(axis=1)


def voted(margins: NDArray, classes: int) -> NDArray[np.intp]:
    """The winner, from a margin for each two classes."""
    if classes <= 2:
        return best(margins, classes)
    low, high = np.triu_indices(classes, 1)
    return _totals(np.where(margins > TIE, high, low), None, classes).argmax(axis=1)


def by_class(margins: NDArray, classes: int) -> NDArray[np.float64]:
    """Scores from a margin for each two classes, as in scikit-learn: a class's wins, with its margins to break ties."""
    if classes <= 2:
        return margins
    low, high = (np.broadcast_to(side, margins.shape) for side in np.triu_indices(classes, 1))
    sums = _totals(high, margins.ravel(), classes) - _totals(low, margins.ravel(), classes)
    return _totals(np.where(margins > TIE, high, low), None, classes) + sums / (3 * (np.abs(sums) + 1))


def _totals(owners: NDArray, amounts: NDArray | None, classes: int) -> NDArray:
    places = owners + classes * np.arange(len(owners))[:, None]
    return np.bincount(places.ravel(), amounts, minlength=classes * len(owners)).reshape(-1, classes)
