"""One cell: fit and score one classifier on one dataset point, under the timing protocol."""

import inspect
import json
import pickle
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import fmean, median
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench_core.evaluate.timing import measure
from bench_core.plugin.data import Data, Split, take
from bench_core.plugin.registry import Registry
from bench_core.plugin.settings import validate
from bench_core.plugin.specs import ClassifierSpec, resolve
from bench_core.plugin.voting import MajorityVote
from bench_core.seeding import derive_seed
from bench_core.store.records import CellRecord, Status


@dataclass(frozen=True)
class _Fold:
    """What one split gives. Lists have an entry for each budget."""

    predictions: list[NDArray[np.integer]]
    votes: NDArray[np.integer]
    fit_seconds: float
    batch_seconds: list[tuple[float, ...]]
    workloads: list[dict[str, float]]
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
        folds = [
            _run_fold(spec, settings, derive_seed(self.seed, "fold", number), data, split, probe)
            for number, split in enumerate(data.splits)
        ]
        return _combined(folds, data, budgets_of(spec, settings))


def _combined(folds: list[_Fold], data: Data, budgets: list[int | None]) -> CellRecord:
    tested = sum(len(split.test) for split in data.splits)
    timings = [[fold.batch_seconds[at] for fold in folds] for at in range(len(budgets))]
    return CellRecord(
        status=Status.OK,
        budgets=budgets,
        predictions=np.hstack([fold.predictions for fold in folds]).astype(np.int32),
        votes=np.vstack([fold.votes for fold in folds]),
        fit_seconds=fmean(fold.fit_seconds for fold in folds),
        decision_seconds=[sum(map(median, samples)) / tested for samples in timings],
        decision_samples=[[sum(each) / tested for each in zip(*samples, strict=False)] for samples in timings],
        workloads=[
            {name: fmean(each[name] for each in workloads) for name in workloads[0]}
            for workloads in zip(*(fold.workloads for fold in folds), strict=True)
        ],
        details=[fold.details for fold in folds],
    )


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


def predict(estimator: Any, inputs: Any, budget: int | None) -> Any:
    return estimator.predict(inputs) if budget is None else estimator.predict(inputs, budget)


def checked_labels(predicted: Any, count: int, classes: int) -> NDArray[np.integer]:
    labels = np.asarray(predicted)
    if labels.shape != (count,):
        raise ValueError(f"predict must return one label for each of its {count} inputs, not shape {labels.shape}")
    if (strange := ~np.isin(labels, np.arange(classes))).any():
        raise ValueError(f"predict returned {labels[strange][0]}, but the labels are the integers 0 to {classes - 1}")
    return labels.astype(np.int64)


def _run_fold(spec: ClassifierSpec, settings: Any, seed: int, data: Data, split: Split, probe: Any) -> _Fold:
    make = resolve(spec.target)
    classes = int(data.labels.max()) + 1
    budgets = budgets_of(spec, settings)

    def training() -> tuple[Any, ...]:
        groups = None if data.groups is None else data.groups[split.train]
        return make(settings, seed), fresh(data.inputs, split.train), data.labels[split.train], groups

    def test_inputs() -> Any:
        return fresh(data.inputs, split.test)

    fitting = measure(fit, training)
    estimator = fitting.value
    decisions = [measure(partial(predict, estimator, budget=each), lambda: (test_inputs(),)) for each in budgets]
    predictions = [checked_labels(each.value, len(split.test), classes) for each in decisions]
    votes = np.zeros((0, 0), dtype=np.int64)
    if isinstance(estimator, MajorityVote) and budgets[-1] is not None:
        votes = np.asarray(estimator.count_votes(test_inputs(), budgets[-1]), dtype=np.int64)
        votes = np.pad(votes, ((0, 0), (0, classes - votes.shape[1])))
    workloads = [dict(estimator.workload(test_inputs(), each)) for each in budgets] if spec.workload else []
    if probe:
        found = probe(estimator, test_inputs(), data.labels[split.test], budgets)
        workloads = [own | more for own, more in zip(workloads, found, strict=True)]
    details = as_json(estimator.details()) if hasattr(estimator, "details") else {}
    return _Fold(predictions, votes, fitting.seconds, [each.samples for each in decisions], workloads, details)


def as_json(facts: Any) -> dict[str, Any]:
    """A plugin's facts as plain values; NumPy's are converted."""
    return json.loads(json.dumps(dict(facts), default=lambda value: np.asarray(value).tolist()))
