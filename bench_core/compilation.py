"""numba compilation with a disk cache that cannot go stale."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numba

from bench_core.folders import cache_folder
from bench_core.sources import trace


def compiled(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """`numba.njit(cache=True, nogil=True, **options)`, as `@compiled` or `@compiled(inline="always")`.

    numba checks only a function's own file, so its cache keeps old code from a callee in another file. Here the cache
    folder is named for every source file that the function's module imports.
    """
    if function is None:
        return partial(compiled, **options)
    previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, _folder(function.__module__)
    try:
        return numba.njit(**{"cache": True, "nogil": True, **options})(function)
    finally:
        numba.config.CACHE_DIR = previous


@cache
def _folder(module: str) -> str:
    return str(cache_folder("numba") / trace([module], [module.partition(".")[0]]).digest[:20])
