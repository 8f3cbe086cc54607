"""Decorators with which a module registers a classifier or a dataset just by defining it."""

import inspect
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field, make_dataclass
from typing import Any, TypeVar, get_type_hints

from bench_core.errors import InputError
from bench_core.plugin.specs import ClassifierSpec, DatasetSpec, Spec

T = TypeVar("T")

DECLARED = "__bench_spec__"


def declare(thing: T, spec: Spec) -> T:
    """Attach `spec` to a function or class. A plugin that has it at module level registers the spec."""
    setattr(thing, DECLARED, spec)
    return thing


def classifier(name: str, kinds: str | tuple[str, ...], **options: Any) -> Callable[[T], T]:
    """Register an estimator class, or a function that returns an estimator.

    Its parameters, which need defaults, are its settings; one named `seed` or `random_state` receives the seed. A class
    with annotated fields and no `__init__` is made a dataclass. `options` are those of `ClassifierSpec`.
    """

    def register(maker: Any) -> Any:
        if inspect.isclass(maker) and inspect.get_annotations(maker) and "__init__" not in vars(maker):
            maker = dataclass(maker, eq=False, repr=False)
        taken = (kinds,) if isinstance(kinds, str) else tuple(kinds)
        return declare(maker, ClassifierSpec(name=name, kinds=taken, **(_described(maker) | options)))

    return register


def dataset(name: str, kind: str, **options: Any) -> Callable[[T], T]:
    """Register a function that returns `Data`. Parameters are as for `classifier`; `options` go to `DatasetSpec`."""

    def register(maker: Any) -> Any:
        return declare(maker, DatasetSpec(name=name, kind=kind, **(_described(maker) | options)))

    return register


def _described(maker: Callable[..., Any]) -> dict[str, Any]:
    """The target, settings and summary that a signature and a docstring imply."""
    parameters = inspect.signature(maker).parameters
    hints = get_type_hints(maker, include_extras=True)
    if inspect.isclass(maker):
        hints |= get_type_hints(maker.__init__, include_extras=True)
    seeded = [name for name in ("seed", "random_state") if name in parameters]
    fields = []
    for name, parameter in parameters.items():
        if name in seeded or parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        default = parameter.default
        if default is parameter.empty:
            raise InputError(f"{maker.__name__}: the setting '{name}' needs a default value.")
        hint = hints.get(name, Any if default is None else type(default))
        fields.append((name, hint, field(default_factory=_constant(default))))

    def target(settings: Any, seed: int) -> Any:
        return maker(**deepcopy(vars(settings)), **dict.fromkeys(seeded, seed))

    target.__module__ = maker.__module__
    summary = (maker.__doc__ or "").strip().partition("\n")[0]
    return {
        "target": target,
        "settings": make_dataclass("Settings", fields, frozen=True, namespace={"__module__": maker.__module__}),
        "summary": "" if summary.startswith(f"{maker.__name__}(") else summary,
    }


def _constant(value: T) -> Callable[[], T]:
    return lambda: value
