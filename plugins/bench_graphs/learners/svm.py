"""The support vector machine that all classifiers share. scikit-learn fits it; a decision is a matrix product."""

from itertools import combinations
from typing import Any, Literal
from warnings import catch_warnings

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC, LinearSVC

from bench_graphs.learners.folds import validation_splits
from bench_graphs.learners.products import Features, InnerProducts, squared_norms

C_GRID = (0.01, 0.1, 1.0, 5.0, 10.0, 100.0, 1000.0)
GAMMA_GRID = (0.1, 0.5, 2.5)
"""In units of one over the training vectors' total variance."""
MOST_TUNING_ROWS = 2000
"""A kernel's settings are tuned on a sample of this size. The final fit uses every row."""
ROWS_AT_ONCE = 256
STEPS_PER_ROW = 200
"""Bounds libsvm during tuning, where a huge C on classes that overlap can run for minutes."""


class Svm:
    """A C-SVM whose C, and RBF width, are chosen by cross-validation that keeps groups together.

    `linear` has the squared hinge loss (liblinear). After `fit`, its scores are `features @ weights + bias` on the
    features as given: one column, positive for the higher class, or a column for each of three or more classes.
    `rbf` and `precomputed` have the hinge loss (libsvm); `precomputed` takes kernel values against the training set.
    With `standardise`, dense features are scaled to unit variance first.
    """

    def __init__(
        self, kernel: Literal["linear", "rbf", "precomputed"] = "linear", seed: int = 0, standardise: bool = True
    ) -> None:
        self.kernel, self.seed, self.standardise = kernel, seed, standardise

    def fit(self, features: Features, labels: NDArray[np.integer], groups: NDArray | None = None) -> "Svm":
        self.classes, labels = np.unique(labels, return_inverse=True)
        features = sparse.csr_array(features) if sparse.issparse(features) else np.asarray(features)
        features = features.astype(np.float64)
        self.tuned: dict[str, float] = {}
        self.weights, self.bias = np.zeros((features.shape[1], 1)), np.zeros(1)
        if len(self.classes) == 1:
            return self
        if not np.isfinite(features.data if sparse.issparse(features) else features).all():
            raise ValueError("the features hold NaN or infinity")
        self.mean = self.scale = None
        if self.standardise and self.kernel != "precomputed" and not sparse.issparse(features):
            self.mean, spread = features.mean(axis=0), features.std(axis=0)
            # A column that varies by rounding error alone must not be magnified.
            self.scale = np.where(spread > 1e-9 * np.maximum(1, np.abs(self.mean)), spread, np.inf)
        with config_context(assume_finite=True, skip_parameter_validation=True):
            fit = self._fit_linear if self.kernel == "linear" else self._fit_kernel
            fit(self.scaled(features), labels, groups)
        return self

    def decision_function(self, features: Features) -> NDArray[np.float64]:
        """Scores of shape (examples, columns). Kernels have a column for each two classes, positive for the higher."""
        if self.kernel == "linear" or len(self.classes) == 1:
            return features @ self.weights + self.bias
        if self.kernel == "precomputed":
            return features[:, self.support] @ self.duals + self.bias
        features = self.scaled(features.tocsr() if sparse.issparse(features) else features)
        scores = np.empty((features.shape[0], len(self.bias)))
        for start in range(0, len(scores), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            exponents = _squared_distances(features[rows], self.products, self.vector_norms)
            exponents *= -self.tuned["gamma"]
            scores[rows] = np.exp(exponents, out=exponents) @ self.duals + self.bias
        return scores

    def predict(self, features: Features) -> NDArray[np.integer]:
        scores = self.decision_function(features)
        return self.classes[_best(scores) if self.kernel == "linear" else _voted(scores, len(self.classes))]

    def details(self) -> dict[str, Any]:
        return {"kernel": self.kernel, **self.tuned}

    def scaled(self, features: Features) -> Features:
        """The features as scikit-learn saw them. `model` is its fitted estimator, if the kernel is linear."""
        return features if self.scale is None else (features - self.mean) / self.scale

    def _fit_linear(self, features: Features, labels: NDArray, groups: NDArray | None) -> None:
        # The grid of C suits sparse rows of about unit length.
        length = (np.sqrt(squared_norms(features).mean()) or 1.0) if sparse.issparse(features) else 1.0
        features = features / length
        hits = np.zeros(len(C_GRID))
        for train, test in validation_splits(labels, groups, self.seed):
            known, held = features[train], features[test]
            for column, c in enumerate(C_GRID):
                model = _liblinear(c, known, labels[train])
                hits[column] += np.sum(model.classes_[_best(held @ model.coef_.T + model.intercept_)] == labels[test])
        self.tuned = {"C": C_GRID[hits.argmax()] if hits.any() else 1.0}
        self.model = model = _liblinear(self.tuned["C"], features, labels)
        self.weights, self.bias = np.ascontiguousarray(model.coef_.T) / length, model.intercept_
        if self.scale is not None:
            self.weights = self.weights / self.scale[:, None]
            self.bias = self.bias - self.mean @ self.weights

    def _fit_kernel(self, features: Features, labels: NDArray, groups: NDArray | None) -> None:
        sample = np.sort(np.random.default_rng(self.seed).permutation(len(labels))[:MOST_TUNING_ROWS])
        splits = validation_splits(labels[sample], None if groups is None else groups[sample], self.seed)
        if self.kernel == "precomputed":
            hits = _kernel_hits(features[np.ix_(sample, sample)], labels[sample], splits)
            self.tuned = {"C": C_GRID[hits.argmax()] if hits.any() else 1.0}
            model = SVC(kernel="precomputed", **self.tuned).fit(features, labels)
        else:
            distances = _squared_distances(rows := features[sample], InnerProducts(rows), squared_norms(rows))
            variance = distances.mean() / 2
            gammas = np.array(GAMMA_GRID) / (variance if variance > 1e-12 else 1.0)
            hits = np.column_stack([_kernel_hits(np.exp(-g * distances), labels[sample], splits) for g in gammas])
            row, column = np.unravel_index(hits.argmax(), hits.shape)
            self.tuned = {"C": C_GRID[row] if hits.any() else 1.0, "gamma": float(gammas[column])}
            if len(sample) == len(labels):
                model = SVC(kernel="precomputed", C=self.tuned["C"]).fit(np.exp(-gammas[column] * distances), labels)
            else:
                model = SVC(kernel="rbf", **self.tuned).fit(_small_indices(features), labels)
            vectors = features[model.support_]
            self.products, self.vector_norms = InnerProducts(vectors), squared_norms(vectors)
        self.support = model.support_
        self.duals, self.bias = _duels(model)


def _liblinear(c: float, features: Features, labels: NDArray) -> LinearSVC:
    return LinearSVC(C=c, dual=False, random_state=0).fit(_small_indices(features), labels)


def _small_indices(features: Features) -> Features:
    """liblinear and libsvm take 32-bit sparse indices only."""
    if not sparse.issparse(features):
        return features
    return sparse.csr_array((features.data, *sparse.safely_cast_index_arrays(features)), shape=features.shape)


def _kernel_hits(gram: NDArray, labels: NDArray, splits: list[tuple[NDArray, NDArray]]) -> NDArray[np.float64]:
    """Right answers in cross-validation for each C. The search ends at a C that libsvm cannot solve for."""
    hits = np.zeros(len(C_GRID))
    solvable = len(C_GRID)
    for train, test in splits:
        known, held = gram[np.ix_(train, train)], gram[np.ix_(test, train)]
        for column, c in enumerate(C_GRID[:solvable]):
            model = SVC(kernel="precomputed", C=c, max_iter=STEPS_PER_ROW * len(train), random_state=0)
            with catch_warnings(action="ignore", category=ConvergenceWarning):
                model.fit(known, labels[train])
            if model.fit_status_:
                solvable = column
                break
            duals, bias = _duels(model)
            voted = model.classes_[_voted(held[:, model.support_] @ duals + bias, len(model.classes_))]
            # Once no multiplier is at its bound, a larger C gives the same machine.
            settled = np.abs(duals).max() < c
            hits[column : None if settled else column + 1] += np.sum(voted == labels[test])
            if settled:
                break
    hits[solvable:] = 0
    return hits


def _duels(model: SVC) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """(support vectors, class pairs) multipliers and the biases, from the layout in scikit-learn's user guide."""
    packed = model.dual_coef_.toarray() if sparse.issparse(model.dual_coef_) else model.dual_coef_
    if len(model.classes_) == 2:
        return packed.T, model.intercept_
    owner = np.repeat(np.arange(len(model.classes_)), model.n_support_)
    pairs = combinations(range(len(model.classes_)), 2)
    duals = [packed[high - 1] * (owner == low) + packed[low] * (owner == high) for low, high in pairs]
    return -np.column_stack(duals), -model.intercept_


def _best(scores: NDArray) -> NDArray[np.intp]:
    return (scores[:, 0] > 0).astype(np.intp) if scores.shape[1] == 1 else scores.argmax(axis=1)


def _voted(scores: NDArray, classes: int) -> NDArray[np.intp]:
    if classes <= 2:
        return _best(scores)
    low, high = np.triu_indices(classes, 1)
    winners = np.where(scores > 0, high, low) + classes * np.arange(len(scores))[:, None]
    return np.bincount(winners.ravel(), minlength=classes * len(scores)).reshape(-1, classes).argmax(axis=1)


def _squared_distances(rows: Features, products: InnerProducts, norms: NDArray) -> NDArray[np.float64]:
    distances = products(-2.0 * rows)
    distances += squared_norms(rows)[:, None]
    distances += norms
    return distances
