"""numba compilation with a disk cache that cannot go stale."""

import hashlib
from collections.abc import Callable
from functools import cache, partial
from typing import Any, ClassVar

import numba
from numba.core.caching import FunctionCache, NullCache

from bench_core.code.announcing import announce_compiling
from bench_core.code.frozen import frozen_digest
from bench_core.code.sources import trace
from bench_core.files.folders import cache_folder


def compiled(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """`numba.njit(cache=True, nogil=True, **options)`, as `@compiled` or `@compiled(inline="always")`.

    numba checks only the date of a function's own file, so its cache keeps old callees and old global arrays, and is
    lost with every checkout. This one goes by all that the compiled code holds.
    """
    if function is None:
        return partial(compiled, **options)
    wants_cache = options.pop("cache", True)
    # The wrapper for calls from C is a fifth of the time to compile, and serves only lists of functions.
    dispatcher: Any = numba.njit(**{"nogil": True, "no_cfunc_wrapper": True, **options})(function)
    if wants_cache and dispatcher is not function:  # With NUMBA_DISABLE_JIT they are the same.
        dispatcher._cache = _ContentCache(dispatcher, _sources_digest(function.__module__))
    return dispatcher


class _ContentCache(NullCache):
    """A folder for each content and signature, as processes that share one index can mix up its entries."""

    def __init__(self, dispatcher: Any, sources: str) -> None:
        self._dispatcher, self._sources = dispatcher, sources

    def load_overload(self, signature: Any, context: Any) -> Any:
        if (result := self._entry(signature).load_overload(signature, context)) is None:
            announce_compiling()
        return result

    def save_overload(self, signature: Any, result: Any) -> None:
        self._entry(signature).save_overload(signature, result)

    def _entry(self, signature: Any) -> FunctionCache:
        function = self._dispatcher.py_func
        content = repr([self._sources, frozen_digest(self._dispatcher), signature])
        _Locator.next_folder = f"{function.__module__}/{hashlib.sha256(content.encode()).hexdigest()[:24]}"
        previous, numba.config.CACHE_LOCATOR_CLASSES = numba.config.CACHE_LOCATOR_CLASSES, f"{__name__}._Locator"
        try:
            return FunctionCache(function)
        finally:
            numba.config.CACHE_LOCATOR_CLASSES = previous


class _Locator:
    """What numba asks for the place of a cache. It makes one itself, while it holds its compiler's lock."""

    next_folder: ClassVar[str]

    def __init__(self) -> None:
        self._folder = cache_folder("numba") / self.next_folder

    @classmethod
    def from_function(cls, *_: object) -> _Locator:
        return cls()

    def ensure_cache_path(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> int:
        return 0

    def get_disambiguator(self) -> str:
        return "0"


@cache
def _sources_digest(module: str) -> str:
    """For overloads of other libraries' functions, which no name in a function leads to."""
    return trace([module], [module.partition(".")[0]]).digest
