"""Composing a suite and overrides into one checked config."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Annotated, Any

import yaml
from annotated_types import Ge, Gt, Le
from hydra import compose, initialize_config_module
from hydra.core.global_hydra import GlobalHydra
from hydra.errors import HydraException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from bench_core.config import overrides as grammar
from bench_core.errors import InputError
from bench_core.metrics import Metric
from bench_core.plugin.data import Folding
from bench_core.plugin.registry import Registry
from bench_core.plugin.settings import names, validate


@dataclass(frozen=True)
class RunConfig:
    """The top-level settings; docs/config.md explains each."""

    suite: str = ""
    description: str = ""
    glossary: dict[str, str] = field(default_factory=dict)
    dataset: dict[str, Any] = field(default_factory=dict)
    classifiers: tuple[str, ...] = ()
    classifier: dict[str, dict[str, Any] | None] = field(default_factory=dict)
    runtimes: tuple[str, ...] = ()
    runtime: dict[str, dict[str, Any] | None] = field(default_factory=dict)
    control: str | None = None
    metric: Metric = "accuracy"
    target_accuracy: tuple[Annotated[float, Gt(0), Le(1)], ...] = (0.6, 0.7, 0.8, 0.9, 0.97)
    queries: Annotated[float, Ge(1), Le(1e18)] = 1e6
    seed: Annotated[int, Ge(0), Le(2**62)] = 0
    seeds: Annotated[int, Ge(1)] = 1
    workers: Annotated[int, Ge(1), Le(1024)] | None = None
    threads: Annotated[int, Ge(1), Le(1024)] = 1
    timeout: Annotated[float, Gt(0), Le(1e8)] = 1800.0
    memory_gib: Annotated[float, Gt(0)] = 4.0
    cluster: str | None = None
    output: str | None = None
    export: str | None = None
    rerun: bool = False
    dry_run: bool = False


_SIMPLE_DEFAULTS = {
    each.name: each.default for each in fields(RunConfig) if isinstance(each.default, int | float | str)
}


def load_config(registry: Registry, lines: Iterable[str]) -> RunConfig:
    """Compose the suite that `suite=NAME` picks with the other overrides."""
    suite, changes, keys = None, [], []
    for override in grammar.parse(lines):
        key, line = override.key_or_group, override.input_line or ""
        if key == "suite":
            suite = str(override.value())
        elif override.is_delete():
            changes.append(line)
        else:
            key = "dataset.source" if key == "dataset" and not isinstance(override.value(), dict) else key
            # Every name is checked against its dataclass later, so "+" makes no difference.
            changes.append(f"++{key}={line.partition('=')[2]}")
            keys.append(key)
    if suite is None:
        raise InputError(f"choose a suite with suite=NAME.\nValid choices: {', '.join(sorted(registry.suites))}")
    values = _compose(registry, suite, changes)
    _refuse_hydra_settings(registry, registry.suites[suite])
    for key in keys:
        if key.partition(".")[0] not in values:  # Hydra keeps its own section to itself.
            values[key] = None
    config: RunConfig = validate(RunConfig, values, "")
    if "classifiers" in keys:
        for name in config.classifiers:
            registry.classifiers[name].require_libraries()
    if not config.target_accuracy:
        raise InputError("target_accuracy is an empty list; give at least one value.")
    return replace(
        config,
        dataset=_choose_dataset(registry, config.dataset, keys),
        classifiers=tuple(dict.fromkeys([*config.classifiers, *_joined(registry, keys)])),
        classifier=_without_broken(registry, registry.classifiers, config.classifier, "classifier", keys),
        runtime=_without_broken(registry, registry.runtimes, config.runtime, "runtime", keys),
        output=config.output or f"results/{suite}",
    )


def _joined(registry: Registry, keys: list[str]) -> list[str]:
    """Work done elsewhere joins a study as soon as its file is named."""
    named = [key.split(".")[1] for key in keys if key.startswith("classifier.")]
    return [name for name in named if name in registry.classifiers and not registry.classifiers[name].timed]


def _compose(registry: Registry, suite: str, changes: list[str]) -> dict[str, Any]:
    path = registry.suites[suite]
    folders = {grammar.quoted(f"file://{each.parent.parent}") for each in registry.suites.values()}
    lines = [f"hydra.searchpath=[{','.join(sorted(folders))}]", f"suite@_global_={grammar.quoted(suite)}", *changes]
    hydra = GlobalHydra.instance()
    callers = hydra.hydra  # The caller may be a Hydra application itself.
    hydra.clear()
    try:
        with initialize_config_module("bench_conf", version_base="1.3"):
            given: Any = OmegaConf.to_container(compose("config", lines))
        # With the defaults, so that an interpolation such as ${seed} finds them.
        whole = OmegaConf.create(_SIMPLE_DEFAULTS | given | {"suite": suite})
        composed = OmegaConf.to_container(whole, resolve=True, throw_on_missing=True)
    except (HydraException, OmegaConfBaseException, yaml.YAMLError, ValueError) as error:
        cause = " ".join(str(error).split("\n\n")[0].split()) or error.__cause__
        raise InputError(f"cannot compose the suite in {path}: {cause}") from None
    finally:
        GlobalHydra.instance().hydra = callers
    assert isinstance(composed, dict)
    return {str(name): value for name, value in composed.items()}


def _refuse_hydra_settings(registry: Registry, path: Path) -> None:
    """Composing drops Hydra's own section in silence, so look for it in the suite and in those that it extends."""
    content = yaml.safe_load(path.read_bytes()) or {}
    parents = content.get("defaults") or []
    if "hydra" in content or any(isinstance(each, dict) and "hydra/" in str(each) for each in parents):
        raise InputError(
            f"{path} sets up 'hydra', but Hydra only composes the config: its run folders, launchers and sweepers are "
            "not used.\nRemove that, and use output=, workers=, cluster= or -m."
        )
    for parent in parents:
        if isinstance(parent, str) and (name := Path(parent).stem) in registry.suites and name != path.stem:
            _refuse_hydra_settings(registry, registry.suites[name])


def _choose_dataset(registry: Registry, values: dict[str, Any], keys: list[str]) -> dict[str, Any]:
    """The dataset's source and settings. A change of source drops those of the suite's settings that do not apply."""
    if not isinstance(source := values.get("source"), str):
        raise InputError(f"choose one dataset with dataset=NAME.\nValid choices: {', '.join(registry.datasets)}")
    spec = registry.datasets[source]
    given = {key.split(".")[1] for key in keys if key.startswith("dataset.")}
    if "path" in given and "source" not in given and "path" not in names(spec.settings):
        readers = [
            each for each in registry.datasets.values() if each.kind == spec.kind and "path" in names(each.settings)
        ]
        if len(readers) > 1:
            choices = ", ".join(each.name for each in readers)
            raise InputError(
                f"several datasets read dataset.path; choose one with dataset=NAME.\nValid choices: {choices}"
            )
        if readers:
            spec, given = readers[0], given | {"source"}
    if "source" in given:
        kept = {*given, *names(spec.settings), *names(Folding)}
        values = {name: value for name, value in values.items() if name in kept}
    return values | {"source": spec.name}


def _without_broken(
    registry: Registry, known: Iterable[str], section: dict[str, Any], place: str, keys: list[str]
) -> dict[str, Any]:
    """A suite's settings for something in a plugin that failed to load must not stop the runs that do not use it."""
    wanted = {*known, *(key.split(".")[1] for key in keys if key.startswith(f"{place}."))}
    return {name: values or {} for name, values in section.items() if name in wanted or not registry.broken}
