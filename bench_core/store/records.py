"""What a run stores about each dataset point and each cell."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray


class Status(StrEnum):
    """How a cell, or the building of its dataset, ended. docs/results.md gives the causes."""

    OK = "ok"
    ERROR = "error"
    TIMEOUT = "timeout"
    OUT_OF_MEMORY = "out_of_memory"
    CRASHED = "crashed"
    CODE_MISMATCH = "code_mismatch"
    DATASET_FAILED = "dataset_failed"


def _empty() -> NDArray[np.integer]:
    return np.zeros((0, 0), dtype=np.int64)


def _no_ids() -> NDArray[np.str_]:
    return np.zeros(0, dtype=np.str_)


@dataclass(frozen=True)
class PointRecord:
    """The test examples of one dataset point, in the order of its splits."""

    name: str
    size: float
    note: str
    facts: dict[str, Any]
    classes: list[str]
    train_count: int
    """The mean number of training examples in a split."""
    labels: NDArray[np.integer]
    """Shape (examples,): indices into `classes`."""
    groups: NDArray[np.integer]
    """Shape (examples,): examples that are not independent share a number."""
    folds: NDArray[np.integer]
    """Shape (examples,): the split that tests each example."""
    class_counts: list[int] = field(default_factory=list)
    """Over all examples, the training ones too. Format 1 lacks them, and the fields below."""
    ids: NDArray[np.str_] = field(default_factory=_no_ids)
    """Shape (examples,)."""
    untested_ids: NDArray[np.str_] = field(default_factory=_no_ids)
    splitting: str = ""
    """Where the folds came from, and what became of copies."""
    content: str = ""
    """A hash of the inputs, labels, splits, groups and ids."""

    @property
    def summary(self) -> str:
        """What was read, in a line."""
        classes = [f"{name} ({count:,})" for name, count in zip(self.classes, self.class_counts, strict=False)]
        listed = ", ".join(classes if len(classes) <= 12 else [*classes[:10], "..."])
        counts = f"{sum(self.class_counts):,} examples in {len(classes):,} classes: {listed}. " if classes else ""
        return " ".join(filter(None, [counts.strip(), self.note, self.splitting]))


@dataclass(frozen=True)
class CellRecord:
    """The outcome of one classifier variant on one dataset point."""

    status: Status
    message: str = ""
    host: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    """The classifier's settings, all of them."""
    budgets: list[int | None] = field(default_factory=list)
    """Increasing, or `[None]` for a classifier without a budget."""
    predictions: NDArray[np.integer] = field(default_factory=_empty)
    """Shape (budgets, examples)."""
    votes: NDArray[np.integer] = field(default_factory=_empty)
    """Shape (examples, classes) at the largest budget for a `MajorityVote`; otherwise empty."""
    scores: NDArray[np.float64] = field(default_factory=lambda: np.zeros((0, 0, 0)))
    """Shape (budgets, examples, classes), with one column for two classes; empty if the classifier gives none."""
    metrics: list[dict[str, float]] = field(default_factory=list)
    """For each budget, every metric that the predictions and scores allow."""
    shuffled: list[float] = field(default_factory=list)
    """For each budget, the study's metric when all inputs are shuffled first; empty for an invariant classifier."""
    fit_seconds: float | None = None
    """The mean over splits. Work done elsewhere has no times."""
    batch_size: float | None = None
    """The mean number of inputs that were decided together."""
    decision_seconds: list[float] = field(default_factory=list)
    """For each budget, the time per test input."""
    decision_ranges: list[list[float]] = field(default_factory=list)
    """For each budget, the least and the most that the readings and the gauge allow for that time."""
    latency_seconds: list[float] = field(default_factory=list)
    """For each budget, the time for one test input alone."""
    latency_ranges: list[list[float]] = field(default_factory=list)
    input_seconds: NDArray[np.float64] = field(default_factory=lambda: np.zeros(0))
    """Shape (examples,) for an `uneven` classifier: each test input alone, at the largest budget. Otherwise empty."""
    disturbed: list[bool] = field(default_factory=list)
    """For each budget, whether other programs left its times too uncertain for a verdict."""
    decision_samples: list[list[float]] = field(default_factory=list)
    """In format 1, which has no ranges or latencies: for each budget, every repeat of the timing."""
    workloads: list[dict[str, float]] = field(default_factory=list)
    """For each budget, the workload and the runtime model's probe, as means over splits; empty without a workload."""
    lone_workloads: list[dict[str, float]] = field(default_factory=list)
    """The same for one input at a time."""
    details: list[dict[str, Any]] = field(default_factory=list)
    """For each split, the estimator's `details()` and the values that `tune` chose."""
    peak_memory_bytes: int | None = None
    provenance: dict[str, Any] = field(default_factory=dict)
    """Where and when it ran: CPU, threads, concurrent cells, commit, versions, and the parts of its key."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "status", Status(self.status))  # It is stored as text.
