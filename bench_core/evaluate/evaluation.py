"""One cell: fit and score one classifier on one dataset point, under the timing protocol."""

import json
import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import fmean
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench_core.evaluate.clock import timed
from bench_core.evaluate.copies import in_a_copy
from bench_core.evaluate.decisions import Decider, Decisions, spread_over
from bench_core.evaluate.estimators import budgets_of, checked_labels, checked_votes, fit, fresh
from bench_core.evaluate.timing import Timing, timing_of
from bench_core.plugin.data import Data, Split
from bench_core.plugin.registry import Registry
from bench_core.plugin.settings import validate
from bench_core.plugin.specs import resolve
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
    fit_seconds: float
    decisions: list[Decisions]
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
    runtime: str | None = None
    """The runtime model whose probe runs in the cell."""
    runtime_settings: dict[str, Any] = field(default_factory=dict)

    def perform(self, registry: Registry) -> CellRecord:
        spec = registry.classifiers[self.classifier]
        data: Data = pickle.loads(Path(self.data_file).read_bytes())
        settings = validate(spec.settings, self.settings, f"classifier.{spec.name}")
        probe = None
        if self.runtime and (model := registry.runtimes[self.runtime]).probe:
            device = validate(model.settings, self.runtime_settings, f"runtime.{model.name}")
            probe = partial(resolve(model.probe), device)
        trial = _Trial(partial(resolve(spec.target), settings), data, budgets_of(spec, settings), spec.workload, probe)
        runs = [partial(trial.run, derive_seed(self.seed, "fold", at), split) for at, split in enumerate(data.splits)]
        # One fold's training inputs are another's test inputs, so each starts from a process that has met neither.
        folds = [*map(in_a_copy, runs[:-1]), runs[-1]()]
        return _combined(folds, sum(len(split.test) for split in data.splits), trial.budgets)


@dataclass(frozen=True)
class _Trial:
    make: Callable[[int], Any]
    data: Data
    budgets: list[int | None]
    workload: str | None
    probe: Callable[..., Workloads] | None

    def run(self, seed: int, split: Split) -> _Fold:
        data, classes = self.data, int(self.data.labels.max()) + 1
        groups = None if data.groups is None else data.groups[split.train]
        training = fresh(data.inputs, split.train), data.labels[split.train], groups
        fitting = timed(lambda: fit(self.make(seed), *training), lambda fitted: fitted)
        estimator = fitting.value
        decisions = [Decider(estimator, budget, data.inputs, split).run() for budget in self.budgets]
        return _Fold(
            predictions=[checked_labels(each.answers, len(split.test), classes) for each in decisions],
            votes=self._votes(estimator, decisions[-1], split, classes),
            fit_seconds=timing_of([fitting]).seconds + sum(each.deferred_seconds for each in decisions),
            decisions=decisions,
            workloads=self._workloads(estimator, split.test) if self.workload else [],
            lone_workloads=self._lone_workloads(estimator, split.test) if self.workload else [],
            details=as_json(estimator.details()) if hasattr(estimator, "details") else {},
        )

    def _votes(self, estimator: Any, last: Decisions, split: Split, classes: int) -> NDArray[np.integer]:
        if not isinstance(estimator, MajorityVote) or self.budgets[-1] is None:
            return np.zeros((0, 0), dtype=np.int64)
        votes = last.answers.votes
        if votes is None:
            votes = estimator.count_votes(fresh(self.data.inputs, split.test), self.budgets[-1])
        return checked_votes(votes, len(split.test), classes)

    def _workloads(self, estimator: Any, rows: NDArray[np.integer]) -> Workloads:
        workloads = [dict(estimator.workload(fresh(self.data.inputs, rows), budget)) for budget in self.budgets]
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


def _combined(folds: list[_Fold], tested: int, budgets: list[int | None]) -> CellRecord:
    by_budget = list(zip(*(fold.decisions for fold in folds), strict=True))
    batch = np.array([_total([each.batch for each in decisions]) for decisions in by_budget]) / tested
    alone = np.array([_total([each.alone for each in decisions]) for decisions in by_budget]) / len(folds)
    reach = (
        1 + 2 * np.array([fmean(each.alone_error for each in decisions) for decisions in by_budget]) / len(folds) ** 0.5
    )
    return CellRecord(
        status=Status.OK,
        budgets=budgets,
        predictions=np.hstack([fold.predictions for fold in folds]).astype(np.int32),
        votes=np.vstack([fold.votes for fold in folds]),
        fit_seconds=fmean(fold.fit_seconds for fold in folds),
        batch_size=tested / len(folds),
        decision_seconds=batch[:, 0].tolist(),
        decision_ranges=batch[:, 1:].tolist(),
        latency_seconds=alone[:, 0].tolist(),
        latency_ranges=np.column_stack([alone[:, 1] / reach, alone[:, 2] * reach]).tolist(),
        disturbed=[any(each.batch.disturbed or each.alone.disturbed for each in decisions) for decisions in by_budget],
        workloads=_means([fold.workloads for fold in folds]),
        lone_workloads=_means([fold.lone_workloads for fold in folds]),
        details=[fold.details for fold in folds],
    )


def _total(timings: Sequence[Timing]) -> NDArray[np.float64]:
    """The sum of the times, and the least and the most that it would be on a quiet machine."""
    return np.sum([(each.seconds, *each.bounds) for each in timings], axis=0)


def _means(found: Sequence[Workloads]) -> Workloads:
    by_budget = zip(*found, strict=True)
    return [{name: fmean(each[name] for each in workloads) for name in workloads[0]} for workloads in by_budget]


def as_json(facts: Any) -> dict[str, Any]:
    """A plugin's facts as plain values; NumPy's are converted."""
    return json.loads(json.dumps(dict(facts), default=lambda value: np.asarray(value).tolist()))
