"""The hooks. A plugin is a module that implements any of them with `@hookimpl`."""

from collections.abc import Iterable
from pathlib import Path

import pluggy

from bench_core.plugin.specs import ClassifierSpec, CommandSpec, DatasetSpec, KindSpec, RuntimeSpec, SectionSpec

API_VERSION = 1
"""A plugin states the version that it was written for as `BENCH_API = 1`."""

hookspec = pluggy.HookspecMarker("bench_core")
hookimpl = pluggy.HookimplMarker("bench_core")


@hookspec
def register_datasets() -> Iterable[DatasetSpec]:
    """Return or yield datasets."""
    return ()


@hookspec
def register_classifiers() -> Iterable[ClassifierSpec]:
    """Return or yield classifiers."""
    return ()


@hookspec
def register_runtimes() -> Iterable[RuntimeSpec]:
    """Return or yield runtime models."""
    return ()


@hookspec
def register_config_folders() -> Iterable[Path]:
    """Return or yield folders that hold `suite/NAME.yaml`."""
    return ()


@hookspec
def register_commands() -> Iterable[CommandSpec]:
    """Return or yield sub-commands."""
    return ()


@hookspec
def register_sections() -> Iterable[SectionSpec]:
    """Return or yield report sections."""
    return ()


@hookspec
def register_kinds() -> Iterable[KindSpec]:
    """Return or yield what the inputs of some kinds must be."""
    return ()
