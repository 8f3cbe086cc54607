"""From a config to the grid: dataset points by methods."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from bench_core.config.composing import RunConfig
from bench_core.errors import InputError
from bench_core.plan.datasets import datasets_of
from bench_core.plugin.data import Folding
from bench_core.plugin.registry import Registry
from bench_core.plugin.settings import PATHS, as_json, check_cell_count, grid, label, names, plain, validate
from bench_core.plugin.specs import ClassifierSpec, DatasetSpec, RuntimeSpec
from bench_core.plugin.tuning import Axes, axes_of, candidates, with_choice
from bench_core.seeding import derive_seed


@dataclass(frozen=True)
class Point:
    """One dataset with one value of each setting, and one seed."""

    spec: DatasetSpec
    settings: Any
    swept: dict[str, Any]
    """The swept settings other than the size."""
    seed: int
    folding: Folding

    @property
    def variant(self) -> str:
        return label(self.swept)

    @property
    def size(self) -> float | None:
        return float(getattr(self.settings, self.spec.size)) if self.spec.size else None

    @property
    def data_seed(self) -> int:
        return derive_seed(self.seed, "data", self.spec.name, self.size)


@dataclass(frozen=True)
class Method:
    """One classifier with one value of each setting, and the runtime model that gives its device time."""

    spec: ClassifierSpec
    settings: Any
    variant: str
    tune: Axes
    runtime: RuntimeSpec | None = None
    runtime_settings: Any = None

    @cached_property
    def candidates(self) -> list[Any]:
        """All the settings that it may run with."""
        found = candidates(self.spec.settings, plain(self.settings), self.tune, f"classifier.{self.spec.name}")
        return [settings for _, settings in found]

    @property
    def title(self) -> str:
        return f"{self.spec.name} ({self.variant})" if self.variant else self.spec.name


@dataclass(frozen=True)
class Plan:
    """Every method runs on every point."""

    config: RunConfig
    points: list[Point]
    methods: list[Method]
    left_out: dict[str, str]
    """The suite's classifiers that cannot run here, each with the cause."""

    def resolved(self) -> dict[str, Any]:
        """The config of what runs, with every default filled in."""
        config, dataset = self.config, self.points[0].spec
        defaults = plain(self.points[0].settings) | ({"name": None} if dataset.set_files else {})
        runtimes = {each.runtime.name: each.runtime for each in self.methods if each.runtime}
        classifiers = {each.spec.name: each.spec for each in reversed(self.methods)}
        return plain(config) | {
            "dataset": plain(Folding()) | defaults | config.dataset | {"source": dataset.name},
            "classifier": {name: self._classifier(spec, runtimes) for name, spec in reversed(classifiers.items())},
            "runtime": {
                name: plain(spec.settings()) | (config.runtime.get(name) or {}) for name, spec in runtimes.items()
            },
        }

    def _classifier(self, spec: ClassifierSpec, runtimes: dict[str, RuntimeSpec]) -> dict[str, Any]:
        """A tuned setting has no one value."""
        models = [each for each in runtimes.values() if each.workload == spec.workload]
        shared = _split_shared(self.config, spec, models[0])[0] if len(models) == 1 else {}
        axes = [method.tune for method in self.methods if method.spec.name == spec.name]
        untuned = {
            name: value for name, value in plain(spec.settings()).items() if all(name not in each for each in axes)
        }
        tune = {"tune": with_choice({}, axes[0])} if axes[0] and axes.count(axes[0]) == len(axes) else {}
        return untuned | tune | shared | (self.config.classifier.get(spec.name) or {})


def plan(registry: Registry, config: RunConfig) -> Plan:
    """Expand the grid, and refuse whatever can be refused without data."""
    dataset = registry.datasets[config.dataset["source"]]
    _check_kinds(registry, config, dataset)
    # Settings of what is not selected are checked too: a misspelling must never pass in silence.
    for name in config.runtime:
        list(grid(registry.runtimes[name].settings, config.runtime[name] or {}, f"runtime.{name}"))
    for name in config.classifier.keys() - set(config.classifiers):
        list(_variants(config, registry.classifiers[name], {}))
    if config.control is not None and not registry.broken:
        registry.classifiers[config.control]
    needs_runtimes = not registry.broken or any(registry.classifiers[name].workload for name in config.classifiers)
    runtimes = [registry.runtimes[name] for name in dict.fromkeys(config.runtimes) if needs_runtimes]
    specs = [registry.classifiers[name] for name in config.classifiers]
    left_out = {spec.name: cause for spec in specs if (cause := spec.lacks())}
    methods = [each for spec in specs if spec.name not in left_out for each in _methods(config, spec, runtimes)]
    if not methods:
        specs[0].require_libraries()
    datasets = list(datasets_of(dataset, config.dataset))
    check_cell_count(len(datasets) * config.seeds * len(methods))
    points = [
        Point(dataset, settings, {name: each for name, each in swept.items() if name != dataset.size}, seed, folding)
        for seed in range(config.seed, config.seed + config.seeds)
        for swept, settings, folding in datasets
    ]
    return Plan(config, points, methods, left_out)


