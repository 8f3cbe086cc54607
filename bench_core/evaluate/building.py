"""Building one dataset point, checking it, and leaving it in the cache for the cells."""

import hashlib
import io
import pickle
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

import cloudpickle
import numpy as np

from bench_core.errors import InputError
from bench_core.evaluate.content import data_hash, equal_contents
from bench_core.evaluate.folding import folded
from bench_core.files.atomic import write_atomically
from bench_core.files.folders import cache_folder
from bench_core.plugin.data import Data, Folding, Split, count_of
from bench_core.plugin.registry import Registry
from bench_core.plugin.settings import as_json, validate
from bench_core.plugin.specs import DatasetSpec, KindSpec, resolve
from bench_core.store.records import PointRecord


@dataclass(frozen=True)
class Built:
    """A dataset point that is ready for cells."""

    record: PointRecord
    content: str
    """A hash of the inputs, labels, splits, groups and ids."""
    file_digest: str
    modules: tuple[str, ...]
    """Where the inputs' classes are defined; cells run that code too."""

    @property
    def file(self) -> Path:
        return cache_folder("data") / f"{self.file_digest}.pickle"


@dataclass(frozen=True)
class Building:
    """The task of building one dataset point."""

    dataset: str
    settings: dict[str, Any]
    seed: int
    export: str | None
    kind: KindSpec | None
    folding: Folding
    study_seed: int
    """It deals the folds, so that they are the same for equal data from any source."""

    def perform(self, registry: Registry) -> Built:
        spec = registry.datasets[self.dataset]
        chosen = validate(spec.settings, self.settings, "dataset")
        raw = resolve(spec.target)(chosen, self.seed)
        data, classes, splitting = prepared(spec, raw, self.kind, self.folding, self.study_seed)
        if self.export and spec.export:
            Path(self.export).parent.mkdir(parents=True, exist_ok=True)
            resolve(spec.export)(replace(raw, splits=data.splits), Path(self.export))
        return cached(data, _record(spec, chosen, data, classes, splitting))


def cached(data: Data, record: PointRecord) -> Built:
    """Leave the data in the cache."""
    payload = cloudpickle.dumps(data)
    content = data_hash(data)
    record = replace(record, content=record.content or content)
    built = Built(record, content, hashlib.sha256(payload).hexdigest(), _ModuleFinder(payload).modules())
    write_atomically(built.file, payload)
    return built


class _ModuleFinder(pickle.Unpickler):
    """Finds the modules that a pickle needs, however deep in it their objects lie."""

    def __init__(self, payload: bytes) -> None:
        super().__init__(io.BytesIO(payload))
        self._found: set[str] = set()

    def find_class(self, module: str, name: str) -> Any:
        self._found.add(module)
        return super().find_class(module, name)

    def modules(self) -> tuple[str, ...]:
        self.load()
        return tuple(sorted(self._found))


def _record(spec: DatasetSpec, settings: Any, data: Data, classes: list[str], splitting: str) -> PointRecord:
    tested = np.concatenate([split.test for split in data.splits])
    size = getattr(settings, spec.size) if spec.size else data.size
    return PointRecord(
        name=data.name or spec.name,
        size=float(len(data.labels) if size is None else size),
        note=data.note,
        facts=as_json(data.facts),
        classes=classes,
        train_count=round(fmean(len(split.train) for split in data.splits)),
        labels=data.labels[tested],
        groups=tested if data.groups is None else data.groups[tested],
        folds=np.repeat(np.arange(len(data.splits)), [len(split.test) for split in data.splits]),
        class_counts=np.bincount(data.labels).tolist(),
        ids=data.ids[tested],
        untested_ids=np.delete(data.ids, tested),
        splitting=splitting,
    )


