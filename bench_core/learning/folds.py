"""Stratified folds that keep groups whole."""

import numpy as np
from numpy.typing import NDArray

FOLDS = 5


def deal_folds(labels: NDArray[np.integer], groups: NDArray | None, count: int, seed: int) -> NDArray[np.int64]:
    """A fold number for each example. Whole groups are shuffled, then dealt out class by class.

    With fewer groups than `count`, the last folds stay empty.
    """
    _, first, group = np.unique(
        np.arange(len(labels)) if groups is None else groups, return_index=True, return_inverse=True
    )
    order = np.lexsort((np.random.default_rng(seed).random(len(first)), labels[first]))
    return (np.argsort(order) % count)[group]


def balance_folds(labels: NDArray[np.integer], groups: NDArray | None, count: int, seed: int) -> NDArray[np.int64]:
    """The same for groups of any sizes: from the largest down, each goes where its classes are scarcest."""
    _, group = np.unique(np.arange(len(labels)) if groups is None else groups, return_inverse=True)
    members = np.zeros((group.max() + 1, labels.max() + 1), dtype=np.int32)
    np.add.at(members, (group, labels), 1)
    totals = np.maximum(members.sum(axis=0), 1)
    loads, folds = np.zeros((count, len(totals))), np.zeros(len(members), dtype=np.int64)
    for each in np.lexsort((np.random.default_rng(seed).random(len(members)), -members.sum(axis=1))):
        folds[each] = np.lexsort((loads.sum(axis=1), loads @ (members[each] / totals)))[0]
        loads[folds[each]] += members[each]
    return folds[group]


def validation_splits(
    labels: NDArray[np.integer], groups: NDArray | None, seed: int, count: int = FOLDS, stratified: bool = True
) -> list[tuple[NDArray, NDArray]]:
    """Training and validation indices for tuning. A split that would train on one class is left out."""
    folds = deal_folds(labels if stratified else 0 * labels, groups, count, seed)
    splits = [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in np.unique(folds)]
    return [(train, test) for train, test in splits if len(np.unique(labels[train])) > 1]
