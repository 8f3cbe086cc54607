"""A run from end to end: config, plan, cells, store, report."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from bench_core.config.composing import load_config
from bench_core.config.overrides import quoted
from bench_core.execution import provenance
from bench_core.execution.cluster import Cluster
from bench_core.execution.fingerprints import forget_versions
from bench_core.execution.jobs import Job, Outcome
from bench_core.execution.local import LocalPool
from bench_core.execution.preloading import loading_order
from bench_core.plan.cells import Cell, Grid, grid_of
from bench_core.plan.planning import Plan, plan
from bench_core.plan.points import prepare_points
from bench_core.plan.readying import readied
from bench_core.plugin.registry import Registry, discover
from bench_core.run import dry_run
from bench_core.run.collection import Collector
from bench_core.run.exported import export_folds
from bench_core.run.outputs import load_reporting, write_outputs
from bench_core.run.progress import notice, with_progress
from bench_core.run.reuse import Shelf
from bench_core.store.folder import Store
from bench_core.store.study import Study, load_study


def run_suite(name: str, overrides: Iterable[str] = (), *, plugins: Iterable[str | PathLike[str]] = ()) -> pd.DataFrame:
    """Run a suite as the command does, and return the table of results; a failed cell is a row with its status.

    `plugins` are one-file plugins. With `dry_run=true`, the table lists the cells and why each would run.
    Bad input raises `InputError`.
    """
    registry = discover(plugins)
    planned = plan(registry, load_config(registry, [f"suite={quoted(name)}", *overrides]))
    if planned.config.dry_run:
        return preview(registry, planned)
    return run(registry, planned).results


def preview(registry: Registry, planned: Plan) -> pd.DataFrame:
    """The cells of a plan, each with the reason that it would run. The results folder is only read."""
    store = _store(planned)
    with LocalPool() as pool:
        grid = _prepare(registry, planned, pool)
    return pd.DataFrame(dry_run.reasons(store, grid, planned.config.rerun), columns=["cell", "reason"])


def run(registry: Registry, planned: Plan, *, report: bool = True, pool: LocalPool | None = None) -> Study:
    """Compute the cells that the store lacks, and write the run's files. Runs that share a `pool` start faster."""
    store, meanwhile = _store(planned), load_reporting if report else None
    with ExitStack() as folder:
        with ExitStack() as processes:
            pool = pool or processes.enter_context(LocalPool())
            cluster = processes.enter_context(Cluster(planned.config.cluster)) if planned.config.cluster else None
            grid = _prepare(registry, planned, pool, meanwhile)
            folder.enter_context(store.writing())
            shelf = Shelf(store, grid.cells, planned.config.rerun)
            if shelf.resumes_a_rerun:
                notice("notice: resuming a rerun that was stopped")
            shelf.begin()
            collector = Collector(store, planned.config.suite, grid, shelf)
            missing = collector.take_stored()
            waiting = {cell.key: cell for cell in _in_running_order(missing)}
            jobs = {key: cell.job for key, cell in waiting.items()}
            workers = cluster.slots if cluster else _workers(planned, len(jobs))
            outcomes = cluster.run_all(jobs) if cluster else pool.run_all(jobs, workers, meanwhile)
            setting = {
                "commit": provenance.commit(),
                "threads": planned.config.threads,
                "concurrent_cells": max(1, min(workers, len(jobs))),
            }
            for key, outcome in with_progress(outcomes, len(jobs), "cells", partial(_running, waiting, workers)):
                del waiting[key]
                finished = datetime.now(UTC).isoformat("T", "seconds")
                collector.take_outcome(key, outcome, setting | {"finished": finished})
        notice(collector.tally(len(jobs)))
        spec = planned.points[0].spec
        store.put_run(
            {
                "suite": planned.config.suite,
                "kind": spec.kind,
                "size_label": spec.size_label,
                "config": planned.resolved(),
                "provenance": collector.provenance() | _remarks(planned),
                "rows": collector.rows(),
            }
        )
        shelf.end()
        study = load_study(store.folder)
        if report:
            write_outputs(registry, study)
    return study


def _remarks(planned: Plan) -> dict[str, Any]:
    """What the report needs from the plugins, which may be absent when it is written again."""
    models = [method.runtime for method in planned.methods if method.runtime]
    machines = {model.name: model.real_machine._asdict() for model in models if model.real_machine}
    summaries = {
        "classifiers": {method.spec.name: method.spec.summary for method in planned.methods},
        "runtimes": {model.name: model.summary for model in models},
    }
    remarks = {"left_out": planned.left_out, "real_machines": machines, "summaries": summaries}
    return {name: facts for name, facts in remarks.items() if facts}


def _store(planned: Plan) -> Store:
    store = Store(Path(planned.config.output or "").expanduser())
    store.check()
    return store


def _workers(planned: Plan, jobs: int) -> int:
    if not jobs:
        return 1
    return planned.config.workers or max(1, provenance.usable_cores() // planned.config.threads)


def _running(waiting: dict[str, Cell], workers: int) -> str:
    """Cells start in their order, so those that run are the first that have not finished."""
    titles = [cell.title for cell in islice(waiting.values(), min(workers, 2))]
    more = min(workers, len(waiting)) - len(titles)
    return f"Running {'; '.join(titles)}{f'; and {more} more' if more else ''}" if titles else ""


def _prepare(registry: Registry, planned: Plan, pool: LocalPool, meanwhile: Callable[[], None] | None = None) -> Grid:
    forget_versions()
    for name, cause in planned.left_out.items():
        notice(f"notice: {name} is left out, as {cause}")

    def run_all(jobs: dict[str, Job]) -> Iterator[tuple[str, Outcome]]:
        return with_progress(pool.run_all(jobs, _workers(planned, len(jobs)), meanwhile), len(jobs), "datasets")

    grid = readied(grid_of(registry, planned, prepare_points(registry, planned, run_all)), run_all)
    if planned.config.export and not planned.config.dry_run:
        export_folds(grid.cells, Path(planned.config.export))
    largest = {cell.dataset: cell.data.record for cell in sorted(grid.cells, key=lambda cell: cell.data.record.size)}
    for name, point in largest.items():
        notice(f"data: {name}, at size {point.size:g}: {point.summary}")
    return grid


def _in_running_order(cells: list[Cell]) -> list[Cell]:
    """By their libraries, which workers must load; large sizes first, so that the run ends on short cells; a
    classifier's variants apart, so that two workers do not compile the same code at once."""
    turns: dict[tuple[int, str], int] = {}
    order = []
    for cell in cells:
        name = (id(cell.point), cell.method.spec.name)
        turns[name] = turns.get(name, 0) + 1
        order.append((loading_order(cell.job.code), -(cell.size or 0), cell.point.seed, turns[name]))
    return [cell for _, cell in sorted(zip(order, cells, strict=True), key=lambda pair: pair[0])]
