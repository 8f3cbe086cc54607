"""A scikit-learn estimator that the config names."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, is_classifier
from sklearn.utils import get_tags

from bench_core.errors import InputError
from bench_core.learning.products import Features
from bench_core.learning.scoring import class_scores, cross_validate, scorer_of
from bench_core.metrics import Metric, needs_scores

EXAMPLE = "{_target_:sklearn.ensemble.RandomForestClassifier,n_estimators:200}"


def build_estimator(config: Mapping[str, Any], seed: int) -> Any:
    """Every `random_state` that the config leaves unset, nested ones too, gets `seed`."""
    from hydra.errors import InstantiationException
    from hydra.utils import instantiate

    if "_target_" not in config:
        raise InputError(f"estimator needs a _target_ that names its class, as in {EXAMPLE}.")
    try:
        estimator = instantiate(dict(config), _convert_="all")
    except InstantiationException as error:
        cause = str(error.__cause__ or error).splitlines()[0].rstrip(":")
        raise InputError(f"cannot build the estimator {config['_target_']}: {cause}") from None
    if not (isinstance(estimator, BaseEstimator) and is_classifier(estimator)):
        raise InputError(f"{config['_target_']} is not a scikit-learn classifier; write, for example, {EXAMPLE}.")
    unset = [name for name, value in estimator.get_params().items() if value is None]
    return estimator.set_params(**{name: seed for name in unset if name.rpartition("__")[2] == "random_state"})


class ConfiguredEstimator:
    """Gives the estimator `Svm`'s interface, and dense features if it takes no sparse ones."""

    def __init__(self, config: Mapping[str, Any], seed: int) -> None:
        self.estimator = build_estimator(config, seed)
        self.takes_sparse, self.seed = get_tags(self.estimator).input_tags.sparse, seed

    def fit(
        self,
        features: Features,
        labels: NDArray[np.integer],
        groups: NDArray | None = None,
        metric: Metric = "accuracy",
    ) -> None:
        self.estimator.fit(self._acceptable(features), labels)

    def fit_and_validate(
        self, features: Features, labels: NDArray[np.integer], groups: NDArray | None, metric: Metric
    ) -> float:
        def answer(train: NDArray, test: NDArray) -> NDArray:
            self.fit(features[train], labels[train])
            if not needs_scores(metric):
                return self.predict(features[test])
            return class_scores(self.decision_function(features[test]), len(test), self.estimator.classes_, classes)

        classes = int(labels.max()) + 1
        validation = cross_validate(answer, labels, groups, metric, self.seed)
        self.fit(features, labels)
        return validation

    def decision_function(self, features: Features) -> NDArray[np.float64]:
        if (scorer := scorer_of(self.estimator, len(self.estimator.classes_))) is None:
            raise InputError(f"{type(self.estimator).__name__} gives no scores")
        return scorer(self._acceptable(features))

    def predict(self, features: Features) -> NDArray[np.integer]:
        return self.estimator.predict(self._acceptable(features))

    def details(self) -> dict[str, Any]:
        return {"estimator": repr(self.estimator)}

    def _acceptable(self, features: Features) -> Features:
        if not sparse.issparse(features):
            return features
        return features.sorted_indices() if self.takes_sparse else features.toarray()
