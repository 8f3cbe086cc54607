"""A study's stored cells, read once and gathered by method."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property, wraps
from itertools import groupby
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from bench_core.analysis.names import Clock, Key, method_name
from bench_core.analysis.sampling import Floats, Partition, Sample
from bench_core.store.records import PointRecord
from bench_core.store.study import Study

P = ParamSpec("P")
T = TypeVar("T")


class Origin(NamedTuple):
    """The conditions under which a cell was timed."""

    cpu: str | None = None
    commit: str | None = None
    threads: int | None = None
    concurrent_cells: int = 1


@dataclass(frozen=True)
class Outcome:
    """What analysis needs of one finished cell."""

    seed: int
    host: str
    point: str
    groups: Partition
    hits: Floats
    """Shape (budgets, groups): right predictions."""
    votes: NDArray[np.integer] | None
    """Shape (3, examples), at the largest budget: votes for the right class, for its strongest rival, and for any."""
    fit_seconds: float
    seconds: dict[Clock, Floats]
    """Shape (budgets,) on each clock; NaN where there is no such time."""
    repeats: list[list[float]]
    origin: Origin


@dataclass(frozen=True)
class Evidence:
    """One method at one dataset point, over the seeds that finished."""

    key: Key
    budgets: list[int | None]
    unit: str
    outcomes: list[Outcome]
    failed: int
    sample: Sample

    @cached_property
    def hits(self) -> Floats:
        """Shape (budgets, units of `sample`)."""
        return np.concatenate([outcome.hits for outcome in self.outcomes], axis=1)


def per_study(function: Callable[Concatenate[Study, P], T]) -> Callable[Concatenate[Study, P], T]:
    """Remember a function's results for as long as the study lives. Callers must not change them."""
    memory: WeakKeyDictionary[Study, dict[Any, T]] = WeakKeyDictionary()

    @wraps(function)
    def remembered(study: Study, /, *args: P.args, **kwargs: P.kwargs) -> T:
        known, call = memory.setdefault(study, {}), (args, tuple(kwargs.items()))
        if call not in known:
            known[call] = function(study, *args, **kwargs)
        return known[call]

    return remembered


def grouped(items: Iterable[T], key: Callable[[T], Any]) -> dict[Any, list[T]]:
    """Items by key, both in order of appearance."""
    groups: dict[Any, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def sample_of(outcomes: list[Outcome]) -> Sample:
    """The test examples of these cells together."""
    return Sample(
        np.concatenate([outcome.groups.labels for outcome in outcomes]),
        np.repeat([outcome.seed for outcome in outcomes], [len(outcome.groups) for outcome in outcomes]),
        np.concatenate([outcome.groups.sizes for outcome in outcomes]),
    )


@per_study
def failures(study: Study) -> dict[Key, int]:
    """How many seeds failed, for each method and point with a failure."""
    failed = study.failed
    return {key: len(rows) for key, rows in grouped(failed.itertuples(), _key).items()}


@per_study
def gather(study: Study) -> list[Evidence]:
    """The evidence on each method and point at which some seed finished, sorted by key."""

    @cache
    def read_point(key: str) -> tuple[PointRecord, Partition]:
        point = study.point(key)
        return point, Partition(point.groups)

    finished = study.finished.sort_values(["seed", "budget"])
    failed, samples, gathered = failures(study), {}, []
    for key, rows in sorted(grouped(finished.itertuples(), _key).items()):
        cells = [list(same_seed) for _, same_seed in groupby(rows, lambda row: row.seed)]
        outcomes = [_outcome(study, cell, *read_point(cell[0].point)) for cell in cells]
        points = tuple((outcome.seed, outcome.point) for outcome in outcomes)
        if points not in samples:
            samples[points] = sample_of(outcomes)
        budgets = [int(row.budget) if isinstance(row.budget, int | np.integer) else None for row in cells[0]]
        gathered.append(Evidence(key, budgets, rows[0].budget_unit, outcomes, failed.get(key, 0), samples[points]))
    return gathered


def _key(row: Any) -> Key:
    size = row.size if row.size == row.size else np.nan  # one NaN object, so that keys of unknown size are equal
    return Key(row.dataset, size, row.classifier, row.variant, method_name(row.classifier, row.variant))


def _outcome(study: Study, rows: list[Any], point: PointRecord, groups: Partition) -> Outcome:
    first = rows[0]
    cell = study.cell(first.cell)
    return Outcome(
        seed=first.seed,
        host=first.host,
        point=first.point,
        groups=groups,
        hits=groups.sum(cell.predictions == point.labels),
        votes=_tally(cell.votes, point.labels) if cell.votes.size else None,
        fit_seconds=first.fit_seconds,
        seconds={
            "measured": np.array([row.decision_seconds for row in rows]),
            "modelled": np.array([row.device_seconds for row in rows]),
        },
        repeats=cell.decision_samples,
        origin=Origin(**{name: cell.provenance[name] for name in Origin._fields if name in cell.provenance}),
    )


def _tally(votes: NDArray[np.integer], labels: NDArray[np.integer]) -> NDArray[np.integer]:
    right = np.arange(votes.shape[1]) == labels[:, None]
    return np.array([(votes * right).sum(axis=1), (votes * ~right).max(axis=1), votes.sum(axis=1)], dtype=np.int64)
