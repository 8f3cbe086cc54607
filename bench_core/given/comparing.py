"""`bench_core.compare`: a whole study from a script or a notebook."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from bench_core.config.composing import load_config
from bench_core.config.overrides import quoted
from bench_core.errors import InputError
from bench_core.given import datasets as given
from bench_core.given.methods import specs_of
from bench_core.given.objects import own_modules, packed
from bench_core.plan.planning import plan
from bench_core.plugin.registry import Origin, Registry, discover
from bench_core.plugin.specs import ClassifierSpec, DatasetSpec
from bench_core.run.runner import run
from bench_core.store.study import Study


def compare(
    datasets: Mapping[str, Any],
    methods: Iterable[Any] | Mapping[str, Any],
    seeds: int = 5,
    folds: int | None = None,
    overrides: Iterable[str] = (),
    output: str | PathLike[str] | None = None,
    *,
    cluster: str | None = None,
) -> Study:
    """Run every method on every dataset under repeated cross-validation, as the command would, and write the report.

    A dataset is `(inputs, labels)`, or a `Data` for ids, groups or splits of your own; without splits it gets 10 folds.
    A method is a registered name, a decorated object or a scikit-learn classifier. `overrides` are the command's
    settings, such as "metric=auroc".
    Cells that `output`, by default results/compare, already holds are reused. Bad input raises `InputError`.
    """
    if not (isinstance(datasets, Mapping) and datasets):
        raise InputError('give the datasets as a dict, such as {"mine": (graphs, labels)}.')
    if isinstance(methods, str) or not isinstance(methods, Iterable):
        methods = [methods]
    methods = methods if isinstance(methods, Mapping) else list(methods)
    installed = discover()
    sets = {str(name): given.data_of(str(name), data) for name, data in datasets.items()}
    specs = {name: _resolved(installed, name, spec) for name, spec in specs_of(methods).items()}
    own = own_modules(methods.values() if isinstance(methods, Mapping) else methods, installed.packages)
    kind, containers = given.containers_of(installed, sets, _shared_kinds(list(specs.values())))

    new = [spec for name, spec in specs.items() if installed.classifiers.get(name) is not spec]
    is_converted = any(containers[name] is not data.inputs for name, data in sets.items())
    if as_given := [spec for spec in new if is_converted and not spec.kinds and not spec.inputs]:
        new = [replace(spec, inputs=given.inputs_as_given) if spec in as_given else spec for spec in new]
    contents = {}
    for name, data in sets.items():
        facts = {**data.facts, "given": given.keep(data.inputs, name, own)} if as_given else data.facts
        contents[name] = given.keep(replace(data, inputs=containers[name], facts=facts), name, own)
    source = DatasetSpec("given", "bench_core.given.datasets:build", kind, given.GivenSettings, size_label="examples")
    made: list[ClassifierSpec | DatasetSpec] = [*new, source]
    origins = [Origin(f"given {spec.name}", __name__, given=packed([spec], f"'{spec.name}'", own)) for spec in made]
    registry = Registry([*installed.origins, *origins], [Path(__file__).parent / "conf"])
    for origin in origins:
        if origin.name in registry.broken:
            raise InputError(f"'{origin.name}' cannot be loaded in another process: {registry.broken[origin.name]}")

    workloads = {spec.workload for spec in specs.values()}
    lines = ["suite=compare", f"seeds={seeds}", f"classifiers={_listed(specs)}"]
    lines.append(f"runtimes={_listed(name for name, spec in registry.runtimes.items() if spec.workload in workloads)}")
    lines += [f"{name}={quoted(fspath(value))}" for name, value in (("output", output), ("cluster", cluster)) if value]
    config = load_config(registry, [*lines, *([overrides] if isinstance(overrides, str) else overrides)])
    if config.dry_run:
        raise InputError("compare has no dry run.")
    config = replace(config, dataset={"folds": folds} | config.dataset | {"name": list(sets), "contents": contents})
    return run(registry, plan(registry, config))


def _resolved(installed: Registry, name: str, spec: ClassifierSpec | str) -> ClassifierSpec:
    if isinstance(spec, str):
        spec = installed.classifiers[spec]
        spec = spec if spec.name == name else replace(spec, name=name)
    if name in installed.classifiers and installed.classifiers[name] != spec:
        raise InputError(f"a plugin has registered another classifier as '{name}'. Give yours a name of its own.")
    return installed.classifiers.get(name, spec)


def _shared_kinds(specs: list[ClassifierSpec]) -> list[str] | None:
    """Those that every method takes; None if all take any."""
    if not (choosy := [spec for spec in specs if spec.kinds]):
        return None
    if kinds := [kind for kind in choosy[0].kinds if all(spec.takes(kind) for spec in choosy)]:
        return kinds
    listed = "; ".join(f"{spec.name} takes {' or '.join(spec.kinds)}" for spec in choosy)
    raise InputError(f"no data suits all the methods: {listed}.")


def _listed(names: Iterable[str]) -> str:
    return f"[{','.join(map(quoted, names))}]"
