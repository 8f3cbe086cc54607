"""A hash of all that numba builds into a function: its code, the globals that it reads, and its callees in turn."""

import hashlib
import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_BUILT_INTO_NUMBA = {"numba", "numpy", *sys.stdlib_module_names}


def frozen_digest(function: Callable[..., Any]) -> str:
    digest = hashlib.sha256(np.__version__.encode())
    for part in _parts(function, (), set()):
        digest.update(hashlib.sha256(part if isinstance(part, bytes) else repr(part).encode()).digest())
    return digest.hexdigest()


def _parts(value: Any, names: tuple[str, ...], seen: set[Any]) -> Iterator[object]:
    """`names` are those that the referring code uses, which are all that it can read from a module."""
    if isinstance(value, np.ndarray | np.generic):
        yield from (value.dtype, value.shape, value.tobytes())
    elif isinstance(value, tuple):
        yield getattr(value, "_fields", len(value))
        for member in value:
            yield from _parts(member, names, seen)
    elif isinstance(value, frozenset):
        yield sorted(map(repr, value))
    elif isinstance(value, Enum | int | float | complex | str | bytes | slice | None):
        yield value
    elif isinstance(value, CodeType):
        yield from (value.co_code, value.co_names, value.co_varnames)
        yield from _parts(value.co_consts, names, seen)
    elif (mark := (id(value), names if isinstance(value, ModuleType) else ())) not in seen:
        seen.add(mark)
        yield from _parts_of_object(value, names, seen)


def _parts_of_object(value: Any, names: tuple[str, ...], seen: set[Any]) -> Iterator[object]:
    if isinstance(value, ModuleType):
        yield value.__name__
        if not _is_built_in(value):
            yield from _parts(tuple(vars(value).get(name) for name in names), names, seen)
    elif isinstance(inner := getattr(value, "py_func", None) or getattr(value, "__wrapped__", None), FunctionType):
        yield sorted(map(repr, getattr(value, "targetoptions", {}).items()))
        yield from _parts(inner, names, seen)
    elif isinstance(value, FunctionType | type) and not _is_built_in(module := sys.modules.get(value.__module__)):
        yield value.__qualname__, _file_digest(getattr(module, "__file__", None))  # An overload is not in its code.
        yield from _parts(reads(value), _names(value.__code__) if inspect.isfunction(value) else (), seen)
    else:
        is_numba_type = type(value).__module__.startswith("numba.core.types") or isinstance(value, np.dtype)
        yield str(value) if is_numba_type else getattr(value, "__name__", type(value).__name__)


def reads(value: FunctionType | type) -> tuple[Any, ...]:
    """A function's code, defaults, enclosed values and the globals that it names."""
    if isinstance(value, type):
        return tuple(value) if issubclass(value, Enum) else getattr(value, "_fields", ())
    enclosed = []
    for cell in value.__closure__ or ():
        with suppress(ValueError):  # It is not assigned yet.
            enclosed.append(cell.cell_contents)
    return value.__code__, value.__defaults__, *enclosed, *map(value.__globals__.get, _names(value.__code__))


def _names(code: CodeType) -> tuple[str, ...]:
    inner = (name for each in code.co_consts if isinstance(each, CodeType) for name in _names(each))
    return tuple(dict.fromkeys([*code.co_names, *inner]))


def _is_built_in(module: ModuleType | None) -> bool:
    return module is not None and module.__name__ != "__main__" and module.__name__.split(".")[0] in _BUILT_INTO_NUMBA


@cache
def _file_digest(path: str | None) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest() if path and Path(path).is_file() else ""
