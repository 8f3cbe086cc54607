"""The metrics by which methods are tuned and compared.

Each is also given as a mean over the examples, each of which contributes the metric plus its own influence on it. The
intervals and paired tests of a mean then serve every metric. For AUROC that is DeLong's method.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Metric = Literal["accuracy", "balanced_accuracy", "auroc", "auprc"]
METRIC_NAMES: dict[Metric, str] = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "auroc": "AUROC",
    "auprc": "AUPRC",
}

Floats = NDArray[np.float64]
Integers = NDArray[np.integer]
_Ranking = Callable[[NDArray[np.bool_], Floats], tuple[float, Floats]]
"""From which examples are of a class, and their scores for it: a value, and each example's influence on that."""


def needs_scores(metric: Metric) -> bool:
    return metric in _RANKINGS


def evaluate(metric: Metric, labels: Integers, answers: NDArray, folds: Integers | None = None) -> float:
    """The metric of predicted labels or, where it `needs_scores`, of scores. NaN if no fold has two classes to rank.

    Scores have a column for each class, or of two classes one column, for the second.
    """
    return float(contributions(metric, labels, answers, folds).mean())


def contributions(metric: Metric, labels: Integers, answers: NDArray, folds: Integers | None = None) -> Floats:
    """A number for each example. Their mean is the metric, and its standard error is the metric's."""
    if needs_scores(metric):
        return _ranked(_RANKINGS[metric], labels, answers, np.zeros_like(labels) if folds is None else folds)
    hits = (answers == labels).astype(np.float64)
    if metric == "accuracy":
        return hits
    _, own, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    recalls = np.bincount(own, hits) / sizes
    return recalls.mean() + (hits - recalls[own]) * len(labels) / (len(sizes) * sizes[own])


def imbalance(metric: Metric, labels: Integers) -> float:
    """How many examples tell as much about the metric as one does about accuracy: rare classes are known less well."""
    sizes = np.unique(labels, return_counts=True)[1]
    return 1.0 if metric == "accuracy" else float(len(labels) * np.sum(1 / sizes) / len(sizes) ** 2)


class _Term(NamedTuple):
    """One class against the rest, in one fold."""

    weight: float
    rows: Integers
    value: float
    influence: Floats


def _ranked(ranking: _Ranking, labels: Integers, scores: Floats, folds: Integers) -> Floats:
    """The mean over folds, since two models' scores share no scale; within a fold, over each class against the rest."""
    tested = [np.flatnonzero(folds == fold) for fold in np.unique(folds)]
    rankable = [rows for rows in tested if len(np.unique(labels[rows])) > 1]
    if not rankable:
        return np.full(len(labels), np.nan)
    by_class: dict[int, list[_Term]] = defaultdict(list)
    for fold in rankable:
        columns = {1: 0} if scores.shape[1] == 1 else {label: label for label in np.unique(labels[fold])}
        for label, column in columns.items():
            value, influence = ranking(labels[fold] == label, scores[fold, column])
            by_class[label].append(_Term(1 / (len(rankable) * len(columns)), fold, value, influence))
    influences = np.zeros(len(labels))
    for label, terms in by_class.items():
        usual = _mean_of(terms)
        for weight, rows, value, influence in terms:
            # A fold's few examples of a class differ less from their own mean than from that of all folds.
            members = labels[rows] == label
            rarer = members if 2 * members.sum() <= len(rows) else ~members
            influences[rows] += weight * (influence + rarer * (value - usual) / rarer.sum())
    return _mean_of([term for terms in by_class.values() for term in terms]) + len(labels) * influences


def _mean_of(terms: list[_Term]) -> float:
    return float(np.average([term.value for term in terms], weights=[term.weight for term in terms]))


def _levels(members: NDArray[np.bool_], scores: Floats) -> tuple[Integers, NDArray, NDArray]:
    """Each example's place among the distinct scores, and how many members and others have each of those."""
    _, level = np.unique(scores, return_inverse=True)
    return level, np.bincount(level, members), np.bincount(level, ~members)


def _auroc(members: NDArray[np.bool_], scores: Floats) -> tuple[float, Floats]:
    level, inside, outside = _levels(members, scores)
    others_below = (outside.cumsum() - outside / 2) / outside.sum()
    members_above = 1 - (inside.cumsum() - inside / 2) / inside.sum()
    area = float(inside @ others_below / inside.sum())
    return area, np.where(
        members, (others_below[level] - area) / inside.sum(), (members_above[level] - area) / outside.sum()
    )


def _average_precision(members: NDArray[np.bool_], scores: Floats) -> tuple[float, Floats]:
    level, inside, outside = _levels(members, scores)
    passing = (inside + outside)[::-1].cumsum()[::-1]
    precision = inside[::-1].cumsum()[::-1] / passing
    mean = float(inside @ precision / inside.sum())
    # An example also changes the precision at each member that scores no higher.
    of_a_member = precision - mean + (inside * (1 - precision) / passing).cumsum()
    of_another = -(inside * precision / passing).cumsum()
    return mean, np.where(members, of_a_member[level], of_another[level]) / inside.sum()


_RANKINGS: dict[Metric, _Ranking] = {"auroc": _auroc, "auprc": _average_precision}