def prepared(
    spec: DatasetSpec, raw: Any, kind: KindSpec | None, folding: Folding, seed: int
) -> tuple[Data, list[str], str]:
    """What a dataset returned, as cells take it; the names of its classes; and a sentence on its splits."""
    data, classes = normalised(spec, raw, kind)
    if kind and kind.facts:
        data = replace(data, facts=resolve(kind.facts)(data.inputs) | dict(data.facts))
    copies = resolve(kind.copies)(data.inputs) if kind and kind.copies else equal_contents(data.inputs)
    data, splitting = folded(data, classes, copies, folding, seed)
    return data, classes, splitting


def normalised(spec: DatasetSpec, data: Any, kind: KindSpec | None) -> tuple[Data, list[str]]:
    """The data with labels and groups as integers from 0, and the names of the classes."""

    def require(condition: Any, fault: str) -> None:
        if not condition:
            raise InputError(f"dataset '{getattr(data, 'name', None) or spec.name}' {fault}")

    require(isinstance(data, Data), f"must return bench_core.Data, not {type(data).__name__}.")
    if kind:
        wanted, given = kind.container.replace(":", "."), type(data.inputs).__name__
        fault = f"is of kind '{kind.name}', so its inputs must be one {wanted}, not of type {given}.\n{kind.remedy}"
        require(isinstance(data.inputs, resolve(kind.container)), fault)  # type: ignore[arg-type]
    count = count_of(data.inputs)
    require(np.shape(data.labels) == (count,), f"has {count} inputs, but labels of shape {np.shape(data.labels)}.")
    for name, given in (("label", data.labels), ("group", data.groups), ("id", data.ids)):
        values = np.asarray([] if given is None else given, dtype=object)
        if gaps := [place for place, value in enumerate(values.flat) if _is_missing(value)]:
            require(False, f"has no {name} for {len(gaps):,} of its inputs, first at index {gaps[0]}. Leave those out.")
    classes, labels = np.unique(np.asarray(data.labels), return_inverse=True)
    require(len(classes) > 1, "has only one class; a classifier needs two or more.")
    groups = np.arange(count)
    if data.groups is not None:
        require(np.shape(data.groups) == (count,), f"has {count} inputs, but groups of shape {np.shape(data.groups)}.")
        groups = np.unique(data.groups, return_inverse=True)[1]
    sides = [(each.train, each.test) if isinstance(each, Split) else each for each in data.splits]
    require(all(len(each) == 2 for each in sides), "has a split that is no pair of training and test indices.")
    splits = [Split(np.asarray(train), np.asarray(test)) for train, test in sides]
    for split in splits:
        for part in (split.train, split.test):
            require(part.size, "has a split with no training or no test example.")
            is_index = part.ndim == 1 and part.dtype.kind in "iu" and part.min() >= 0 and part.max() < count
            require(is_index, f"has a split that is not made of indices from 0 to {count - 1}.")
        shared = np.intersect1d(groups[split.train], groups[split.test])
        require(not shared.size, "trains on an example, or a group, that the same split tests.")
    tested = np.concatenate([np.zeros(0, dtype=int), *(split.test for split in splits)])
    require(len(np.unique(tested)) == len(tested), "tests an example twice; the test sets must be disjoint.")
    ids = np.arange(1, count + 1) if data.ids is None else np.asarray(data.ids)
    require(ids.shape == (count,), f"has {count} inputs, but ids of shape {ids.shape}.")
    ids = np.array([str(each) for each in ids.tolist()])
    distinct, repeats = np.unique(ids, return_counts=True)
    require(repeats.max() == 1, f"has the id '{distinct[repeats.argmax()]}' {repeats.max()} times.")
    own_groups = None if data.groups is None else groups
    checked = replace(data, labels=labels, splits=splits, groups=own_groups, ids=ids, name=data.name or spec.name)
    return checked, [str(each) for each in classes]


def _is_missing(value: Any) -> bool:
    """None, blank text, or what is unequal to itself: NaN, NaT and pandas' NA."""
    if isinstance(value, str):
        return not value.strip()
    is_itself = value == value
    return value is None or not (isinstance(is_itself, bool | np.bool_) and is_itself)
