"""What a dataset returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from annotated_types import Ge, Le
from numpy.typing import NDArray

from bench_core.errors import InputError
from bench_core.metrics import Metric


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
    splits: Sequence[Split] = ()
    """One split, or the folds of a cross-validation. No example is tested twice. Without any, the core deals folds."""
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
    ids: Any = None
    """A distinct name or number for each input. By default they are numbered from 1."""


@dataclass(frozen=True)
class Folding:
    """The settings that every dataset has, unless it has one of the same name itself."""

    folds: Annotated[int, Ge(2), Le(100)] | None = None
    """Stratified folds, in place of the dataset's own split. A dataset without one gets 10, or 2 if it is tiny."""
    folds_file: str | None = None
    """A table of ids and their test folds, or a folder with NAME.csv for each set."""
    stratified: bool = True
    """Whether each fold gets its share of each class."""
    copies: Literal["together", "apart"] = "together"
    """Whether dealing keeps the copies of an example in one fold."""

    def __post_init__(self) -> None:
        if self.folds and self.folds_file:
            raise InputError("folds and folds_file both set the folds. Give one.")


@dataclass(frozen=True)
class Examples:
    """A dataset point without its labels: what work done elsewhere is joined to."""

    name: str
    seed: int
    ids: NDArray[np.str_]
    folds: NDArray[np.integer]
    """The split that tests each example, from 0; -1 for none."""
    classes: list[str]
    metric: Metric
    facts: Mapping[str, Any]
    inputs: Any = None

    def file(self, path: str) -> Path:
        return file_for(path, self.name, self.seed)


def file_for(path: str, name: str, seed: int) -> Path:
    """A user's path, in which {name} and {seed} stand for those of a dataset point."""
    return Path(path.replace("{name}", name).replace("{seed}", str(seed))).expanduser()


def count_of(inputs: Any) -> int:
    """A sparse matrix has rows, but no `len`."""
    return inputs.shape[0] if hasattr(inputs, "shape") else len(inputs)


def take(inputs: Any, indices: NDArray[np.integer]) -> Any:
    """The inputs at `indices`, in a new container."""
    if isinstance(inputs, list | tuple):
        return [inputs[index] for index in indices]
    return inputs.take(indices) if hasattr(inputs, "iloc") else inputs[indices]
