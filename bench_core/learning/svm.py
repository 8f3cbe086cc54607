"""The support vector machine that all classifiers share. scikit-learn fits it; a decision is a matrix product."""

from functools import partial
from typing import Any, Literal
from warnings import catch_warnings

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC, LinearSVC

from bench_core.learning.folds import validation_splits
from bench_core.learning.products import Features, InnerProducts, squared_norms

C_GRID = (0.01, 0.1, 1.0, 5.0, 10.0, 100.0, 1000.0)
GAMMA_GRID = (0.1, 0.5, 2.5, 12.5)
"""In units of one over the training vectors' total variance."""
MOST_TUNING_ROWS = 2000
"""libsvm's settings are tuned on a sample of this size. The final fit uses every row."""
MOST_GRAM_ROWS = 6000
MOST_PRIMAL_FEATURES = 64
"""On more columns, which tend to be correlated, liblinear is far slower than libsvm on the Gram matrix."""
MOST_DENSE_CLASSES = 10
"""With more, a score for each two classes makes dense multipliers or weights too large."""
ROWS_AT_ONCE = 256
TIE = 1e-9
"""A score this near 0 goes to the lower class, since its rounding error depends on the batch."""
STEPS_PER_ROW = 200
"""Bounds libsvm during tuning, where a huge C on classes that overlap can run for minutes."""


class Svm:
    """A C-SVM whose C, and RBF width, are chosen by cross-validation that keeps groups together.

    `precomputed` takes kernel values against the training set. With `standardise`, dense features are scaled to unit
    variance first; other linear and precomputed kernels are scaled as a whole, so that one grid of C suits all.

    libsvm (hinge loss) fits it, with a score for each two classes, positive for the higher. The exception is a linear
    kernel on few dense features or many rows: liblinear (squared hinge) gives a score for each of three or more
    classes. On up to ten classes, a linear kernel's scores are `features @ weights + bias`, on the features as given.
    """

    def __init__(
        self, kernel: Literal["linear", "rbf", "precomputed"] = "linear", seed: int = 0, standardise: bool = True
    ) -> None:
        self.kernel, self.seed, self.standardise = kernel, seed, standardise

    def fit(self, features: Features, labels: NDArray[np.integer], groups: NDArray | None = None) -> "Svm":
        """`validation_hits` becomes the number of right answers that the chosen settings gave in cross-validation."""
        self.classes, labels = np.unique(labels, return_inverse=True)
        is_sparse = sparse.issparse(features)
        features = (sparse.csr_array if is_sparse else np.asarray)(features, dtype=np.float64)
        is_wide = is_sparse or features.shape[1] > MOST_PRIMAL_FEATURES
        self.in_duels = self.kernel != "linear" or (is_wide and len(labels) <= MOST_GRAM_ROWS)
        self.tuned: dict[str, float] = {}
        self.weights, self.bias, self.validation_hits = np.zeros((features.shape[1], 1)), np.zeros(1), 0
        if len(self.classes) == 1:
            return self
        if not np.isfinite(features.data if is_sparse else features).all():
            raise ValueError("the features hold NaN or infinity")
        self.mean = self.scale = None
        if self.standardise and self.kernel != "precomputed" and not is_sparse:
            self.mean, spread = features.mean(axis=0), features.std(axis=0)
            # A column that varies by rounding error alone must not be magnified.
            self.scale = np.where(spread > 1e-9 * np.maximum(1, np.abs(self.mean)), spread, np.inf)
        with config_context(assume_finite=True, skip_parameter_validation=True):
            (self._fit_libsvm if self.in_duels else self._fit_liblinear)(self._scaled(features), labels, groups)
        if self.kernel == "linear" and self.scale is not None and not self._keeps_vectors:
            self.weights = self.weights / self.scale[:, None]
            self.bias = self.bias - self.mean @ self.weights
        return self

    def decision_function(self, features: Features) -> NDArray[np.float64]:
        """Scores of shape (examples, columns)."""
        if self.kernel == "linear" and self._keeps_vectors:
            return self.products(self._scaled(features)) @ self.duals + self.bias
        if self.kernel == "linear" or len(self.classes) == 1:
            return features @ self.weights + self.bias
        if self.kernel == "precomputed":
            return features[:, self.support] @ self.duals + self.bias
        features = self._scaled(features.tocsr() if sparse.issparse(features) else features)
        scores = np.empty((features.shape[0], len(self.bias)))
        for start in range(0, len(scores), ROWS_AT_ONCE):
            rows = features[start : start + ROWS_AT_ONCE] if len(scores) > ROWS_AT_ONCE else features
            exponents = _squared_distances(rows, self.products, self.vector_norms)
            exponents *= -self.tuned["gamma"]
            scores[start : start + ROWS_AT_ONCE] = np.exp(exponents, out=exponents) @ self.duals + self.bias
        return scores

    def predict(self, features: Features) -> NDArray[np.integer]:
        if self._keeps_vectors and (count := features.shape[0]) > ROWS_AT_ONCE:
            rows = features.tocsr() if sparse.issparse(features) else features
            return np.concatenate([self.predict(rows[at : at + ROWS_AT_ONCE]) for at in range(0, count, ROWS_AT_ONCE)])
        scores = self.decision_function(features)
        return self.classes[_voted(scores, len(self.classes)) if self.in_duels else _best(scores)]

    def details(self) -> dict[str, Any]:
        return {"kernel": self.kernel, **self.tuned}

    @property
    def _keeps_vectors(self) -> bool:
        return self.in_duels and len(self.classes) > MOST_DENSE_CLASSES

    def _scaled(self, features: Features) -> Features:
        return features if self.scale is None else (features - self.mean) / self.scale

    def _choose_c(self, hits: NDArray) -> float:
        self.validation_hits = int(hits.max())
        self.tuned["C"] = C_GRID[hits.argmax()] if hits.any() else 1.0
        return self.tuned["C"]

    def _fit_liblinear(self, features: Features, labels: NDArray, groups: NDArray | None) -> None:
        # The grid of C suits sparse rows of about unit length.
        length = (np.sqrt(squared_norms(features).mean()) or 1.0) if sparse.issparse(features) else 1.0
        features = features / length
        hits = np.zeros(len(C_GRID))
        for train, test in validation_splits(labels, groups, self.seed):
            known, held = features[train], features[test]
            for column, c in enumerate(C_GRID):
                with catch_warnings(action="ignore", category=ConvergenceWarning):
                    model = _liblinear(c, known, labels[train])
                hits[column] += np.sum(model.classes_[_best(held @ model.coef_.T + model.intercept_)] == labels[test])
        model = _liblinear(self._choose_c(hits), features, labels)
        self.weights, self.bias = np.ascontiguousarray(model.coef_.T) / length, model.intercept_

    def _fit_libsvm(self, features: Features, labels: NDArray, groups: NDArray | None) -> None:
        sample = np.sort(np.random.default_rng(self.seed).permutation(len(labels))[:MOST_TUNING_ROWS])
        splits = validation_splits(labels[sample], None if groups is None else groups[sample], self.seed)
        if self.kernel == "rbf":
            model = self._fit_rbf(features, labels, sample, splits)
            self.duals, self.bias = _duels(model)
            vectors = features[model.support_]
            self.products, self.vector_norms = InnerProducts(vectors), squared_norms(vectors)
            return
        gram = features if self.kernel == "precomputed" else InnerProducts(features)(features)
        variance = _variance(gram.diagonal().mean(), gram.mean())
        c = self._choose_c(_kernel_hits(gram[np.ix_(sample, sample)] / variance, labels[sample], splits))
        model = _libsvm(C=c / variance).fit(gram, labels)
        self.support, (self.duals, self.bias) = model.support_, _duels(model)
        if self.kernel == "linear" and self._keeps_vectors:
            self.products = InnerProducts(features[self.support])
        elif self.kernel == "linear":
            self.weights = features[self.support].T @ self.duals

    def _fit_rbf(self, features: Features, labels: NDArray, sample: NDArray, splits: list) -> SVC:
        rows = features if len(labels) <= MOST_GRAM_ROWS else features[sample]
        norms = squared_norms(rows)
        distances = _squared_distances(rows, InnerProducts(rows), norms)
        sampled = distances if len(distances) == len(sample) else distances[np.ix_(sample, sample)]
        gammas = np.array(GAMMA_GRID) / _variance(norms.mean(), norms.mean() - distances.mean() / 2)
        hits = np.column_stack([_kernel_hits(np.exp(-gamma * sampled), labels[sample], splits) for gamma in gammas])
        column = hits.argmax() % len(gammas)
        c = self._choose_c(hits[:, column])
        gamma = self.tuned["gamma"] = float(gammas[column])
        if rows is features:
            return _libsvm(C=c).fit(np.exp(-gamma * distances), labels)
        return _libsvm(kernel="rbf", C=c, gamma=gamma).fit(_small_indices(features), labels)


