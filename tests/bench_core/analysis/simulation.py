"""Simulated studies, whose true accuracies and times are known."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from bench_core.store.folder import Store
from bench_core.store.records import CellRecord, PointRecord
from bench_core.store.study import Study, load_study, table_of_rows


@dataclass(frozen=True)
class Method:
    """`accuracy`, `seconds` and `device` are numbers, or functions of size and budget."""

    classifier: str
    accuracy: float | Callable = 0.8
    seconds: float | Callable = 1e-3
    variant: str = ""
    budgets: tuple = (None,)
    device: float | Callable | None = None
    votes: bool = False
    """If true, `accuracy` is that of one trial, and predictions are majorities of independent trials."""
    fit: float = 0.25
    overhead: float = 1e-5
    """What a call costs, whatever its batch."""
    fixed: float | None = None
    """The part of `device` that is no pulse. With it, each unit of budget is a pulse."""
    disturbed: Callable = lambda size, seed: False
    fails: Callable = lambda size, seed: False
    host: Callable = lambda size, seed: "alpha"


@dataclass(frozen=True, eq=False)
class MemoryStudy(Study):
    records: dict = field(default_factory=dict)

    def cell(self, key):
        return self.records[key]

    point = cell

    def save(self, folder):
        store = Store(folder)
        with store.writing():
            for key, record in self.records.items():
                (store.put_cell if isinstance(record, CellRecord) else store.put_point)(key, record)
            rows = self.results.astype(object).where(self.results.notna(), None).to_dict("records")
            names = ("suite", "kind", "size_label", "config", "provenance")
            store.put_run({name: getattr(self, name) for name in names} | {"rows": rows})
        return load_study(folder)


def simulate(methods, sizes=(8,), seeds=1, datasets=("toy",), examples=200, classes=2, noise=0.0, seed=0, **config):
    rng = np.random.default_rng(seed)
    records, rows = {}, []
    for dataset, size, run in ((d, s, r) for d in datasets for s in sizes for r in range(seeds)):
        point = f"p{len(records)}"
        labels = rng.integers(classes, size=examples)
        names = list(map(str, range(classes)))
        records[point] = PointRecord(
            dataset, size, "Simulated.", {}, names, 3 * examples, labels, np.arange(examples), 0 * labels
        )
        for method in methods:
            key = f"c{len(records)}"
            records[key] = cell = _cell(method, size, run, labels, classes, noise, rng)
            row = {"suite": "simulated", "dataset": dataset, "size": size, "classifier": method.classifier, "seed": run}
            row |= {"variant": method.variant, "status": cell.status, "host": cell.host, "message": cell.message}
            row |= {"cell": key, "point": point, "runtime": "" if method.device is None else "toy_device"}
            row |= {"budget_unit": "trials" if method.budgets[0] else ""}
            rows += [
                row
                | {"budget": budget, "accuracy": np.mean(predictions == labels), "test_examples": examples}
                | {"fit_seconds": cell.fit_seconds, "decision_seconds": seconds}
                | {"latency_seconds": seconds + method.overhead, "disturbed": cell.disturbed[0]}
                | _device(method, size, budget)
                for budget, predictions, seconds in zip(
                    cell.budgets, cell.predictions, cell.decision_seconds, strict=True
                )
            ] or [row]
    config = {
        "description": "A simulated study.",
        "control": None,
        "target_accuracy": [0.6, 0.7, 0.8, 0.9, 0.97],
    } | config
    provenance = {
        "commit": "0123abc",
        "cpu": "Simulated CPU",
        "concurrent_cells": 1,
        "versions": {"numpy": np.__version__},
    }
    results = table_of_rows(rows)
    return MemoryStudy(Path("simulated"), "simulated", "toy", "vertices", config, provenance, results, records)


def _value(value, size, budget):
    return value(size, budget) if callable(value) else value


def _device(method, size, budget):
    if method.device is None:
        return {}
    seconds = _value(method.device, size, budget)
    row = {"device_seconds": seconds, "device_latency_seconds": seconds, "device_fit_seconds": 2 * method.fit}
    if method.fixed is not None:
        row |= {"device_pulses": budget, "device_rate_hz": budget / (seconds - method.fixed)}
        row |= {"device_stage": "loading", "device_latency_stage": "loading"}
    return row


def _cell(method, size, seed, labels, classes, noise, rng):
    host = method.host(size, seed)
    if method.fails(size, seed):
        return CellRecord("timeout", "took more than 600 s", host)
    wrong = (labels + rng.integers(1, classes, size=len(labels))) % classes
    votes = np.zeros((len(labels), classes) if method.votes else (0, 0), dtype=np.int64)
    difficulty, predictions, seconds = rng.random(len(labels)), [], []
    for budget in method.budgets:
        if method.votes:
            trials = budget - votes[0].sum()
            right = rng.binomial(trials, _value(method.accuracy, size, 1), len(labels))
            votes[np.arange(len(labels)), labels] += right
            votes[np.arange(len(labels)), wrong] += trials - right
            predictions.append(votes.argmax(axis=1))
        else:
            predictions.append(np.where(difficulty < _value(method.accuracy, size, budget), labels, wrong))
        seconds.append(_value(method.seconds, size, budget) * float(np.exp(noise * rng.normal())))
    return CellRecord(
        "ok",
        host=host,
        budgets=list(method.budgets),
        predictions=np.array(predictions),
        votes=votes,
        fit_seconds=method.fit,
        decision_seconds=seconds,
        decision_ranges=[[each / (3 if method.disturbed(size, seed) else 1), each] for each in seconds],
        latency_seconds=[each + method.overhead for each in seconds],
        disturbed=[method.disturbed(size, seed)] * len(seconds),
    )


def study_of(answers, labels, folds, metric="accuracy", groups=None):
    """From each method's predictions or scores under each seed, and each seed's folds, on one set of examples."""
    records, rows, count = {}, [], len(labels)
    classes = list(map(str, range(labels.max() + 1)))
    for seed, own in enumerate(folds):
        train_count = round(count - count / (own.max() + 1)) or count
        groups = np.arange(count) if groups is None else groups
        records[f"p{seed}"] = PointRecord("toy", count, "", {}, classes, train_count, labels, groups, own)
        for name, by_seed in answers.items():
            given = by_seed[seed][None]
            kept = {"scores": given, "predictions": 0 * labels[None]} if given.ndim == 3 else {"predictions": given}
            records[f"{name}{seed}"] = CellRecord("ok", budgets=[None], **kept)
            row = {"dataset": "toy", "size": count, "classifier": name, "seed": seed, "status": "ok"}
            rows.append(row | {"cell": f"{name}{seed}", "point": f"p{seed}"})
    config = {"metric": metric, "target_accuracy": [0.9]}
    return MemoryStudy(Path("simulated"), "simulated", "toy", "size", config, {}, table_of_rows(rows), records)
