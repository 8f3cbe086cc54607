"""One cell: fit and score one classifier on one dataset point, under the timing protocol."""

import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from statistics import fmean
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench_core.evaluate.clock import timed
from bench_core.evaluate.copies import in_copies
from bench_core.evaluate.cores import SpareCores
from bench_core.evaluate.decisions import FEWEST_SINGLES, MOST_SINGLES, Decider, Decisions, spread_over
from bench_core.evaluate.estimators import (
    Answers,
    bound,
    budgets_of,
    checked_labels,
    checked_votes,
    decider,
    fresh,
    gives_scores,
    scores_on,
    workload_of,
)
from bench_core.evaluate.search import Search
from bench_core.evaluate.timing import Timing, timing_of
from bench_core.metrics import METRIC_NAMES, Metric, evaluate, needs_scores
from bench_core.plugin.data import Data, Split
from bench_core.plugin.registry import Registry
from bench_core.plugin.settings import as_json, validate
from bench_core.plugin.specs import ClassifierSpec, resolve
from bench_core.plugin.tuning import Axes, candidates
from bench_core.plugin.voting import MajorityVote
from bench_core.seeding import derive_seed
from bench_core.store.records import CellRecord, Status

MOST_LONE_WORKLOADS = 8
LONE_WORKLOADS_SECONDS = 0.05

Workloads = list[dict[str, float]]
"""One for each budget."""


@dataclass(frozen=True)
class _Fold:
    """What one split gives. Lists have an entry for each budget."""

    predictions: list[NDArray[np.integer]]
    votes: NDArray[np.integer]
    scores: list[NDArray[np.float64]]
    fit_seconds: float
    decisions: list[Decisions]
    """Empty for work done elsewhere."""
    workloads: Workloads
    lone_workloads: Workloads
    details: dict[str, Any]


@dataclass(frozen=True)
class Evaluation:
    """The task of one cell."""

    classifier: str
    settings: dict[str, Any]
    seed: int
    data_file: str
    tune: Axes = field(default_factory=dict)
    metric: Metric = "accuracy"
    shuffle: str | None = None
    """The transform of the inputs for a second, untimed trial."""
    runtime: str | None = None
    """The runtime model whose probe runs in the cell."""
    runtime_settings: dict[str, Any] = field(default_factory=dict)
    spare: SpareCores = field(default_factory=SpareCores)

    def perform(self, registry: Registry) -> CellRecord:
        spec = registry.classifiers[self.classifier]
        data: Data = pickle.loads(Path(self.data_file).read_bytes())
        settings = validate(spec.settings, self.settings, f"classifier.{spec.name}")
        spec, probe = spec.for_settings(settings), None
        if self.runtime and (model := registry.runtimes[self.runtime]).probe:
            device = validate(model.settings, self.runtime_settings, f"runtime.{model.name}")
            probe = partial(resolve(model.probe), device)
        budgets = budgets_of(spec, settings, data.inputs)
        choices = list(candidates(spec.settings, self.settings, self.tune, f"classifier.{spec.name}"))
        search = Search(resolve(spec.target), choices, data, self.metric, budgets[-1])
        trial = _Trial(spec, search, self.tune, budgets, probe)
        runs = [partial(trial.run, derive_seed(self.seed, "fold", at), split) for at, split in enumerate(data.splits)]
        # One fold's training inputs are another's test inputs, so each starts from a process that has met neither.
        folds = in_copies(runs, self.spare)
        record = _answers(folds, data, budgets)
        if self.shuffle:
            inputs = resolve(self.shuffle)(data.inputs, np.random.default_rng(derive_seed(self.seed, "shuffle")))
            again = trial.untimed_on(replace(data, inputs=inputs))
            reruns = [partial(again.run, *each.args) for each in runs]
            found = _answers(in_copies(reruns, self.spare), data, budgets).metrics
            record = replace(record, shuffled=[metrics[self.metric] for metrics in found])
        if spec.timed and spec.uneven:
            record = replace(record, input_seconds=np.concatenate([fold.decisions[-1].input_seconds for fold in folds]))
        return _with_times(record, folds) if spec.timed else record


