"""Decorators with which a module registers a classifier or a dataset just by defining it."""

import inspect
from annotationlib import Format, get_annotations
from collections.abc import Callable, Container, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, fields, make_dataclass
from types import SimpleNamespace
from typing import Any, get_type_hints

from bench_core.errors import InputError
from bench_core.plugin.specs import ClassifierSpec, DatasetSpec, NoSettings, Spec

DECLARED = "__bench_spec__"


def declare[T](thing: T, spec: Spec) -> T:
    """Attach `spec` to a function or class. A plugin that has it at module level registers the spec."""
    setattr(thing, DECLARED, spec)
    return thing


def classifier[T](name: str, kinds: str | tuple[str, ...], **options: Any) -> Callable[[T], T]:
    """Register an estimator class, or a function that returns an estimator.

    Its parameters, which need defaults, are its settings; one named `seed` or `random_state` receives the seed. A class
    with annotated fields and no `__init__` is made a dataclass. `options` are those of `ClassifierSpec`.
    """

    def register(maker: Any) -> Any:
        if inspect.isclass(maker) and inspect.get_annotations(maker) and "__init__" not in vars(maker):
            maker = dataclass(maker, eq=False, repr=False)
        taken = (kinds,) if isinstance(kinds, str) else tuple(kinds)
        return declare(
            maker, ClassifierSpec(name=name, kinds=taken, **(_described(maker, options.get("tune")) | options))
        )

    return register


def dataset[T](name: str, kind: str, **options: Any) -> Callable[[T], T]:
    """Register a function that returns `Data`. Parameters are as for `classifier`; `options` go to `DatasetSpec`."""

    def register(maker: Any) -> Any:
        return declare(maker, DatasetSpec(name=name, kind=kind, **(_described(maker) | options)))

    return register


def settings_of(
    maker: Callable[..., Any], base: type = NoSettings, skip: Container[str] = (), tune: Mapping[str, Any] | None = None
) -> type:
    """A dataclass with the settings of `base`, and one for each parameter of `maker` but for those in `skip`."""
    if inspect.isclass(maker):
        hints = get_type_hints(maker, include_extras=True) | get_type_hints(maker.__init__, include_extras=True)
    else:  # The other annotations may name types that only a type checker imports.
        written = get_annotations(maker, format=Format.FORWARDREF)
        own = {name: hint for name, hint in written.items() if name not in skip and name != "return"}
        names = getattr(inspect.unwrap(maker), "__globals__", {})
        hints = get_type_hints(SimpleNamespace(__annotations__=own), names, include_extras=True)
    made = []
    for name, parameter in parameters_of(maker).items():
        if name in skip or parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        if (default := parameter.default) is parameter.empty:
            raise InputError(f"{maker.__name__}: the setting '{name}' needs a default value.")
        if name in ("tune", *(each.name for each in fields(base))):
            raise InputError(
                f"{maker.__name__}: the name '{name}' is taken by a built-in setting. Rename the parameter."
            )
        is_mixed = any(type(value) is not type(default) for value in (tune or {}).get(name, ()))
        hint = hints.get(name, Any if default is None or is_mixed else type(default))
        made.append((name, hint, field(default_factory=_constant(default))))
    schema = make_dataclass("Settings", made, bases=(base,), frozen=True)
    schema.__module__ = maker.__module__
    return schema


def _described(maker: Callable[..., Any], tune: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """The target, settings and summary that a signature and a docstring imply."""
    seeded = [name for name in ("seed", "random_state") if name in parameters_of(maker)]

    def target(settings: Any, seed: int) -> Any:
        return maker(**deepcopy(vars(settings)), **dict.fromkeys(seeded, seed))

    target.__module__ = maker.__module__
    summary = (maker.__doc__ or "").strip().partition("\n")[0]
    return {
        "target": target,
        "settings": settings_of(maker, skip=seeded, tune=tune),
        "summary": "" if summary.startswith(f"{maker.__name__}(") else summary,
    }


def parameters_of(maker: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    """Its annotations may name types that only a type checker imports."""
    return inspect.signature(maker, annotation_format=Format.FORWARDREF).parameters


def _constant[T](value: T) -> Callable[[], T]:
    return lambda: value
