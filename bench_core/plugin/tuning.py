"""The values that `tune` chooses among. A nested setting goes by its path, such as "options.n_iter"."""

import itertools
import math
from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import Any

from bench_core.errors import InputError, unknown
from bench_core.plugin.settings import defaults, names, validate

MOST_CANDIDATES = 10_000

Axes = dict[str, list[Any]]


def axes_of(schema: type, usual: Mapping[str, Any], values: Mapping[str, Any], place: str) -> Axes:
    """The `usual` axes, but for the settings that `values` fix, and then those under "tune" in `values`."""
    unset = defaults(schema)  # A null fixes a setting too, unless it is the default.
    fixed = {path for path, value in flattened(values) if value is not None or unset.get(path) is not None}
    axes = {path: list(axis) for path, axis in flattened(usual) if path not in fixed}
    if (given := values.get("tune", {})) is None:
        return {}
    if not isinstance(given, Mapping):
        raise InputError(f"{place}.tune must map settings to their values, as in '{place}.tune.SETTING=[1,2]'.")
    for path, axis in flattened(given):
        if path.partition(".")[0] not in (tunable := set(names(schema)) - {"budgets"}):
            raise unknown("setting", f"{place}.tune.{path}", (f"{place}.tune.{name}" for name in tunable))
        if axis is None:
            axes.pop(path, None)
        elif not (isinstance(axis, list) and axis):
            raise InputError(f"{place}.tune.{path} must be a list of values, or null to leave it untuned.")
        elif path in fixed:
            raise InputError(f"{place}.{path} is both set and tuned. Remove one, or set {place}.tune.{path}=null.")
        else:
            axes[path] = axis
    if (count := math.prod(map(len, axes.values()))) > MOST_CANDIDATES:
        raise InputError(f"{place}.tune has {count:,} combinations, and the limit is {MOST_CANDIDATES:,}.")
    return axes


def candidates(schema: type, values: Mapping[str, Any], axes: Axes, place: str) -> Iterator[tuple[dict[str, Any], Any]]:
    """Every combination of the axes, and the settings with it. Without axes, the one that `values` give."""
    for combination in itertools.product(*axes.values()):
        choice = dict(zip(axes, combination, strict=True))
        yield choice, validate(schema, with_choice(values, choice), f"{place}.tune" if axes else place)


def with_choice(values: Mapping[str, Any], choice: Mapping[str, Any]) -> dict[str, Any]:
    changed = deepcopy(dict(values))
    for path, value in choice.items():
        *owners, name = path.split(".")
        level = changed
        for owner in owners:
            level[owner] = level[owner] if isinstance(level.get(owner), dict) else {}
            level = level[owner]
        level[name] = value
    return changed


def flattened(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The innermost values, by their paths."""
    for name, value in values.items():
        if isinstance(value, Mapping):
            yield from flattened(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value
