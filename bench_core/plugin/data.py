"""What a dataset returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Split:
    """Indices of the training and the test examples."""

    train: NDArray[np.integer]
    test: NDArray[np.integer]


@dataclass(frozen=True)
class Data:
    """One dataset point, shared by all classifiers."""

    inputs: Any
    """A list, or a picklable container with `len()` whose `[index array]` gives a new container of the same type."""
    labels: Any
    """One class for each input: booleans, numbers or text. Classifiers see their ranks in sorted order."""
    splits: Sequence[Split]
    """One split, or the folds of a cross-validation. No example is tested twice."""
    groups: NDArray[np.integer] | None = None
    """Examples that are not independent share a number. A group is never on both sides of a split."""
    size: float | None = None
    """The problem size, where no setting is. The default is the number of inputs."""
    name: str | None = None
    """The name in results; the default is the dataset's registered name."""
    note: str = ""
    """A sentence for the report, such as the data's origin and credit."""
    facts: Mapping[str, Any] = field(default_factory=dict)
    """JSON facts for `ClassifierSpec.accepts` and report sections, such as the length of the longest input."""


def take(inputs: Any, indices: NDArray[np.integer]) -> Any:
    """The inputs at `indices`, in a new container."""
    if isinstance(inputs, list | tuple):
        return [inputs[index] for index in indices]
    return inputs.take(indices) if hasattr(inputs, "iloc") else inputs[indices]