def _check_kinds(registry: Registry, config: RunConfig, dataset: DatasetSpec) -> None:
    fitting = sorted(name for name, spec in registry.classifiers.items() if dataset.kind in spec.kinds)
    choices = f"Classifiers for {dataset.kind}: {', '.join(fitting) or 'none'}"
    if not config.classifiers:
        raise InputError(f"choose at least one classifier with 'classifiers=[NAME,...]'.\n{choices}")
    for name in config.classifiers:
        if not (spec := registry.classifiers[name]).takes(dataset.kind):
            kinds = " or ".join(spec.kinds)
            raise InputError(
                f"classifier '{name}' takes {kinds}, but dataset '{dataset.name}' gives {dataset.kind}.\n{choices}"
            )


def _methods(config: RunConfig, spec: ClassifierSpec, runtimes: list[RuntimeSpec]) -> Iterator[Method]:
    models = [each for each in runtimes if each.workload == spec.workload]
    if not models:
        yield from _variants(config, spec, {})
    for model in models:
        shared, own = _split_shared(config, spec, model)
        place = f"runtime.{model.name}"
        devices = list(grid(model.settings, own, place))
        methods = list(_variants(config, spec, shared))
        check_cell_count(len(devices) * len(methods))
        yield from (method for method in methods if not method.spec.workload and model is models[0])
        for method in (each for each in methods if each.spec.workload):
            ran_with = {name: each for name, each in plain(method.settings).items() if name in names(model.settings)}
            for swept, device in devices:
                yield replace(
                    method,
                    variant=_joined(method.variant, model.name if len(models) > 1 else "", label(swept)),
                    runtime=model,
                    runtime_settings=validate(model.settings, plain(device) | ran_with, place),
                )


def _split_shared(config: RunConfig, spec: ClassifierSpec, model: RuntimeSpec) -> tuple[dict[str, Any], dict[str, Any]]:
    """The values given to a runtime model: those that the classifier shares, and the others."""
    values = config.runtime.get(model.name) or {}
    shared = {name: value for name, value in values.items() if name in names(spec.settings)}
    return shared, {name: value for name, value in values.items() if name not in shared}


def _variants(config: RunConfig, spec: ClassifierSpec, shared: dict[str, Any]) -> Iterator[Method]:
    place = f"classifier.{spec.name}"
    values = shared | (config.classifier.get(spec.name) or {})
    variants = values.pop("variants", None) or {}
    if not (isinstance(variants, dict) and all(isinstance(each, dict | None) for each in variants.values())):
        raise InputError(f"{place}.variants must map names to settings, as in {{small: {{depth: 1}}}}.")
    chosen = {str(name): own for name, own in variants.items() if own is not None} or {"": {}}
    seen = set()
    for name, own in chosen.items():
        given = values | own
        tune = axes_of(spec.settings, as_json(spec.tune), given, place)
        given.pop("tune", None)
        if tune and spec.inputs and not tune.keys().isdisjoint(PATHS):
            raise InputError(f"{place}: a file cannot be tuned. List several under {place}.path, to score each.")
        for swept, settings in grid(spec.settings, given, place, (*PATHS, spec.recording)):
            if spec.budget:
                _check_budgets(spec, getattr(settings, "budgets", None))
            for method in _with_recording(spec, settings, "" if name == "default" else name, swept, tune):
                if method.candidates and (identity := (method.variant, repr(method.settings))) not in seen:
                    seen.add(identity)  # Making the candidates has refused any bad value.
                    yield method


def _with_recording(spec: ClassifierSpec, settings: Any, name: str, swept: dict[str, Any], tune: Axes) -> list[Method]:
    if not (spec.recording and getattr(settings, spec.recording)):
        return [Method(spec.for_settings(settings), settings, _joined(name, label(swept)), tune)]
    usual = replace(settings, **{spec.recording: None})
    others = {each: value for each, value in swept.items() if each != spec.recording}
    return [
        Method(spec.for_settings(usual), usual, _joined(name, label(others)), tune),
        Method(spec.for_settings(settings), settings, _joined(name, label(swept), "recorded"), tune),
    ]


def _check_budgets(spec: ClassifierSpec, budgets: Any) -> None:
    if not (isinstance(budgets, tuple | list) and budgets and all(isinstance(n, int) and n > 0 for n in budgets)):
        raise InputError(
            f"classifier.{spec.name}.budgets cannot be {budgets!r}: a classifier with a budget has the setting "
            f"`budgets: tuple[int, ...]`, with at least one positive number of {spec.budget}."
        )


def _joined(*parts: str) -> str:
    return ",".join(filter(None, parts))
