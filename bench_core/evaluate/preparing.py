"""What is done for a method before any cell runs, in a guarded process."""

import pickle
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bench_core.errors import InputError
from bench_core.evaluate.building import Built, cached
from bench_core.evaluate.estimators import gives_scores
from bench_core.metrics import Metric
from bench_core.plugin.data import Data, Examples, count_of
from bench_core.plugin.registry import Registry
from bench_core.plugin.settings import validate
from bench_core.plugin.specs import resolve


@dataclass(frozen=True)
class Joining:
    """The task of giving a dataset point the inputs that a classifier brings."""

    classifier: str
    settings: dict[str, Any]
    point: Built
    seed: int
    metric: Metric

    def perform(self, registry: Registry) -> Built:
        spec, record = registry.classifiers[self.classifier], self.point.record
        assert spec.inputs is not None
        data: Data = pickle.loads(self.point.file.read_bytes())
        folds = np.full(len(data.labels), -1)
        for fold, split in enumerate(data.splits):
            folds[split.test] = fold
        examples = Examples(
            record.name, self.seed, data.ids, folds, record.classes, self.metric, record.facts, data.inputs
        )
        inputs = resolve(spec.inputs)(validate(spec.settings, self.settings, f"classifier.{spec.name}"), examples)
        if count_of(inputs) != len(folds):
            raise InputError(f"classifier '{spec.name}' brings {count_of(inputs)} inputs for {len(folds)} examples.")
        return cached(replace(data, inputs=inputs), record)


@dataclass(frozen=True)
class Vetting:
    """The task of refusing a classifier that gives no scores."""

    classifier: str
    settings: dict[str, Any]
    metric: Metric

    def perform(self, registry: Registry) -> None:
        spec = registry.classifiers[self.classifier]
        if not gives_scores(resolve(spec.target)(validate(spec.settings, self.settings, f"classifier.{spec.name}"), 0)):
            raise InputError(
                f"metric={self.metric} ranks by scores, but classifier '{spec.name}' has neither decision_function nor "
                "predict_proba.\nAdd one, leave it out, or choose metric=balanced_accuracy."
            )
