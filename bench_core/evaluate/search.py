"""Choosing among settings by cross-validation within the training data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from numpy.typing import NDArray

from bench_core.evaluate.estimators import checked_labels, decider, fit, scores_on
from bench_core.learning.scoring import cross_validate
from bench_core.metrics import Integers, Metric, needs_scores
from bench_core.plugin.data import Data, Split, take

Choice = dict[str, Any]


@dataclass(frozen=True)
class Search:
    """One fit of a method. Of equally good candidates the first wins."""

    make: Callable[[Any, int], Any]
    candidates: Sequence[tuple[Choice, Any]]
    data: Data
    metric: Metric
    budget: int | None

    def fit(self, inputs: Any, rows: Integers, seed: int) -> tuple[Any, Choice]:
        """The estimator, fitted on `inputs`, which are those at `rows`; and the values that it was given."""
        choice, settings = self.candidates[0]
        fitted = None
        if len(self.candidates) > 1:
            tried = ((*self._validate(each, inputs, rows, seed), own, each) for own, each in self.candidates)
            _, fitted, choice, settings = max(tried, key=lambda result: result[0])
        if hasattr(fitted, "begin_fit"):
            fitted.finish_fit()  # type: ignore[union-attr]
        if fitted is None:
            fitted = fit(self.make(settings, seed), inputs, self.data, rows, self.metric)
        return fitted, choice

    def _validate(self, settings: Any, inputs: Any, rows: Integers, seed: int) -> tuple[float, Any]:
        """The candidate's metric, and its estimator if its fit on all rows is done or begun."""
        labels, groups = self.data.labels[rows], None if self.data.groups is None else self.data.groups[rows]
        if hasattr(estimator := self.make(settings, seed), "begin_fit"):
            return estimator.begin_fit(inputs, labels, groups, self.metric), estimator
        if hasattr(estimator, "fit_and_validate"):
            return estimator.fit_and_validate(inputs, labels, groups, self.metric), estimator
        return cross_validate(partial(self._answer, settings, rows, seed), labels, groups, self.metric, seed), None

    def _answer(self, settings: Any, rows: Integers, seed: int, train: Integers, test: Integers) -> NDArray:
        data, split = self.data, Split(rows[train], rows[test])
        estimator = fit(self.make(settings, seed), take(data.inputs, split.train), data, split.train, self.metric)
        if needs_scores(self.metric):
            return scores_on(estimator, data, split, self.budget)
        answers = decider(estimator, self.budget)(take(data.inputs, split.test), data.ids[split.test])
        return checked_labels(answers, len(test), int(data.labels.max()) + 1)
