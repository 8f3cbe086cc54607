"""The rules that every classifier and dataset must keep for a benchmark to be fair."""

import math
import random
import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property, partial
from statistics import median
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench_core.errors import InputError, unknown
from bench_core.evaluate.building import prepared
from bench_core.evaluate.content import content_hash, data_hash
from bench_core.evaluate.decisions import each_time, remembers, spread_over
from bench_core.evaluate.estimators import budgets_of, checked_labels, decider, fit, fresh, wanted, workload_of
from bench_core.plugin import helpers
from bench_core.plugin.data import Data, Folding, take
from bench_core.plugin.registry import Registry, describe
from bench_core.plugin.settings import validate
from bench_core.plugin.specs import ClassifierSpec, DatasetSpec, resolve

_SEED = 7
_REMEMBERED_INPUTS = 12


@dataclass(frozen=True)
class Verdict:
    """One rule, tried on one subject. `fault` is empty if the rule holds, and otherwise says what to fix."""

    subject: str
    rule: str
    fault: str = ""

    def __str__(self) -> str:
        return (
            f"FAILED  {self.subject}: {self.rule}\n        {self.fault}"
            if self.fault
            else f"ok      {self.subject}: {self.rule}"
        )


class _BrokenRuleError(Exception):
    pass


def verdicts(registry: Registry, name: str, settings: Mapping[str, Any]) -> Iterator[Verdict]:
    """Try every rule on the dataset or classifier `name`; a classifier is tried on each kind that it takes."""
    if name not in registry.classifiers and name not in registry.datasets:
        raise unknown("classifier or dataset", name, [*registry.classifiers, *registry.datasets])
    if name not in registry.classifiers:
        dataset = registry.datasets[name]
        chosen = validate(dataset.settings, {**(dataset.sample or {}), **settings}, "dataset")
        yield _judge(
            name, "the same seed gives the same, well-formed data", partial(_repeatable, registry, dataset, chosen)
        )
        return
    spec = registry.classifiers[name]
    spec.require_libraries()
    if (spec.inputs and not spec.recording) or not spec.kinds:
        raise InputError(f"classifier '{name}' takes no inputs of a known kind, so there is no sample to check it on.")
    if folder := registry.classifiers.origins[name].folder:
        helpers.put_first(folder)
    chosen = validate(spec.settings, {**spec.sample, **settings}, f"classifier.{name}")
    for kind in spec.kinds:
        trial = _Trial(spec, chosen, partial(_sample, registry, kind))
        for number, (rule, test) in enumerate(trial.rules()):
            yield (verdict := _judge(f"{name} on {kind}", rule, test))
            if verdict.fault and number < 2:
                break  # The later rules compare predictions, so they need predictions that repeat.


def _judge(subject: str, rule: str, test: Callable[[], None]) -> Verdict:
    try:
        test()
    except _BrokenRuleError as error:
        return Verdict(subject, rule, str(error))
    except Exception as error:
        return Verdict(subject, rule, f"It raised {describe(error)}. Fix that first.")
    return Verdict(subject, rule)


def _require(condition: Any, fault: str, fix: str) -> None:
    if not condition:
        raise _BrokenRuleError(f"{fault} Fix: {fix}")


def _sample(registry: Registry, kind: str, seed: int) -> Data:
    fitting = [each for each in registry.datasets.values() if each.kind == kind and each.sample is not None]
    if not fitting:
        raise InputError(
            f"no dataset of kind '{kind}' offers a sample to check with.\n"
            "Give one the option sample={...}, with settings for a small instance."
        )
    return _built(registry, fitting[0], validate(fitting[0].settings, fitting[0].sample or {}, "dataset"), seed)


def _built(registry: Registry, spec: DatasetSpec, settings: Any, seed: int = _SEED) -> Data:
    return prepared(spec, resolve(spec.target)(settings, seed), registry.kinds.get(spec.kind), Folding(), seed)[0]


def _repeatable(registry: Registry, spec: DatasetSpec, settings: Any) -> None:
    hashes = []
    for state in (1, 2):
        with _global_random_state(state):
            hashes.append(data_hash(_built(registry, spec, settings)))
    _require(hashes[0] == hashes[1], "Two builds differ.", "draw everything from numpy.random.default_rng(seed).")


@contextmanager
def _global_random_state(state: int) -> Iterator[None]:
    """Set the global generators, so that code which leans on them shows it."""
    saved = random.getstate(), np.random.get_state()  # noqa: NPY002
    random.seed(state)
    np.random.seed(state)  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(saved[0])
        np.random.set_state(saved[1])  # noqa: NPY002


