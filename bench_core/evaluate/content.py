"""Hashes of what objects hold."""

import hashlib
import pickle
from functools import cache, cached_property
from types import SimpleNamespace
from typing import Any

import numpy as np

from bench_core.plugin.data import Data


class _ContentPickler(pickle.Pickler):
    """Writes the same bytes for equal content, wherever it lies in memory. They are never read back."""

    def persistent_id(self, thing: Any) -> bytes | None:
        if type(thing) is str:  # pickle abbreviates an object that it has met, and equal texts may be one or two.
            return b"text" + thing.encode(errors="surrogatepass")
        if type(thing) in (set, frozenset):
            return repr(sorted(map(content_hash, thing))).encode()
        if type(thing) is np.ndarray and not thing.dtype.hasobject:
            return f"{thing.dtype.descr}{thing.shape}".encode() + hashlib.sha256(thing.tobytes()).digest()
        return None

    def reducer_override(self, thing: Any) -> Any:
        # Merely reading some objects, a networkx graph for one, fills cached properties. Those are not content.
        if cached := _cached_properties(type(thing)):  # type: ignore[arg-type]
            return type(thing), (), {name: value for name, value in vars(thing).items() if name not in cached}
        return NotImplemented


@cache
def _cached_properties(sort: type) -> set[str]:
    if issubclass(sort, list | tuple | dict | set):
        return set()
    return {name for owner in sort.__mro__ for name, each in vars(owner).items() if isinstance(each, cached_property)}


def content_hash(thing: Any) -> str:
    digest = hashlib.sha256()
    _ContentPickler(SimpleNamespace(write=digest.update), protocol=4).dump(thing)
    return digest.hexdigest()


def data_hash(data: Data) -> str:
    """A hash of all that a classifier's result can depend on."""
    return content_hash((data.inputs, data.labels, [(each.train, each.test) for each in data.splits], data.groups))
