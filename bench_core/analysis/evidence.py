"""A study's stored cells, read once and gathered by method."""

import inspect
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property, wraps
from itertools import groupby
from typing import Any, Concatenate, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from bench_core.analysis.names import Clock, Key, method_name
from bench_core.analysis.sampling import Floats, Partition, Sample
from bench_core.metrics import contributions, evaluate, imbalance, needs_scores
from bench_core.store.records import CellRecord, PointRecord
from bench_core.store.study import Study


class Origin(NamedTuple):
    """The conditions under which a cell was timed."""

    cpu: str | None = None
    commit: str | None = None
    threads: int | None = None
    concurrent_cells: int = 1


class Timings(NamedTuple):
    """One cell's times on one clock. Each has the shape (budgets,)."""

    seconds: Floats
    least: Floats
    most: Floats
    """What the readings allow for those times."""
    fit_seconds: Floats


@dataclass(frozen=True)
class Outcome:
    """What analysis needs of one finished cell."""

    seed: int
    host: str
    point: str
    groups: Partition
    folds: NDArray[np.integer]
    """Shape (groups,): the split that tests each."""
    imbalance: float
    hits: Floats
    """Shape (budgets, groups): right predictions, or the examples' contributions to another metric."""
    by_fold: list[float]
    """The metric in each split, at the largest budget."""
    confusions: Counter[tuple[str, str]]
    """By class and answer, likewise."""
    details: list[dict[str, Any]]
    votes: NDArray[np.integer] | None
    """Shape (3, examples), at the largest budget: votes for the right class, for its strongest rival, and for any."""
    timings: dict[tuple[Clock, bool], Timings]
    """By clock, and by whether an input is decided alone. NaN where there is no such time."""
    disturbed: NDArray[np.bool_]
    input_seconds: Floats
    """Of each test input alone, if all were timed."""
    batch_size: float
    train_count: int
    origin: Origin
    finished: str
    """When, in ISO form; empty if the cell does not say."""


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

    @property
    def accuracy(self) -> float:
        """At the largest budget."""
        return float(self.sample.mean(self.hits[-1]))


def per_study[**P, T](function: Callable[Concatenate[Study, P], T]) -> Callable[Concatenate[Study, P], T]:
    """Remember a function's results for as long as the study lives. Callers must not change them."""
    memory: WeakKeyDictionary[Study, dict[Any, T]] = WeakKeyDictionary()
    signature = inspect.signature(function)

    @wraps(function)
    def remembered(study: Study, /, *args: P.args, **kwargs: P.kwargs) -> T:
        bound = signature.bind(study, *args, **kwargs)
        bound.apply_defaults()
        known, call = memory.setdefault(study, {}), bound.args[1:]
        if call not in known:
            known[call] = function(study, *args, **kwargs)
        return known[call]

    return remembered


