"""numba compilation with a disk cache that cannot go stale."""

import hashlib
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import InTreeCacheLocator

from bench_core.code.sources import trace
from bench_core.files.folders import cache_folder


def compiled(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """`numba.njit(cache=True, nogil=True, **options)`, as `@compiled` or `@compiled(inline="always")`.

    numba checks only the date of a function's own file, so its cache keeps old code from a callee in another file, and
    is lost with every checkout. This one goes by the content of every source file that the function's module imports.
    """
    if function is None:
        return partial(compiled, **options)
    previous = numba.config.CACHE_LOCATOR_CLASSES
    numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}._ContentLocator,IPythonCacheLocator"
    try:
        return numba.njit(**{"cache": True, "nogil": True, **options})(function)
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = previous


class _ContentLocator(InTreeCacheLocator):
    def __init__(self, function: Callable[..., Any], file: str) -> None:
        super().__init__(function, file)
        self._folder = _folder(function.__module__)
        self._stamp = hashlib.sha256(Path(file).read_bytes()).hexdigest()

    def get_cache_path(self) -> str:
        return self._folder

    def get_source_stamp(self) -> str:
        return self._stamp


@cache
def _folder(module: str) -> str:
    return str(cache_folder("numba") / f"{module}-{trace([module], [module.partition('.')[0]]).digest[:20]}")
