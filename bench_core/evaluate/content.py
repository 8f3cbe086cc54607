"""Hashes of what objects hold."""

from functools import cache, cached_property
from typing import Any

from joblib.hashing import NumpyHasher

from bench_core.plugin.data import Data


class _Hasher(NumpyHasher):
    def save(self, thing: Any) -> None:
        # Merely reading some objects, a networkx graph for one, fills cached properties. Those are not content.
        if cached := _cached_properties(type(thing)):  # type: ignore[arg-type]
            thing = (type(thing), {name: value for name, value in vars(thing).items() if name not in cached})
        super().save(thing)


@cache
def _cached_properties(sort: type) -> set[str]:
    if issubclass(sort, list | tuple | dict | set):
        return set()
    return {name for owner in sort.__mro__ for name, each in vars(owner).items() if isinstance(each, cached_property)}


def content_hash(thing: Any) -> str:
    return _Hasher("sha256").hash(thing)


def data_hash(data: Data) -> str:
    """A hash of all that a classifier's result can depend on."""
    return content_hash((data.inputs, data.labels, [(each.train, each.test) for each in data.splits], data.groups))
