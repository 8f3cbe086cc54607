"""Boosted trees, for the controls."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.utils.class_weight import compute_sample_weight

from bench_core.learning.folds import validation_splits
from bench_core.learning.scoring import DIGITS, class_scores, merit
from bench_core.metrics import Floats, Integers, Metric, needs_scores

FEW_FEATURES = 16


def _recipe(examples: int, features: int) -> dict[str, Any]:
    """Trees on many features overfit sooner, so they learn more slowly, each from a sample of rows and columns."""
    if features <= FEW_FEATURES:
        return {"n_estimators": 100, "min_samples_leaf": 5}
    return {
        "n_estimators": 200,
        "min_samples_leaf": min(max(examples // 150, 2), 20),
        "learning_rate": 0.05,
        "max_depth": 4,
        "subsample": 0.5,
        "max_features": max(min(FEW_FEATURES, features // 4), math.isqrt(features)),
    }


class Guesses(NamedTuple):
    labels: Integers
    confidence: Floats
    """The trees' probability for that label."""


class BoostedTrees:
    """Of the numbers of rounds that do best in cross-validation, the largest."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def fit(
        self, features: NDArray, labels: Integers, groups: NDArray | None = None, metric: Metric = "accuracy"
    ) -> BoostedTrees:
        self.classes, self.rounds, self.metric = np.unique(labels), 0, metric
        self.recipe = _recipe(*features.shape)
        self.most_rounds = self.recipe["n_estimators"]
        if len(self.classes) == 1:
            return self
        merits = np.zeros(self.most_rounds)
        for train, test in validation_splits(labels, groups, self.seed):
            model = self._fitted(self.most_rounds, features[train], labels[train])
            for stage, chances in enumerate(model.staged_predict_proba(features[test])):
                answers = model.classes_[chances.argmax(axis=1)]
                if needs_scores(metric):
                    answers = class_scores(chances, len(test), model.classes_, int(labels.max()) + 1)
                merits[stage] += merit(metric, labels[test], answers)
        self.rounds = self.most_rounds - int(merits.round(DIGITS)[::-1].argmax())
        self.model = self._fitted(self.rounds, features, labels)
        return self

    def predict(self, features: NDArray) -> Integers:
        return self.guess(features).labels

    def guess(self, features: NDArray) -> Guesses:
        chances = self.predict_proba(features)
        return Guesses(self.classes[chances.argmax(axis=1)], chances.max(axis=1))

    def predict_proba(self, features: NDArray) -> Floats:
        return self.model.predict_proba(features) if self.rounds else np.ones((len(features), 1))

    def details(self) -> dict[str, Any]:
        return {"rounds": self.rounds, "tried": {"rounds": self.most_rounds}}

    def _fitted(self, rounds: int, features: NDArray, labels: Integers) -> GradientBoostingClassifier:
        weights = compute_sample_weight("balanced", labels) if self.metric == "balanced_accuracy" else None
        model = GradientBoostingClassifier(**self.recipe | {"n_estimators": rounds}, random_state=self.seed)
        return model.fit(features, labels, weights)
