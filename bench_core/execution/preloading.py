"""The libraries that a worker loads once, so that its children need not."""

import sys
import warnings
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from pkgutil import resolve_name

from bench_core.code.sources import is_installed
from bench_core.execution.fingerprints import Code

_HEAVY = frozenset({"aeon", "gpytorch", "grakel", "networkx", "numba", "pandas", "sklearn", "torch", "torch_geometric"})
_FORK_SAFE = _HEAVY | {"joblib", "numpy", "scipy"}
"""Importing another library may start threads, as OpenMP's, and every later fork would then hang or die."""


def flavour_of(code: Code) -> frozenset[str]:
    """A worker serves the jobs of one flavour, so that none is charged with the memory of libraries that it lacks."""
    return _HEAVY & {name.partition(".")[0] for name in code.preloads}


def preload(name: str) -> None:
    if name.partition(".")[0] in _FORK_SAFE | sys.stdlib_module_names:
        with suppress(Exception), warnings.catch_warnings(action="ignore"):  # The child reports any fault.
            resolve_name(name)
        if "numba" in sys.modules:
            _start_numba()


def worth_preloading(known: set[str]) -> list[str]:
    """In a child: what it has imported since, from libraries that its worker has begun to load."""
    begun = {name for name in known if name in _FORK_SAFE} | sys.stdlib_module_names
    return [name for name in list(sys.modules) if name not in known and name.partition(".")[0] in begun]


def libraries_among(modules: Iterable[str]) -> set[str]:
    """The top-level names of those loaded modules that are installed."""
    files = {name: getattr(sys.modules[name], "__dict__", {}).get("__file__") for name in modules if "." not in name}
    return {name for name, file in files.items() if file and is_installed(Path(file)) and name[0] != "_"}


@cache
def _start_numba() -> None:
    """numba loads its implementations with the first function that it compiles, or reads from its cache."""
    sys.modules["numba"].njit(lambda: 0)()
