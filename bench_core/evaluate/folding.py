"""A dataset's splits: its own, dealt, or from a file; and what becomes of the copies of an example."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench_core.errors import InputError
from bench_core.learning.folds import balance_folds, deal_folds
from bench_core.metrics import Integers
from bench_core.plugin.data import Data, Folding, Split, file_for
from bench_core.seeding import derive_seed

FOLDS = 10
NEVER_TESTED = ("train", "training", "val", "valid", "validation", "-1")
MOST_UNLEARNABLE_SHARE = 0.05
"""Dealt folds may test this share of the examples without their class in training, as they must if it is very rare."""


def folded(data: Data, classes: list[str], copies: Integers, folding: Folding, seed: int) -> tuple[Data, str]:
    """The data with its splits, and a sentence on them. Copies, which share a number, join the groups if they can."""
    alike = _joined(data.groups, copies)
    if folding.folds_file:
        path = file_for(folding.folds_file, data.name or "", seed)
        path = path / f"{data.name}.csv" if path.is_dir() else path
        data, origin = replace(data, splits=_splits_of(_read_folds(path, data.ids))), f"Folds from {path.name}. "
        _check_file(path, data, classes)
    elif folding.folds or not data.splits:
        units = alike if folding.copies == "together" else data.groups
        data = replace(data, splits=_dealt(data, units, folding, seed))
        origin = _rare_classes(data, classes)
    else:
        origin = ""
    if not (spare := len(copies) - len(np.unique(copies))):
        return data, origin.strip()
    origin += "1 example is a copy of another" if spare == 1 else f"{spare:,} examples are copies of others"
    if leaked := sum(int(np.isin(copies[split.test], copies[split.train]).sum()) for split in data.splits):
        return (
            data,
            f"{origin}, and {leaked:,} are tested with a copy in training, which flatters methods that memorise.",
        )
    return replace(data, groups=alike), f"{origin}; no split parts them."


def _joined(groups: Integers | None, copies: Integers) -> Integers:
    """A number for each example, the same within a group and among copies, in order of appearance."""
    numbers = np.arange(len(copies))
    while True:
        before = numbers
        for keys in (copies,) if groups is None else (copies, groups):
            _, key = np.unique(keys, return_inverse=True)
            lowest = np.full(len(key), len(key))
            np.minimum.at(lowest, key, numbers)
            numbers = lowest[key]
        if np.array_equal(numbers, before):
            return np.unique(numbers, return_inverse=True)[1]


def _splits_of(folds: Integers) -> list[Split]:
    return [Split(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in range(folds.max() + 1)]


def _dealt(data: Data, units: Integers | None, folding: Folding, seed: int) -> list[Split]:
    distinct = len(data.labels) if units is None else len(np.unique(units))
    count = folding.folds or (FOLDS if len(data.labels) >= FOLDS else 2)
    strata = data.labels if folding.stratified else 0 * data.labels
    if distinct < count:
        raise InputError(
            f"{data.name} has {distinct} independent examples, too few for {count} folds. Lower dataset.folds"
            + ("." if units is data.groups or distinct == len(data.labels) else ", or set dataset.copies=apart.")
        )
    deal = deal_folds if distinct == len(data.labels) else balance_folds
    return _splits_of(deal(strata, units, count, derive_seed(seed, "folds")))


def _unlearnable(data: Data) -> Integers:
    """The test examples whose class their training set lacks."""
    return np.concatenate(
        [each.test[~np.isin(data.labels[each.test], data.labels[each.train])] for each in data.splits]
    )


def _rare_classes(data: Data, classes: list[str]) -> str:
    if not len(lost := _unlearnable(data)):
        return ""
    name = classes[data.labels[lost[0]]]
    if len(lost) > max(1, MOST_UNLEARNABLE_SHARE * len(data.labels)):
        raise InputError(
            f"{data.name}: the folds leave the class '{name}' out of training, as it has one example, or only copies "
            "or one group of them. Leave that class out, or set dataset.copies=apart."
        )
    return f"Rare classes, such as '{name}', are absent from training for {len(lost):,} of the test examples. "


def _read_folds(path: Path, ids: NDArray[np.str_]) -> Integers:
    """For each example its fold, from 0, or -1."""
    from bench_core.files.ids import FOLD_HEADINGS, ID_HEADINGS, frame_by_id, required_column, texts_of
    from bench_core.files.tables import read_table

    table = read_table(path, ID_HEADINGS | FOLD_HEADINGS, numeric=False)
    column = required_column(table, "fold", FOLD_HEADINGS)
    cells = frame_by_id(table, ids.tolist(), [column])[column]
    names = np.char.lower(texts_of(table, cells))
    if "" in names:
        raise table.error(cells.index[(names == "").argmax()], "the fold is missing. Write its number, or train.")
    if odd := [name for name in np.unique(names) if not (name.isdecimal() or name in ("test", *NEVER_TESTED))]:
        raise table.error(cells.index[(names == odd[0]).argmax()], f"'{odd[0]}' is no whole number, train or test.")
    names = np.array([str(int(name)) if name.isdecimal() else name for name in names])  # 01 and 1 are one fold.
    tested = sorted(set(names) - set(NEVER_TESTED), key=lambda name: (len(name), name))
    if not tested or len(set(names)) == 1:
        raise InputError(f"{path}: it leaves no example to {'train on' if tested else 'test'}.")
    return np.array([tested.index(name) if name in tested else -1 for name in names])


def _check_file(path: Path, data: Data, classes: list[str]) -> None:
    lost = _unlearnable(data)
    for example in lost[np.bincount(data.labels)[data.labels[lost]] > 1][:1]:
        raise InputError(
            f"{path}: the fold that tests id {data.ids[example]} leaves its class, '{classes[data.labels[example]]}', "
            "out of training. Are these the folds of this set, in its order?"
        )
    for split in data.splits if data.groups is not None else ():
        for example in split.test[np.isin(data.groups[split.test], data.groups[split.train])][:1]:  # type: ignore[index]
            raise InputError(f"{path}: id {data.ids[example]} is tested while others of its group are trained on.")
