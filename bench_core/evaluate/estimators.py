"""Calling an estimator: fresh inputs go in, and checked labels come out."""

import inspect
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bench_core.plugin.data import take
from bench_core.plugin.specs import ClassifierSpec
from bench_core.plugin.voting import MajorityVote


class Answers(NamedTuple):
    labels: Any
    votes: NDArray[np.integer] | None = None
    """Where the labels are a plain majority, the votes behind them."""


def budgets_of(spec: ClassifierSpec, settings: Any) -> list[int | None]:
    return [*sorted(set(settings.budgets))] if spec.budget else [None]


def fresh(inputs: Any, indices: NDArray[np.integer]) -> Any:
    """Inputs as new objects, so that nothing cached on them or by their identity survives from call to call."""
    chosen = take(inputs, indices)
    return [deepcopy(each) for each in chosen] if isinstance(chosen, list) else chosen


def fit(estimator: Any, inputs: Any, labels: NDArray[np.integer], groups: NDArray[np.integer] | None) -> Any:
    if groups is not None and "groups" in inspect.signature(estimator.fit).parameters:
        estimator.fit(inputs, labels, groups=groups)
    else:
        estimator.fit(inputs, labels)
    return estimator


def decide(estimator: Any, inputs: Any, budget: int | None) -> Answers:
    if budget is None:
        return Answers(estimator.predict(inputs))
    if getattr(estimator.predict, "__func__", None) is MajorityVote.predict:
        votes = estimator.count_votes(inputs, budget)
        return Answers(np.argmax(votes, axis=-1), votes)
    return Answers(estimator.predict(inputs, budget))


def realised(answers: Answers) -> Answers:
    """The labels as plain numbers, which makes a lazy array, or lazy labels, do their work."""
    labels = np.array(answers.labels)
    return Answers(labels.astype(np.float64) if labels.dtype == object and labels.ndim else labels, answers.votes)


def checked_labels(answers: Answers, count: int, classes: int) -> NDArray[np.integer]:
    if answers.votes is not None:
        checked_votes(answers.votes, count, classes)
    labels = realised(answers).labels
    if labels.shape != (count,):
        raise ValueError(f"predict must return one label for each of its {count} inputs, not shape {labels.shape}")
    if (strange := ~np.isin(labels, np.arange(classes))).any():
        raise ValueError(f"predict returned {labels[strange][0]}, but the labels are the integers 0 to {classes - 1}")
    return labels.astype(np.int64)


def checked_votes(given: Any, count: int, classes: int) -> NDArray[np.int64]:
    """With a column for each class."""
    votes = np.asarray(given)
    if votes.ndim != 2 or len(votes) != count:
        raise ValueError(f"count_votes must return a row of counts for each of its {count} inputs, not {votes.shape}")
    if (strange := ~(np.isfinite(votes) & (votes >= 0) & (np.floor(votes) == votes))).any():
        raise ValueError(f"count_votes returned {votes[strange][0]}, but a count of votes is an integer from 0")
    if len(beyond := np.flatnonzero(votes[:, classes:].any(axis=0))):
        raise ValueError(f"a trial voted for {classes + beyond[0]}, but the labels are the integers 0 to {classes - 1}")
    return np.pad(votes[:, :classes].astype(np.int64), ((0, 0), (0, max(0, classes - votes.shape[1]))))