@dataclass(frozen=True)
class _Trial:
    spec: ClassifierSpec
    search: Search
    tune: Axes
    budgets: list[int | None]
    probe: Callable[..., Workloads] | None

    @property
    def data(self) -> Data:
        return self.search.data

    def untimed_on(self, data: Data) -> _Trial:
        spec = replace(self.spec, timed=False, workload=None)
        return replace(self, spec=spec, search=replace(self.search, data=data))

    def run(self, seed: int, split: Split) -> _Fold:
        data, classes = self.data, int(self.data.labels.max()) + 1
        fitting = timed(partial(self.search.fit, fresh(data.inputs, split.train), split.train, seed), lambda each: each)
        estimator, choice = fitting.value
        deciders = [decider(estimator, budget) for budget in self.budgets]
        timed_deciders = zip(deciders, self._fewest_singles(split), strict=True) if self.spec.timed else ()
        decisions = [Decider(decide, data, split, fewest).run() for decide, fewest in timed_deciders]
        answers = [each.answers for each in decisions] or [each(*self._shown(split.test)) for each in deciders]
        return _Fold(
            predictions=[checked_labels(each, len(split.test), classes) for each in answers],
            votes=self._votes(estimator, answers[-1], split, classes),
            fit_seconds=timing_of([fitting]).seconds + sum(each.deferred_seconds for each in decisions),
            decisions=decisions,
            workloads=self._workloads(estimator, split.test) if self.spec.workload else [],
            lone_workloads=self._lone_workloads(estimator, split.test) if self.spec.workload else [],
            scores=self._scores(estimator, answers, split),
            details=self._details(estimator, choice),
        )

    def _fewest_singles(self, split: Split) -> list[int]:
        """For each budget. A small sample of uneven times would miss the few that make the mean."""
        if not self.spec.uneven:
            return [FEWEST_SINGLES] * len(self.budgets)
        return [*[MOST_SINGLES] * (len(self.budgets) - 1), len(split.test)]

    def _shown(self, rows: NDArray[np.integer]) -> tuple[Any, NDArray[np.str_]]:
        return fresh(self.data.inputs, rows), self.data.ids[rows]

    def _scores(self, estimator: Any, answers: list[Answers], split: Split) -> list[NDArray[np.float64]]:
        """Where the metric does not need them, an estimator may have none, or none that can be used."""
        try:
            budgets = zip(self.budgets, answers, strict=True) if gives_scores(estimator) else ()
            return [scores_on(estimator, self.data, split, budget, each.votes) for budget, each in budgets]
        except Exception:
            if needs_scores(self.search.metric):
                raise
            return []

    def _details(self, estimator: Any, choice: dict[str, Any]) -> dict[str, Any]:
        details = as_json(estimator.details()) if hasattr(estimator, "details") else {}
        if hasattr(estimator, "best_params_") and hasattr(estimator, "cv_results_"):  # scikit-learn's own search
            details |= {"best": str(estimator.best_params_), "tried": {"best": len(estimator.cv_results_["params"])}}
        if choice:
            details |= choice | {
                "tried": {name: len(axis) for name, axis in self.tune.items()} | details.get("tried", {})
            }
        return details

    def _votes(self, estimator: Any, last: Answers, split: Split, classes: int) -> NDArray[np.integer]:
        if not isinstance(estimator, MajorityVote) or self.budgets[-1] is None:
            return np.zeros((0, 0), dtype=np.int64)
        votes = last.votes
        if votes is None:
            votes = bound(estimator.count_votes, self.budgets[-1])(*self._shown(split.test))
        return checked_votes(votes, len(split.test), classes)

    def _workloads(self, estimator: Any, rows: NDArray[np.integer]) -> Workloads:
        workloads = [workload_of(estimator, self.data, rows, budget) for budget in self.budgets]
        if self.probe is None:
            return workloads
        found = self.probe(estimator, fresh(self.data.inputs, rows), self.data.labels[rows], self.budgets)
        return [own | more for own, more in zip(workloads, found, strict=True)]

    def _lone_workloads(self, estimator: Any, rows: NDArray[np.integer]) -> Workloads:
        """A device's classical stages are slower for one input than in a batch, as its rivals are."""
        deadline, found = perf_counter() + LONE_WORKLOADS_SECONDS, []
        for row in spread_over(rows, MOST_LONE_WORKLOADS)[:, None]:
            found.append(self._workloads(estimator, row))
            if perf_counter() > deadline:
                break
        return _means(found)


def _answers(folds: list[_Fold], data: Data, budgets: list[int | None]) -> CellRecord:
    labels = np.concatenate([data.labels[split.test] for split in data.splits])
    owners = np.repeat(np.arange(len(folds)), [len(split.test) for split in data.splits])
    predictions = np.hstack([fold.predictions for fold in folds]).astype(np.int32)
    scores = np.hstack([fold.scores for fold in folds]) if all(fold.scores for fold in folds) else np.zeros((0, 0, 0))
    metrics: list[dict[str, float]] = [{} for _ in budgets]
    for metric in METRIC_NAMES:
        for found, answers in zip(metrics, scores if needs_scores(metric) else predictions, strict=False):
            found[metric] = evaluate(metric, labels, answers, owners)
    return CellRecord(
        status=Status.OK,
        budgets=budgets,
        predictions=predictions,
        votes=np.vstack([fold.votes for fold in folds]),
        scores=scores,
        metrics=[{name: value for name, value in found.items() if np.isfinite(value)} for found in metrics],
        details=[fold.details for fold in folds],
    )


def _with_times(record: CellRecord, folds: list[_Fold]) -> CellRecord:
    tested = record.predictions.shape[1]
    by_budget = list(zip(*(fold.decisions for fold in folds), strict=True))
    batch = np.array([_total([each.batch for each in decisions]) for decisions in by_budget]) / tested
    alone = np.array([_total([each.alone for each in decisions]) for decisions in by_budget]) / len(folds)
    reach = (
        1 + 2 * np.array([fmean(each.alone_error for each in decisions) for decisions in by_budget]) / len(folds) ** 0.5
    )
    return replace(
        record,
        fit_seconds=fmean(fold.fit_seconds for fold in folds),
        batch_size=tested / len(folds),
        decision_seconds=batch[:, 0].tolist(),
        decision_ranges=batch[:, 1:].tolist(),
        latency_seconds=alone[:, 0].tolist(),
        latency_ranges=np.column_stack([alone[:, 1] / reach, alone[:, 2] * reach]).tolist(),
        disturbed=[any(each.batch.disturbed or each.alone.disturbed for each in decisions) for decisions in by_budget],
        workloads=_means([fold.workloads for fold in folds]),
        lone_workloads=_means([fold.lone_workloads for fold in folds]),
    )


def _total(timings: Sequence[Timing]) -> NDArray[np.float64]:
    """The sum of the times, and the least and the most that it would be on a quiet machine."""
    return np.sum([(each.seconds, *each.bounds) for each in timings], axis=0)


def _means(found: Sequence[Workloads]) -> Workloads:
    by_budget = zip(*found, strict=True)
    return [{name: fmean(each[name] for each in workloads) for name in workloads[0]} for workloads in by_budget]
