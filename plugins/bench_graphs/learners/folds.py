"""Validation folds within training data."""

import numpy as np
from numpy.typing import NDArray


def deal_folds(labels: NDArray[np.integer], groups: NDArray | None, count: int, seed: int) -> NDArray[np.int64]:
    """A fold number for each example. Whole groups are shuffled, then dealt out class by class.

    With fewer groups than `count`, the last folds stay empty.
    """
    _, first, group = np.unique(
        np.arange(len(labels)) if groups is None else groups, return_index=True, return_inverse=True
    )
    order = np.lexsort((np.random.default_rng(seed).random(len(first)), labels[first]))
    return (np.argsort(order) % count)[group]