class _Trial:
    """A classifier on a small dataset. Every input is predicted, training ones too, to show more faults."""

    def __init__(self, spec: ClassifierSpec, settings: Any, sample: Callable[[int], Data]) -> None:
        self._spec, self._settings, self._sample, self._data = spec, settings, sample, sample(_SEED)
        self._all = np.arange(len(self._data.labels))
        self._budgets = budgets_of(spec, settings)

    def rules(self) -> Iterator[tuple[str, Callable[[], None]]]:
        yield (
            "it fits, and gives each input a label",
            lambda: _require(self._reference.size, "No labels.", "return them."),
        )
        yield "the same seed gives the same predictions", self._determinism
        yield "estimators share nothing, and a new fit forgets the last", self._cloning
        yield "inputs are left unchanged", self._inputs_unchanged
        yield "a prediction does not depend on the rest of the batch", self._batch_independence
        yield "answers are not remembered", self._no_memory
        for name, transform in self._spec.invariances.items():
            if transform:
                yield f"predictions are invariant under {name}", partial(self._invariance, resolve(transform))
        if self._spec.budget or self._spec.workload:
            yield "every budget works, in any order", self._every_budget

    def _new(self) -> Any:
        return resolve(self._spec.target)(self._settings, _SEED)

    def _fit(self, estimator: Any, *, decoy: bool = False) -> Any:
        """Fit on the training split, or as a decoy on other examples with other labels."""
        data = self._data
        rows = self._all if decoy else data.splits[0].train
        labels = (data.labels + decoy) % (data.labels.max() + 1)
        return fit(estimator, fresh(data.inputs, rows), replace(data, labels=labels), rows)

    def _labels(self, estimator: Any, inputs: Any = None, at: int = -1, rows: Any = slice(None)) -> NDArray[np.integer]:
        inputs = fresh(self._data.inputs, self._all[rows]) if inputs is None else inputs
        ids = self._data.ids[rows]
        return checked_labels(decider(estimator, self._budgets[at])(inputs, ids), len(ids), self._data.labels.max() + 1)

    @cached_property
    def _fitted(self) -> Any:
        with _global_random_state(1):
            return self._fit(self._new())

    @cached_property
    def _reference(self) -> NDArray[np.integer]:
        with _global_random_state(1):
            return self._labels(self._fitted)

    def _same(self, labels: NDArray[np.integer], change: str, fix: str, rows: Any = slice(None)) -> None:
        differing = int((labels != self._reference[rows]).sum())
        _require(not differing, f"{differing} of {len(labels)} predictions changed {change}.", fix)

    def _determinism(self) -> None:
        with _global_random_state(2):
            again = self._labels(self._fit(self._new()))
        self._same(
            again, "in a second fit", "take a `seed` setting, and draw from numpy.random.default_rng(seed) only."
        )
        self._same(
            self._labels(self._fitted), "in a second call", "start a new generator from the seed in each predict."
        )

    def _cloning(self) -> None:
        other = self._fit(self._new(), decoy=True)
        fix = "keep what fit learns on `self`, not on the class, in a module or in a mutable default."
        self._same(self._labels(self._fitted), "when another estimator was fitted", fix)
        self._same(self._labels(self._fit(other)), "after an earlier fit on other data", "start afresh in every fit.")
        self._same(self._labels(deepcopy(self._fitted)), "in a copy of the estimator", fix)

    def _inputs_unchanged(self) -> None:
        data = self._data
        train = data.splits[0].train
        training, labels, testing = fresh(data.inputs, train), data.labels[train], fresh(data.inputs, self._all)
        groups = None if data.groups is None else data.groups[train]
        before = content_hash((training, labels)), content_hash(testing)
        estimator = self._new()
        estimator.fit(training, labels, **wanted(estimator.fit, groups=groups, ids=data.ids[train], metric="accuracy"))
        _require(content_hash((training, labels)) == before[0], "fit changed its arguments.", "work on a copy.")
        self._labels(estimator, testing)
        _require(content_hash(testing) == before[1], "predict changed its inputs.", "work on a copy.")

    def _batch_independence(self) -> None:
        fix = "learn scales and vocabularies in fit, and seed any randomness from each input's content."
        shuffled = np.random.default_rng(_SEED).permutation(self._all)
        by_label = np.flatnonzero(self._reference == self._reference[0])
        for rows in (shuffled, by_label, *shuffled[:8, None]):
            change = "in another order" if rows is shuffled else "in a smaller batch"
            self._same(self._labels(self._fitted, rows=rows), change, fix, rows)

    def _no_memory(self) -> None:
        data = self._sample(secrets.randbits(32))  # No earlier check can have left these inputs in a cache on disk.
        rows = spread_over(data.splits[0].test, _REMEMBERED_INPUTS)[:, None]
        decide = decider(self._fitted, self._budgets[-1])
        first, again = (
            each_time([partial(decide, fresh(data.inputs, row), data.ids[row]) for row in rows]) for _ in range(2)
        )
        _require(
            not remembers(first, again),
            f"An input took {median(first) / median(again):,.0f} times as long when it was new as when it came again.",
            "remove the cache from predict. A benchmark times inputs at first sight.",
        )

    def _invariance(self, transform: Callable[..., Any]) -> None:
        inputs = transform(take(self._data.inputs, self._all), np.random.default_rng(_SEED))
        self._same(
            self._labels(self._fitted, inputs), "under the transform", "use invariant features, or do not declare it."
        )

    def _every_budget(self) -> None:
        first = [self._labels(self._fitted, at=at) for at in range(len(self._budgets))]
        for at, budget in reversed(list(enumerate(self._budgets))):
            _require(
                np.array_equal(self._labels(self._fitted, at=at), first[at]),
                f"The predictions at budget {budget} depend on the budgets scored before it.",
                "let predict leave the estimator as it found it.",
            )
            if self._spec.workload:
                workload = workload_of(self._fitted, self._data, self._all, budget)
                _require(
                    all(map(math.isfinite, workload.values())), f"The workload is {workload}.", "give finite numbers."
                )