def grouped[T](items: Iterable[T], key: Callable[[T], Any]) -> dict[Any, list[T]]:
    """Items by key, both in order of appearance."""
    groups: dict[Any, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def sample_of(outcomes: list[Outcome]) -> Sample:
    """The test examples of these cells together. With one seed, its folds show how much fitted models differ."""
    first = outcomes[0]
    seeds = np.repeat([outcome.seed for outcome in outcomes], [len(outcome.groups) for outcome in outcomes])
    return Sample(
        np.concatenate([outcome.groups.labels for outcome in outcomes]),
        seeds if len(outcomes) > 1 else first.folds,
        np.concatenate([outcome.groups.sizes for outcome in outcomes]),
        overlap=first.groups.sizes.sum() / first.train_count if first.folds.any() else 0.0,
        imbalance=first.imbalance,
    )


@per_study
def failures(study: Study) -> dict[Key, int]:
    """How many seeds failed, for each method and point with a failure."""
    failed = study.failed
    return {key: len(rows) for key, rows in grouped(failed.itertuples(), key_of).items()}


@per_study
def gather(study: Study) -> list[Evidence]:
    """The evidence on each method and point at which some seed finished, sorted by key."""

    @cache
    def read_point(key: str) -> tuple[PointRecord, Partition]:
        point = study.point(key)
        return point, Partition(point.groups)

    finished = study.finished.sort_values(["seed", "budget"])
    failed, samples, gathered = failures(study), {}, []
    for key, rows in sorted(grouped(finished.itertuples(), key_of).items()):
        cells = [list(same_seed) for _, same_seed in groupby(rows, lambda row: row.seed)]
        outcomes = [_outcome(study, cell, *read_point(cell[0].point)) for cell in cells]
        points = tuple((outcome.seed, outcome.point) for outcome in outcomes)
        if points not in samples:
            samples[points] = sample_of(outcomes)
        budgets = [int(row.budget) if isinstance(row.budget, int | np.integer) else None for row in cells[0]]
        gathered.append(Evidence(key, budgets, rows[0].budget_unit, outcomes, failed.get(key, 0), samples[points]))
    return gathered


def budget_units(study: Study) -> dict[str, str]:
    """By method."""
    return {method.key.method: method.unit for method in gather(study)}


def key_of(row: Any) -> Key:
    size = row.size if row.size == row.size else np.nan  # one NaN object, so that keys of unknown size are equal
    return Key(row.dataset, size, row.classifier, row.variant, method_name(row.classifier, row.variant))


def _outcome(study: Study, rows: list[Any], point: PointRecord, groups: Partition) -> Outcome:
    first = rows[0]
    cell = study.cell(first.cell)
    answers = cell.scores if needs_scores(study.metric) else cell.predictions
    hits = [contributions(study.metric, point.labels, each, point.folds) for each in answers]
    splits = [point.folds == fold for fold in range(point.folds.max() + 1)]
    return Outcome(
        seed=first.seed,
        host=first.host,
        point=first.point,
        groups=groups,
        folds=(groups.sum(point.folds) // groups.sizes).astype(np.int64),
        imbalance=imbalance(study.metric, point.labels),
        hits=groups.sum(np.array(hits)),
        by_fold=[evaluate(study.metric, point.labels[rows], answers[-1][rows]) for rows in splits],
        confusions=_confusions(point, cell.predictions[-1]),
        details=cell.details,
        votes=_tally(cell.votes, point.labels) if cell.votes.size else None,
        timings=_timings(rows, cell),
        disturbed=np.array(cell.disturbed or [False] * len(rows)),
        input_seconds=cell.input_seconds,
        batch_size=cell.batch_size or len(point.labels) / (point.folds.max() + 1),
        train_count=point.train_count,
        origin=Origin(**{name: cell.provenance[name] for name in Origin._fields if name in cell.provenance}),
        finished=cell.provenance.get("finished", ""),
    )


def _confusions(point: PointRecord, predictions: NDArray[np.integer]) -> Counter[tuple[str, str]]:
    names = point.classes
    pairs, counts = np.unique(point.labels * len(names) + predictions, return_counts=True)
    named = ((names[pair // len(names)], names[pair % len(names)]) for pair in pairs.tolist())
    return Counter(dict(zip(named, counts.tolist(), strict=True)))


def _timings(rows: list[Any], cell: CellRecord) -> dict[tuple[Clock, bool], Timings]:
    def column(name: str) -> Floats:
        return np.array([getattr(row, name) for row in rows], dtype=np.float64)

    def timings(name: str, ranges: list[list[float]], fit_seconds: Floats) -> Timings:
        seconds = column(name)
        least, most = np.transpose(ranges) if ranges else (seconds, seconds)
        return Timings(seconds, np.minimum(least, seconds), np.maximum(most, seconds), fit_seconds)

    fit, device_fit = column("fit_seconds"), column("device_fit_seconds")
    quartiles = [np.quantile(repeats, [0.25, 0.75]).tolist() for repeats in cell.decision_samples]  # of format 1
    return {
        ("measured", False): timings("decision_seconds", cell.decision_ranges or quartiles, fit),
        ("measured", True): timings("latency_seconds", cell.latency_ranges, fit),
        ("modelled", False): timings("device_seconds", [], device_fit),
        ("modelled", True): timings("device_latency_seconds", [], device_fit),
    }


def _tally(votes: NDArray[np.integer], labels: NDArray[np.integer]) -> NDArray[np.integer]:
    right = np.arange(votes.shape[1]) == labels[:, None]
    return np.array([(votes * right).sum(axis=1), (votes * ~right).max(axis=1), votes.sum(axis=1)], dtype=np.int64)
