"""The dataset `given`: a caller's data, which reaches the guarded processes through the cache."""

import pickle
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from bench_core.errors import InputError
from bench_core.files.atomic import write_atomically
from bench_core.files.folders import cache_folder
from bench_core.given.objects import packed
from bench_core.plugin.data import Data, Examples
from bench_core.plugin.registry import Registry
from bench_core.plugin.specs import resolve

ANY_KIND = "array"
"""The kind of inputs that no plugin knows."""


@dataclass(frozen=True)
class GivenSettings:
    name: str = ""
    contents: dict[str, str] = field(default_factory=dict)
    """By name, the hash under which each set is in the cache."""


def build(settings: GivenSettings, seed: int) -> Data:
    return _load(settings.contents[settings.name])


def inputs_as_given(settings: Any, examples: Examples) -> Any:
    return _load(examples.facts["given"])


def data_of(name: str, given: Any) -> Data:
    if isinstance(given, tuple | list) and len(given) == 2:
        given = Data(*given)
    if not isinstance(given, Data):
        raise InputError(
            f"dataset '{name}' must be a pair (inputs, labels) or a bench_core.Data, not {type(given).__name__}."
        )
    inputs = given.inputs
    if not hasattr(inputs, "__getitem__"):
        inputs = list(inputs)
    return replace(given, name=name, inputs=inputs.tocsr() if hasattr(inputs, "tocsr") else inputs)


def containers_of(registry: Registry, sets: Mapping[str, Data], kinds: list[str] | None) -> tuple[str, dict[str, Any]]:
    """The first of the `kinds` that all sets can have, and their inputs as that kind holds them.

    None stands for any. An array is then left as it is, since it could be series, graphs or neither.
    """
    as_given = {name: data.inputs for name, data in sets.items()}
    if kinds is None:
        with suppress(InputError):
            if not any(hasattr(inputs, "shape") for inputs in as_given.values()):
                return containers_of(registry, sets, list(registry.kinds))
        return ANY_KIND, as_given
    for kind in kinds:
        if kind not in registry.kinds:
            return kind, as_given
        containers = {name: _converted(registry, kind, name, inputs) for name, inputs in as_given.items()}
        if all(each is not None for each in containers.values()):
            return kind, containers
    unfit = next(name for name in sets if _converted(registry, kinds[0], name, as_given[name]) is None)
    raise InputError(
        f"the methods take {' or '.join(kinds)}, but dataset '{unfit}' is of another kind.\n"
        + registry.kinds[kinds[0]].remedy
    )


def _converted(registry: Registry, kind: str, name: str, inputs: Any) -> Any:
    spec = registry.kinds[kind]
    if isinstance(inputs, resolve(spec.container)):  # type: ignore[arg-type]
        return inputs
    try:
        return resolve(spec.convert)(inputs) if spec.convert else None
    except ValueError as error:
        raise InputError(f"dataset '{name}': {error}") from None


def keep(thing: Any, name: str, own_modules: Collection[str]) -> str:
    """Put it in the cache, and return its hash."""
    given = packed(thing, f"dataset '{name}'", set(own_modules))
    write_atomically(cache_folder("given") / f"{given.digest}.pickle", given.pickled)
    return given.digest


def _load(digest: str) -> Any:
    return pickle.loads((cache_folder("given") / f"{digest}.pickle").read_bytes())
