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

_HEAVY = ("numba", "sklearn", "pandas", "networkx", "grakel", "aeon", "torch", "gpytorch", "torch_geometric")
"""The commonest first."""
_FORK_SAFE = {*_HEAVY, "joblib", "numpy", "scipy"}
"""Importing another library may start threads, as OpenMP's, and every later fork would then hang or die."""


def heavy_libraries(code: Code) -> frozenset[str]:
    """A worker serves only jobs that need all that it has loaded, so that none is charged with another's memory."""
    return frozenset(_HEAVY) & {name.partition(".")[0] for name in code.preloads}


def loading_order(code: Code) -> list[int]:
    """Sorted by this, most jobs need the libraries of the one before, and so can have its worker."""
    return sorted(map(_HEAVY.index, heavy_libraries(code)))


def preload(name: str) -> None:
    if name.partition(".")[0] in _FORK_SAFE | sys.stdlib_module_names:
        with suppress(Exception), warnings.catch_warnings(action="ignore"):  # The child reports any fault.
            resolve_name(name)
        if "numba" in sys.modules:
            _start_numba()
        if "sklearn.utils.validation" in sys.modules:
            _start_sklearn()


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


@cache
def _start_sklearn() -> None:
    """Its first check of an input scans every installed package for plugins, which would count toward a fit."""
    sys.modules["sklearn.utils.validation"].check_array([[0]])
