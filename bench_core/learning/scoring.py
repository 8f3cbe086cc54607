"""Scores for each class from any estimator, and how well answers do in validation."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bench_core.learning.folds import validation_splits
from bench_core.metrics import Floats, Integers, Metric, evaluate, needs_scores

SCORERS = ("decision_function", "predict_proba")
DIGITS = 9
"""Merits are rounded, so that rounding error breaks no tie."""


def scorer_of(estimator: Any, classes: int) -> Callable[..., Any] | None:
    """With several classes probabilities come first, as only they can be compared from one input to the next."""
    names = SCORERS if classes <= 2 else SCORERS[::-1]
    return next((getattr(estimator, name) for name in names if hasattr(estimator, name)), None)


def class_scores(given: ArrayLike, count: int, seen: Integers, classes: int) -> Floats:
    """What a scorer returned, in the shape that the metrics take. `seen` are the classes that training had."""
    scores = np.asarray(given, dtype=np.float64)
    if scores.shape in ((count,), (count, 1)) and len(seen) <= 2:
        scores = np.column_stack([-scores, scores])[:, -len(seen) :]
    if scores.shape == (count, len(seen)):
        scores, known = np.zeros((count, classes)), scores
        scores[:, seen] = known
    if scores.shape != (count, classes):
        raise ValueError(f"the scores of {count} inputs in {classes} classes cannot have the shape {scores.shape}")
    if np.isnan(scores).any():
        raise ValueError("a score is NaN")
    if classes > 2:
        return scores
    # Subtracting probabilities would round the smallest to one value.
    are_complements = np.allclose(scores.sum(axis=1), 1) or np.array_equal(scores[:, 0], -scores[:, 1])
    return scores[:, 1:] if are_complements else np.diff(scores)


def merit(metric: Metric, labels: Integers, answers: NDArray) -> float:
    """The metric on one validation fold, times its size; for accuracy, the right answers. 0 if it is undefined."""
    return round(float(np.nan_to_num(evaluate(metric, labels, answers))) * len(labels), DIGITS)


def metric_of_chances(metric: Metric, labels: Integers, chances: NDArray) -> float:
    """The metric of a probability for each class; 0 if it is undefined."""
    scores = chances[:, 1:] if chances.shape[1] == 2 else chances
    return float(np.nan_to_num(evaluate(metric, labels, scores if needs_scores(metric) else chances.argmax(axis=1))))


def cross_validate(
    answer: Callable[[Integers, Integers], NDArray], labels: Integers, groups: NDArray | None, metric: Metric, seed: int
) -> float:
    """The metric within training data. `answer(train, test)` fits on some rows, and labels or scores others."""
    splits = validation_splits(labels, groups, seed)
    return share(sum(merit(metric, labels[test], answer(train, test)) for train, test in splits), splits)


def share(total_merit: float, splits: list[tuple[Integers, Integers]]) -> float:
    return round(float(total_merit) / max(1, sum(len(test) for _, test in splits)), DIGITS)