# The seed is unused, but without one scikit-learn draws from the global random state.
_libsvm = partial(SVC, kernel="precomputed", random_state=0)


def _variance(mean_square: float, squared_mean: float) -> float:
    """The total variance of vectors; 1 if they are all alike."""
    variance = mean_square - squared_mean
    return variance if variance > 1e-9 * mean_square else 1.0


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
            model = _libsvm(C=c, max_iter=STEPS_PER_ROW * len(train))
            with catch_warnings(action="ignore", category=ConvergenceWarning):
                model.fit(known, labels[train])
            if model.fit_status_:
                solvable = column
                break
            duals, bias = _duels(model)
            voted = model.classes_[_voted(held[:, model.support_] @ duals + bias, len(model.classes_))]
            # Once no multiplier is at its bound, a larger C gives the same machine.
            settled = abs(duals).max() < c
            hits[column : None if settled else column + 1] += np.sum(voted == labels[test])
            if settled:
                break
    hits[solvable:] = 0
    return hits


def _duels(model: SVC) -> tuple[Features, NDArray[np.float64]]:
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


def _best(scores: NDArray) -> NDArray[np.intp]:
    return (scores[:, 0] > TIE).astype(np.intp) if scores.shape[1] == 1 else scores.argmax(axis=1)


def _voted(scores: NDArray, classes: int) -> NDArray[np.intp]:
    if classes <= 2:
        return _best(scores)
    low, high = np.triu_indices(classes, 1)
    winners = np.where(scores > TIE, high, low) + classes * np.arange(len(scores))[:, None]
    return np.bincount(winners.ravel(), minlength=classes * len(scores)).reshape(-1, classes).argmax(axis=1)


def _squared_distances(rows: Features, products: InnerProducts, norms: NDArray) -> NDArray[np.float64]:
    distances = products(-2.0 * rows)
    distances += squared_norms(rows)[:, None]
    distances += norms
    return distances
