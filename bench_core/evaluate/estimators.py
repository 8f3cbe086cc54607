"""Calling an estimator: fresh inputs go in, and checked labels come out."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bench_core.learning.scoring import class_scores, scorer_of
from bench_core.metrics import Metric
from bench_core.plugin.data import Data, Split, take
from bench_core.plugin.declaration import parameters_of
from bench_core.plugin.specs import ClassifierSpec
from bench_core.plugin.voting import MajorityVote


class Answers(NamedTuple):
    labels: Any
    votes: NDArray[np.integer] | None = None
    """Where the labels are a plain majority, the votes behind them."""


def budgets_of(spec: ClassifierSpec, settings: Any, inputs: Any = None) -> list[int | None]:
    if not spec.budget:
        return [None]
    return [*sorted({min(budget, getattr(inputs, "most_budget", budget)) for budget in settings.budgets})]


def fresh(inputs: Any, indices: NDArray[np.integer]) -> Any:
    """Inputs as new objects, so that nothing cached on them or by their identity survives from call to call."""
    chosen = take(inputs, indices)
    return [deepcopy(each) for each in chosen] if isinstance(chosen, list) else chosen


def wanted(method: Callable[..., Any], **offered: Any) -> dict[str, Any]:
    """Those of the arguments for which the method has a parameter."""
    parameters = parameters_of(method)
    return {name: value for name, value in offered.items() if name in parameters and value is not None}


def fit(estimator: Any, inputs: Any, data: Data, rows: NDArray[np.integer], metric: Metric = "accuracy") -> Any:
    """Fit on `inputs`, which are those of the data at `rows`."""
    groups = None if data.groups is None else data.groups[rows]
    estimator.fit(inputs, data.labels[rows], **wanted(estimator.fit, groups=groups, ids=data.ids[rows], metric=metric))
    return estimator


def decider(estimator: Any, budget: int | None) -> Callable[[Any, NDArray[np.str_]], Answers]:
    """A function from inputs and their ids to answers. All looking up is done here, off the clock."""
    votes = budget is not None and getattr(estimator.predict, "__func__", None) is MajorityVote.predict
    call = bound(estimator.count_votes if votes else estimator.predict, budget)

    def by_vote(inputs: Any, ids: NDArray[np.str_]) -> Answers:
        counted = call(inputs, ids)
        return Answers(np.argmax(counted, axis=-1), counted)

    return by_vote if votes else lambda inputs, ids: Answers(call(inputs, ids))


def bound(method: Callable[..., Any], budget: int | None) -> Callable[[Any, NDArray[np.str_]], Any]:
    """The method as a function of inputs and their ids, which it gets if it asks for them."""
    budgets = () if budget is None else (budget,)
    if wanted(method, ids=True):
        return lambda inputs, ids: method(inputs, *budgets, ids=ids)
    return lambda inputs, _: method(inputs, *budgets)


def workload_of(estimator: Any, data: Data, rows: NDArray[np.integer], budget: int | None) -> dict[str, float]:
    """Unlike the methods that decide, `workload` always gets the budget, even if it is None."""
    asked = wanted(estimator.workload, ids=data.ids[rows])
    return dict(estimator.workload(fresh(data.inputs, rows), budget, **asked))


def gives_scores(estimator: Any) -> bool:
    return isinstance(estimator, MajorityVote) or scorer_of(estimator, 2) is not None


def scores_on(estimator: Any, data: Data, split: Split, budget: int | None, votes: Any = None) -> NDArray[np.float64]:
    """The scores of a fitted estimator for the test inputs. Those of a vote are its shares, from `votes` if known."""
    classes, count = int(data.labels.max()) + 1, len(split.test)
    scorer = scorer_of(estimator, classes)
    if scorer is None and votes is None:
        votes = bound(estimator.count_votes, budget or 1)(fresh(data.inputs, split.test), data.ids[split.test])
    if scorer is None:
        counted = checked_votes(votes, count, classes)
        given = (counted + 1e-9) / (counted + 1e-9).sum(axis=1, keepdims=True)  # Without any vote, the classes tie.
    else:
        given = bound(scorer, budget)(fresh(data.inputs, split.test), data.ids[split.test])
    return class_scores(given, count, np.unique(data.labels[split.train]), classes)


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
