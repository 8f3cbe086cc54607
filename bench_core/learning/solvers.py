"""libsvm and liblinear: their search over C, and how to read what they fit."""

from dataclasses import dataclass
from typing import Any
from warnings import catch_warnings

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC, LinearSVC

from bench_core.learning.folds import FOLDS
from bench_core.learning.paths import TIE, ballots
from bench_core.learning.products import Features
from bench_core.learning.scoring import DIGITS, class_scores, merit
from bench_core.metrics import Metric, needs_scores

MOST_DENSE_CLASSES = 10
"""With more, a margin for each two classes makes dense multipliers or weights too large."""

Splits = list[tuple[NDArray, NDArray]]


@dataclass(frozen=True)
class Recipe:
    """How an SVM is tuned. Another than the default serves to repeat a published protocol."""

    c_grid: tuple[float, ...] = (0.01, 0.1, 1.0, 5.0, 10.0, 100.0, 1000.0)
    gamma_grid: tuple[float, ...] | None = (0.1, 0.5, 2.5, 12.5)
    """In units of one over the training vectors' total variance. None is scikit-learn's default width."""
    balanced: bool = False
    """Whether each class weighs the same. It does anyway for balanced accuracy."""
    folds: int = FOLDS
    stratified: bool = True


@dataclass(frozen=True)
class Solver:
    """Machines for one metric."""

    metric: Metric
    classes: int
    recipe: Recipe

    def libsvm(self, kernel: str = "precomputed", **options: Any) -> SVC:
        # The seed is unused, but without one scikit-learn draws from the global random state.
        return SVC(kernel=kernel, class_weight=self._class_weight, random_state=0, **options)

    def liblinear(self, c: float, features: Features, labels: NDArray) -> LinearSVC:
        model = LinearSVC(C=c, dual=False, class_weight=self._class_weight, random_state=0)
        return model.fit(small_indices(features), labels)

    def linear_merits(self, features: Features, labels: NDArray, splits: Splits) -> NDArray[np.float64]:
        """For each C, liblinear's merit in cross-validation."""
        merits = np.zeros(len(self.recipe.c_grid))
        for train, test in splits:
            known, held = features[train], features[test]
            for column, c in enumerate(self.recipe.c_grid):
                with catch_warnings(action="ignore", category=ConvergenceWarning):
                    model = self.liblinear(c, known, labels[train])
                merits[column] += self._linear_merit(model, held @ model.coef_.T + model.intercept_, labels[test])
        return merits.round(DIGITS)

    def kernel_merits(self, gram: NDArray, labels: NDArray, splits: Splits) -> NDArray[np.float64]:
        """The same for libsvm's machine. The search ends at a C that cannot be solved for."""
        folds, weights = np.full(len(labels), -1), np.zeros((len(splits), self.classes))
        for fold, (train, test) in enumerate(splits):
            folds[test], sizes = fold, np.bincount(labels[train], minlength=self.classes)
            balanced = len(train) / np.count_nonzero(sizes) / np.maximum(sizes, 1)
            weights[fold] = (sizes > 0) * (balanced if self._class_weight else 1)
        merits = np.zeros(len(self.recipe.c_grid))
        for column, (wins, sums) in enumerate(
            zip(*ballots(gram, labels, folds, weights, self.recipe.c_grid), strict=True)
        ):
            answers = _scores(wins, sums) if needs_scores(self.metric) else wins.argmax(axis=1)
            merits[column] = sum(merit(self.metric, labels[test], answers[test]) for _, test in splits)
        return merits.round(DIGITS)

    def fit_gram(self, c: float, gram: NDArray, labels: NDArray) -> SVC:
        """Where all of a duel's multipliers are at their bounds, its bias may lie anywhere in a range.

        We take the middle, as in tuning. So does libsvm, unless class weights leave it a rounding error.
        """
        model = self.libsvm(C=c).fit(gram, labels)
        if not self._class_weight:
            return model
        duals, _ = duels_of(model)
        for duel, (low, high) in enumerate(zip(*np.triu_indices(self.classes, 1), strict=True)):
            own = duals[:, [duel]].toarray()[:, 0] if sparse.issparse(duals) else duals[:, duel]
            if np.isclose(np.abs(own).sum(), 2 * c * len(labels) / self.classes, rtol=1e-9, atol=0):
                lows, highs = (gram[np.ix_(labels == each, model.support_)] @ own for each in (low, high))
                model.intercept_[duel] = (lows.min() + highs.max()) / (-2 if self.classes == 2 else 2)
        return model

    @property
    def _class_weight(self) -> str | None:
        return "balanced" if self.recipe.balanced or self.metric == "balanced_accuracy" else None

    def _linear_merit(self, model: LinearSVC, margins: NDArray, labels: NDArray) -> float:
        seen = model.classes_
        if needs_scores(self.metric):
            return merit(self.metric, labels, class_scores(margins, len(labels), seen, self.classes))
        return merit(self.metric, labels, seen[best(margins, len(seen))])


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
    return _scores(_totals(np.where(margins > TIE, high, low), None, classes), sums)


def _scores(wins: NDArray, sums: NDArray) -> NDArray[np.float64]:
    return sums[:, 1:] if wins.shape[1] == 2 else wins + sums / (3 * (np.abs(sums) + 1))


def _totals(owners: NDArray, amounts: NDArray | None, classes: int) -> NDArray:
    places = owners + classes * np.arange(len(owners))[:, None]
    return np.bincount(places.ravel(), amounts, minlength=classes * len(owners)).reshape(-1, classes)
