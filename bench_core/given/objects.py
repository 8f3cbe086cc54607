"""Sending a caller's functions and classes to the cells, as they are in memory now."""

import dataclasses
import io
import sys
from collections.abc import Container, Iterable
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path
from typing import Any

import cloudpickle

from bench_core.code.sources import is_installed
from bench_core.errors import InputError
from bench_core.evaluate.content import ContentHasher
from bench_core.plugin.registry import Given


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, thing: Any) -> Any:
        if thing is dataclasses.MISSING:  # Dataclasses know it by its identity.
            return getattr, (dataclasses, "MISSING")
        if isinstance(thing, type(lru_cache(bool))):  # It would be looked up by its name.
            return _cached, (thing.__wrapped__, thing.cache_parameters())
        return super().reducer_override(thing)


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


def own_modules(things: Iterable[Any], plugins: Container[str]) -> set[str]:
    """Those that a worker may not have: where the things are defined, and any lone file that is not installed."""
    homes = {getattr(thing, "__module__", None) for thing in things}
    found = set()
    for name, module in list(sys.modules.items()):
        top, file = name.partition(".")[0], getattr(module, "__dict__", {}).get("__file__") or ""
        is_library = top in plugins or top in sys.stdlib_module_names or is_installed(Path(file))
        is_lone = name == top and file.endswith(".py") and not Path(file).is_relative_to(sys.base_prefix + "/lib")
        if file and not is_library and (name in homes or (is_lone and not hasattr(module, "__path__"))):
            found.add(name)
    return {name for name in found if sys.modules[name].__name__ == name}


def packed(thing: Any, what: str, own: set[str]) -> Given:
    hasher, file = ContentHasher(own), io.BytesIO()
    with ExitStack() as undo:
        for name in own - cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(sys.modules[name])
            undo.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        try:
            _Pickler(file).dump(thing)
            digest = hasher.hash(thing)
        except Exception as error:  # Any object's own pickling may raise anything.
            raise InputError(f"{what} cannot be sent to the process that runs it: {error}") from error
    return Given(file.getvalue(), digest[:24], tuple(sorted(hasher.modules - {"builtins"})))
