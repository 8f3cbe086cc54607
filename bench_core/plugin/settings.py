"""Checking settings against their dataclass, and expanding lists into a grid."""

import itertools
import json
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from pathlib import PurePath
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from pydantic import ConfigDict, TypeAdapter, ValidationError

from bench_core.errors import InputError, unknown

MOST_CELLS = 100_000
PATHS = ("output", "export", "path", "folds_file")
"""The names of the settings that hold a path, if they hold text."""

_RULES = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True, extra="forbid")


def names(schema: type) -> list[str]:
    return [each.name for each in fields(schema) if each.init]


def validate(schema: type, values: Mapping[str, Any], place: str) -> Any:
    """An instance of `schema`. `place` is the settings' path in the config, such as "classifier.wl"."""
    prefix = f"{place}." if place else ""
    for name in values:
        if name not in names(schema):
            raise unknown("setting", f"{prefix}{name}", (prefix + each for each in names(schema)))
    given = _over_nested_defaults(defaults(schema), values)
    for name, value in values.items():
        if name in _sequences(schema) and isinstance(value, str | int | float):
            given[name] = [value]
    try:
        return _adapter(schema).validate_python([given])[0]
    except ValidationError as error:
        first = error.errors()[0]
        if len(first["loc"]) < 2:
            raise InputError(f"{place or 'config'}: {first['msg'].removeprefix('Value error, ')}") from None
        name = str(first["loc"][1])
        if first["type"] == "unexpected_keyword_argument":
            raise InputError(f"unknown setting '{prefix}{'.'.join(map(str, first['loc'][1:]))}'.") from None
        if first["type"] == "missing":
            raise InputError(f"{prefix}{name} needs a value.") from None
        cause = first["msg"].replace("Input should", "it must").replace("Value error, ", "")
        raise InputError(f"{prefix}{name} cannot be {values.get(name)!r}: {cause}.") from None


def plain(settings: Any) -> dict[str, Any]:
    """Settings as JSON values, which `validate` takes back."""
    schema: type = type(settings)
    values = _adapter(schema).dump_python([settings], mode="json", warnings=False)[0]
    return {name: values[name] for name in names(schema)}


def as_json(facts: Any) -> dict[str, Any]:
    """A plugin's facts as plain values; NumPy's, and ranges, are converted."""

    def converted(value: Any) -> Any:
        if not (isinstance(value, range) or hasattr(value, "tolist")):
            raise InputError(f"{value!r:.80} is no number, text or list, so it cannot be stored.")
        return list(value) if isinstance(value, range) else value.tolist()

    return json.loads(json.dumps(dict(facts), default=converted))


def grid(
    schema: type, values: Mapping[str, Any], place: str, paths: Iterable[str | None] = PATHS
) -> Iterator[tuple[dict[str, Any], Any]]:
    """Every combination of the lists given for scalar settings: the swept values as shown, and the settings.

    The settings in `paths` are shown without the folders that they share.
    """
    axes = {
        name: value
        for name, value in values.items()
        if isinstance(value, list) and (name not in _sequences(schema) or (value and _all_lists(schema, name, value)))
    }
    for name, axis in axes.items():
        if not axis:
            raise InputError(f"{place}.{name} is an empty list; give at least one value.")
    check_cell_count(math.prod(map(len, axes.values())))
    seen = set()
    short = {name: short_paths(each for each in axes[name] if isinstance(each, str)) for name in axes.keys() & paths}
    for combination in itertools.product(*axes.values()):
        settings = validate(schema, {**values, **dict(zip(axes, combination, strict=True))}, place)
        resolved = plain(settings)
        if (identity := repr(resolved)) not in seen:
            seen.add(identity)
            swept = {name: resolved[name] for name in axes}
            yield swept | {name: ends.get(str(swept[name]), swept[name]) for name, ends in short.items()}, settings


def label(swept: Mapping[str, Any]) -> str:
    """Swept values as users would type them: "squeezing_db=3,detector=threshold"."""
    return ",".join(f"{name}={_spell(value)}" for name, value in swept.items())


def short_paths(paths: Iterable[str]) -> dict[str, str]:
    """For each path, as much of its end as sets it apart. Results get published, and local folders should not."""
    parts = {path: PurePath(path).parts for path in paths}
    for depth in range(1, max(map(len, parts.values()), default=0) + 1):
        ends = {path: "/".join(each[-depth:]) for path, each in parts.items()}
        if len(set(ends.values())) == len(ends):
            return ends
    return {path: path for path in parts}


def check_cell_count(count: int) -> None:
    if count > MOST_CELLS:
        raise InputError(
            f"this run has {count:,} cells or more, and the limit is {MOST_CELLS:,}.\n"
            "Sweep fewer values, or split the run."
        )


def defaults(schema: type) -> dict[str, Any]:
    return {
        each.name: each.default if each.default_factory is MISSING else each.default_factory()
        for each in fields(schema)
    }


def _over_nested_defaults(defaults: Mapping[str, Any], values: Mapping[str, Any]) -> dict[str, Any]:
    """Setting one field of a nested dataclass keeps the other fields of its default."""
    given = dict(values)
    for name, value in values.items():
        if isinstance(value, Mapping) and is_dataclass(default := defaults.get(name)):
            kept = {each: getattr(default, each) for each in names(type(default))}
            given[name] = kept | _over_nested_defaults(kept, value)
    return given


def _spell(value: Any) -> str:
    if isinstance(value, float) and float(f"{value:g}") == value:
        return f"{value:g}"
    return {"True": "true", "False": "false", "None": "null"}.get(repr(value), str(value))


def _all_lists(schema: type, name: str, value: list[Any]) -> bool:
    """Whether `value` is several values of a flat sequence, as in layers=[[64],[64,64]]."""
    nested = any(_is_sequence(inner) for inner in get_args(_sequences(schema)[name]))
    return not nested and all(isinstance(each, list) for each in value)


@cache
def _adapter(schema: type) -> TypeAdapter[Any]:
    # pydantic takes no config for a bare dataclass, but passes a list's config on to it.
    return TypeAdapter(list[schema], config=_RULES)  # type: ignore[valid-type]


@cache
def _sequences(schema: type) -> dict[str, Any]:
    """The settings that hold a sequence, and so are no axis, with their types."""
    found = {}
    for name, hint in get_type_hints(schema).items():
        options = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
        sequences = [option for option in options if option is not NoneType and _is_sequence(option)]
        if sequences:
            found[name] = sequences[0]
    return found


def _is_sequence(hint: Any) -> bool:
    return getattr(get_origin(hint) or hint, "__name__", "") in ("tuple", "list", "Sequence")
