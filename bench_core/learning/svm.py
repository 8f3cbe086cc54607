"""The support vector machine that all classifiers share. scikit-learn fits it; a decision is a matrix product."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn import config_context

from bench_core.learning.folds import validation_splits
from bench_core.learning.products import Features, InnerProducts, squared_norms
from bench_core.learning.scoring import share
from bench_core.learning.solvers import (
    MOST_DENSE_CLASSES,
    Recipe,
    Solver,
    Splits,
    best,
    by_class,
    duels_of,
    small_indices,
    voted,
)
from bench_core.metrics import Metric

MOST_TUNING_ROWS = 2000
"""libsvm's settings are tuned on a sample of this size. The final fit uses every row."""
MOST_GRAM_ROWS = 6000
MOST_PRIMAL_FEATURES = 64
"""On more columns, which tend to be correlated, liblinear is far slower than libsvm on the Gram matrix."""
ROWS_AT_ONCE = 256


class Svm:
    """A C-SVM whose C, and RBF width, are chosen by cross-validation that keeps groups together.

    `precomputed` takes kernel values against the training set. With `standardise`, dense features are scaled to unit
    variance first; other linear and precomputed kernels are scaled as a whole, so that one grid of C suits all.

    libsvm (hinge loss) fits it, with a margin for each two classes, positive for the higher. The exception is a linear
    kernel on few dense features or many rows: liblinear (squared hinge) gives a margin for each of three or more
    classes. On up to ten classes, a linear kernel's margins are `features @ weights + bias`, on the features as given.
    """

    def __init__(
        self,
        kernel: Literal["linear", "rbf", "precomputed"] = "linear",
        seed: int = 0,
        standardise: bool = True,
        recipe: Recipe | None = None,
    ) -> None:
        self.kernel, self.seed, self.standardise = kernel, seed, standardise
        self.recipe = recipe or Recipe()

    def fit(
        self,
        features: Features,
        labels: NDArray[np.integer],
        groups: NDArray | None = None,
        metric: Metric = "accuracy",
    ) -> Svm:
        """`validation` becomes the metric that the chosen settings reached in cross-validation."""
        self.begin_fit(features, labels, groups, metric)
        self.finish_fit()
        return self

    def begin_fit(
        self, features: Features, labels: NDArray[np.integer], groups: NDArray | None, metric: Metric
    ) -> float:
        """Choose the settings, and return `validation`. The fit on all rows is left to `finish_fit`."""
        self._last_step: Callable[[], None] | None = None
        self.classes, labels = np.unique(labels, return_inverse=True)
        self.solver = Solver(metric, len(self.classes), self.recipe)
        is_sparse = sparse.issparse(features)
        features = (sparse.csr_array if is_sparse else np.asarray)(features, dtype=np.float64)
        is_wide = is_sparse or features.shape[1] > MOST_PRIMAL_FEATURES
        self.in_duels = self.kernel != "linear" or (is_wide and len(labels) <= MOST_GRAM_ROWS)
        self.tuned: dict[str, float] = {}
        self.weights, self.bias, self.validation = np.zeros((features.shape[1], 1)), np.zeros(1), 0.0
        if len(self.classes) == 1:
            return self.validation
        if not np.isfinite(features.data if is_sparse else features).all():
            raise ValueError("the features hold NaN or infinity")
        self.mean = self.scale = None
        if self.standardise and self.kernel != "precomputed" and not is_sparse:
            self.mean, spread = features.mean(axis=0), features.std(axis=0)
            # A column that varies by rounding error alone must not be magnified.
            self.scale = np.where(spread > 1e-9 * np.maximum(1, np.abs(self.mean)), spread, np.inf)
        with config_context(assume_finite=True, skip_parameter_validation=True):
            tune = self._tune_libsvm if self.in_duels else self._tune_liblinear
            self._last_step = tune(self._scaled(features), labels, groups)
        return self.validation

    def finish_fit(self) -> None:
        if self._last_step is None:
            return
        with config_context(assume_finite=True, skip_parameter_validation=True):
            self._last_step()
        self._last_step = None
        if self.kernel == "linear" and self.mean is not None and self.scale is not None and not self._keeps_vectors:
            self.weights = self.weights / self.scale[:, None]
            self.bias = self.bias - self.mean @ self.weights

    def fit_and_validate(
        self, features: Features, labels: NDArray[np.integer], groups: NDArray | None, metric: Metric
    ) -> float:
        return self.fit(features, labels, groups, metric).validation

    def margins(self, features: Features) -> NDArray[np.float64]:
        """Shape (examples, columns): for each two classes, or each class."""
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
        return self.classes[self._from_margins(voted if self.in_duels else best, features)]

    def decision_function(self, features: Features) -> NDArray[np.float64]:
        """A score for each class, or of two classes for the higher."""
        return self._from_margins(by_class if self.in_duels else lambda margins, _: margins, features)

    def details(self) -> dict[str, Any]:
        tried = {"C": len(self.recipe.c_grid), "gamma": len(self.recipe.gamma_grid or [1])}
        return {"kernel": self.kernel, **self.tuned, "tried": {name: tried[name] for name in self.tuned}}

    def _from_margins(self, read: Callable[[NDArray, int], NDArray], features: Features) -> NDArray:
        if not self._keeps_vectors or (count := features.shape[0]) <= ROWS_AT_ONCE:
            return read(self.margins(features), len(self.classes))
        rows = features.tocsr() if sparse.issparse(features) else features
        strips = (rows[start : start + ROWS_AT_ONCE] for start in range(0, count, ROWS_AT_ONCE))
        return np.concatenate([read(self.margins(strip), len(self.classes)) for strip in strips])

    @property
    def _keeps_vectors(self) -> bool:
        return self.in_duels and len(self.classes) > MOST_DENSE_CLASSES

    def _scaled(self, features: Features) -> Features:
        return features if self.scale is None else (features - self.mean) / self.scale

    def _splits(self, labels: NDArray, groups: NDArray | None) -> Splits:
        return validation_splits(labels, groups, self.seed, self.recipe.folds, self.recipe.stratified)

    def _choose_c(self, merits: NDArray, splits: Splits) -> float:
        self.validation = share(merits.max(), splits)
        self.tuned["C"] = self.recipe.c_grid[merits.argmax()] if merits.any() else 1.0
        return self.tuned["C"]

    def _tune_liblinear(self, features: Features, labels: NDArray, groups: NDArray | None) -> Callable[[], None]:
        # The grid of C suits sparse rows of about unit length.
        length = (np.sqrt(squared_norms(features).mean()) or 1.0) if sparse.issparse(features) else 1.0
        features = features / length
        splits = self._splits(labels, groups)
        c = self._choose_c(self.solver.linear_merits(features, labels, splits), splits)
        return partial(self._fit_liblinear, c, features, labels, length)

    def _fit_liblinear(self, c: float, features: Features, labels: NDArray, length: float) -> None:
        model = self.solver.liblinear(c, features, labels)
        self.weights, self.bias = np.ascontiguousarray(model.coef_.T) / length, model.intercept_

    def _tune_libsvm(self, features: Features, labels: NDArray, groups: NDArray | None) -> Callable[[], None]:
        sample = np.sort(np.random.default_rng(self.seed).permutation(len(labels))[:MOST_TUNING_ROWS])
        splits = self._splits(labels[sample], None if groups is None else groups[sample])
        if self.kernel == "precomputed":
            table, variance = features[np.ix_(sample, sample)], _variance(features.diagonal().mean(), features.mean())
        else:
            table, centre = self._table(features[sample]), np.asarray(features.mean(axis=0))
            variance = _variance(squared_norms(features).mean(), float(centre @ centre))
        if self.kernel == "rbf":
            c = self._choose_width(self._widths(features, variance), table, labels[sample], splits)
        else:
            c = self._choose_c(self.solver.kernel_merits(table / variance, labels[sample], splits), splits) / variance
        return partial(self._fit_libsvm, c, features, labels, table if len(sample) == len(labels) else None)

    def _table(self, rows: Features) -> NDArray[np.float64]:
        """Of every two rows: the squared distance for an RBF kernel, and otherwise the kernel itself."""
        if self.kernel == "rbf":
            return _squared_distances(rows, InnerProducts(rows), squared_norms(rows))
        return rows if self.kernel == "precomputed" else InnerProducts(rows)(rows)

    def _widths(self, features: Features, variance: float) -> NDArray[np.float64]:
        if self.recipe.gamma_grid is None:
            return np.array([1 / _variance(squared_norms(features).mean(), features.shape[1] * features.mean() ** 2)])
        return np.array(self.recipe.gamma_grid) / variance

    def _choose_width(self, gammas: NDArray, distances: NDArray, labels: NDArray, splits: Splits) -> float:
        """Returns the C that goes with it."""
        merits = np.column_stack(
            [self.solver.kernel_merits(np.exp(-gamma * distances), labels, splits) for gamma in gammas]
        )
        column = merits.argmax() % len(gammas)
        c = self._choose_c(merits[:, column], splits)
        self.tuned["gamma"] = float(gammas[column])
        return c

    def _fit_libsvm(self, c: float, features: Features, labels: NDArray, table: NDArray | None) -> None:
        """`table` is given if tuning has made it for all rows."""
        if self.kernel == "rbf" and len(labels) > MOST_GRAM_ROWS:
            model = self.solver.libsvm(kernel="rbf", C=c, gamma=self.tuned["gamma"]).fit(
                small_indices(features), labels
            )
        else:
            table = self._table(features) if table is None else table
            model = self.solver.fit_gram(
                c, np.exp(-self.tuned["gamma"] * table) if self.kernel == "rbf" else table, labels
            )
        self.support, (self.duals, self.bias) = model.support_, duels_of(model)
        if self.kernel == "precomputed":
            return
        vectors = features[self.support]
        if self.kernel == "rbf" or self._keeps_vectors:
            self.products, self.vector_norms = InnerProducts(vectors), squared_norms(vectors)
        else:
            self.weights = vectors.T @ self.duals


def _variance(mean_square: float, squared_mean: float) -> float:
    """The total variance of vectors; 1 if they are all alike."""
    variance = mean_square - squared_mean
    return variance if variance > 1e-9 * mean_square else 1.0


def _squared_distances(rows: Features, products: InnerProducts, norms: NDArray) -> NDArray[np.float64]:
    distances = products(-2.0 * rows)
    distances += squared_norms(rows)[:, None]
    distances += norms
    return distances
