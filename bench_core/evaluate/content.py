"""Hashes of what objects hold."""

import builtins
import hashlib
import pickle
import sys
from collections.abc import Collection
from functools import cache, cached_property
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import cloudpickle
import numpy as np
from numpy.typing import NDArray

from bench_core.code.frozen import reads
from bench_core.plugin.data import Data, count_of, take

_NOT_CONTENT = (
    "__dict__",
    "__weakref__",
    "__firstlineno__",
    "_abc_impl",
    "__slotnames__",
    "__annotate_func__",
    "__annotations_cache__",
)


class ContentHasher(pickle.Pickler):
    """Hashes equal content alike, wherever it lies in memory. What it pickles is never read back.

    A function or class counts by its name, and its module is noted in `modules`. One that no other process can import,
    as in a notebook, or that is in one of the `own_modules`, counts by its code and by all that the code refers to.
    """

    dispatch_table = cloudpickle.Pickler.dispatch_table

    def __init__(self, own_modules: Collection[str] = ()) -> None:
        self._digest = hashlib.sha256()
        super().__init__(SimpleNamespace(write=self._digest.update), protocol=4)
        self._own = own_modules
        self.modules: set[str] = set()

    def hash(self, thing: Any) -> str:
        self.dump(thing)
        return self._digest.hexdigest()

    def persistent_id(self, thing: Any) -> bytes | None:
        if type(thing) is str:  # pickle abbreviates an object that it has met, and equal texts may be one or two.
            return b"text" + thing.encode(errors="surrogatepass")
        if type(thing) in (set, frozenset):
            return repr(sorted(ContentHasher(self._own).hash(each) for each in thing)).encode()
        if type(thing) is np.ndarray and not thing.dtype.hasobject:
            return f"{thing.dtype.descr}{thing.shape}".encode() + hashlib.sha256(thing.tobytes()).digest()
        if (torch := sys.modules.get("torch")) and isinstance(thing, torch.Tensor) and thing.layout is torch.strided:
            self.modules.add("torch")  # Its own pickle holds the address of the tensor's memory.
            flat = thing.detach().resolve_conj().flatten().clone(memory_format=torch.contiguous_format)
            raw = flat.view(torch.uint8).numpy(force=True)
            return f"{thing.dtype}{thing.shape}{thing.requires_grad}".encode() + hashlib.sha256(raw).digest()
        if type(thing) is CodeType:  # Without its file and lines, which differ each time that a notebook's cell runs.
            constants = list(map(content_hash, thing.co_consts))
            return repr([thing.co_code, constants, thing.co_names, thing.co_varnames, thing.co_exceptiontable]).encode()
        return None

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, ModuleType):
            if thing.__name__ not in self._own:
                self.modules.add(thing.__name__)
                return str, (thing.__name__,)
            return str, (thing.__name__,), {name: each for name, each in vars(thing).items() if name[:2] != "__"}
        if isinstance(thing, FunctionType | type):
            if thing.__module__ == "builtins" and not hasattr(builtins, thing.__name__):
                return str, (thing.__name__,)
            if thing.__module__ in sys.modules and thing.__module__ not in ("__main__", *self._own):
                self.modules.add(thing.__module__)
            if thing.__module__ in self._own or not _is_importable(thing):
                return str, (thing.__qualname__,), _definition(thing)
        elif callable(thing) and isinstance(inner := getattr(thing, "__wrapped__", None), FunctionType):
            return str, (type(thing).__name__,), inner  # A cache, or numba's dispatcher.
        # Merely reading some objects, a networkx graph for one, fills cached properties. Those are not content.
        elif cached := _cached_properties(type(thing)):  # type: ignore[arg-type]
            return type(thing), (), {name: value for name, value in vars(thing).items() if name not in cached}
        return NotImplemented


def _is_importable(thing: FunctionType | type) -> bool:
    found: Any = None if thing.__module__ == "__main__" else sys.modules.get(thing.__module__)
    for name in thing.__qualname__.split("."):
        found = getattr(found, name, None)
    return found is thing


def _definition(thing: FunctionType | type) -> list[Any]:
    if isinstance(thing, type):
        return [thing.__bases__, {name: each for name, each in vars(thing).items() if name not in _NOT_CONTENT}]
    return [*reads(thing), thing.__kwdefaults__, vars(thing)]


@cache
def _cached_properties(sort: type) -> set[str]:
    if issubclass(sort, list | tuple | dict | set):
        return set()
    return {name for owner in sort.__mro__ for name, each in vars(owner).items() if isinstance(each, cached_property)}


def content_hash(thing: Any) -> str:
    return ContentHasher().hash(thing)


def data_hash(data: Data) -> str:
    """A hash of all that a classifier's result can depend on."""
    splits = [(each.train, each.test) for each in data.splits]
    return content_hash((data.inputs, data.labels, splits, data.groups, data.ids))


def equal_contents(inputs: Any) -> NDArray[np.intp]:
    """A number for each input, the same for equal ones."""
    if isinstance(inputs, np.ndarray) and not inputs.dtype.hasobject:
        hashes: list[Any] = [hashlib.sha256(each.tobytes()).hexdigest() for each in inputs]
    else:
        rows = inputs.to_numpy() if hasattr(inputs, "iloc") else inputs  # A frame's index is no content.
        hashes = [content_hash(take(rows, place)) for place in np.arange(count_of(inputs))[:, None]]
    return np.unique(hashes, return_inverse=True)[1]
