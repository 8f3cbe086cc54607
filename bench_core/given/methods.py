"""Specs for the methods that a caller passes."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import field, make_dataclass, replace
from functools import partial
from typing import Any

from bench_core.errors import InputError
from bench_core.plugin.declaration import DECLARED
from bench_core.plugin.specs import ClassifierSpec

_SEEDS = ("random_state", "seed")


def specs_of(methods: Iterable[Any] | Mapping[str, Any]) -> dict[str, ClassifierSpec | str]:
    """By its name in the study, each method's spec, or the name under which it is registered."""
    named = methods.items() if isinstance(methods, Mapping) else [(None, each) for each in methods]
    specs: dict[str, ClassifierSpec | str] = {}
    for name, method in named:
        spec = method if isinstance(method, str) else _spec_of(method)
        own = spec if isinstance(spec, str) else spec.name
        if (name := str(name or own)) in specs:
            raise InputError(f"two methods are called '{name}'. Pass the methods as a dict, with a name for each.")
        specs[name] = spec if isinstance(spec, str) else replace(spec, name=name)
    if not specs:
        raise InputError("give at least one method.")
    return specs


def _spec_of(method: Any) -> ClassifierSpec:
    if isinstance(spec := getattr(method, "__dict__", {}).get(DECLARED, method), ClassifierSpec):
        return spec
    if isinstance(method, type) or not all(hasattr(method, name) for name in ("fit", "predict", "get_params")):
        raise InputError(
            f"{method!r:.80} is no method. Pass a registered name, an instance of a scikit-learn classifier, or "
            "something decorated with bench_core.classifier or bench_graphs.feature_map."
        )
    from sklearn.base import clone, is_regressor

    if hasattr(method, "__sklearn_tags__") and is_regressor(method):
        raise InputError(f"{method!r:.80} is a regressor, not a classifier.")
    estimator = clone(method)  # Without what an earlier fit has left in it.
    simple = {name: value for name, value in estimator.get_params().items() if _is_setting(name, value)}
    fields = [(name, Any, field(default=value)) for name, value in simple.items()]
    last = estimator.steps[-1][1] if hasattr(estimator, "steps") else estimator
    return ClassifierSpec(
        type(last).__name__, partial(_unfitted, estimator), (), make_dataclass("Settings", fields, frozen=True)
    )


def _is_setting(name: str, value: Any) -> bool:
    is_simple = isinstance(value, str | int | None) or (isinstance(value, float) and math.isfinite(value))
    return is_simple and name.isidentifier()


def _unfitted(estimator: Any, settings: Any, seed: int) -> Any:
    """Every seed that is left unset gets the cell's."""
    from sklearn.base import clone

    values = vars(settings)
    seeds = {name: seed for name, value in values.items() if value is None and name.rpartition("__")[2] in _SEEDS}
    return clone(estimator).set_params(**values | seeds)
