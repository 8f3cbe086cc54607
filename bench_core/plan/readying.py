"""The last checks of a plan's cells, which need the plugins' own code, and so guarded processes."""

from dataclasses import replace

from bench_core.errors import InputError
from bench_core.evaluate.preparing import Joining, Vetting
from bench_core.execution.jobs import Job
from bench_core.metrics import needs_scores
from bench_core.plan.cells import Cell, Grid
from bench_core.plan.points import Runner
from bench_core.store.records import Status


def readied(grid: Grid, run_all: Runner) -> Grid:
    _vet(grid.cells, run_all)
    return replace(grid, cells=_with_own_inputs(grid.cells, run_all))


def _vet(cells: list[Cell], run_all: Runner) -> None:
    """Refuse a metric that a classifier cannot serve. Any other fault is left for its cells to show."""
    jobs = {}
    for cell in cells:
        if needs_scores((task := cell.job.task).metric):
            jobs[cell.method.title] = _instead(cell, Vetting(task.classifier, task.settings, task.metric))
    for _, outcome in run_all(jobs):
        if outcome.bad_input:
            raise InputError(outcome.message)


def _with_own_inputs(cells: list[Cell], run_all: Runner) -> list[Cell]:
    jobs, joined = {}, list(cells)
    for place, cell in enumerate(cells):
        if cell.method.spec.inputs:
            task = cell.job.task
            joining = Joining(task.classifier, task.settings, cell.data, cell.point.seed, task.metric)
            jobs[str(place)] = _instead(cell, joining)
    for key, outcome in run_all(jobs):
        cell = cells[int(key)]
        if outcome.status is not Status.OK:
            raise InputError(outcome.message if outcome.bad_input else f"{cell.title}: {outcome.message}")
        job = replace(cell.job, task=replace(cell.job.task, data_file=str(outcome.value.file)))
        joined[int(key)] = replace(cell, job=job, content=outcome.value.content)
    return joined


def _instead(cell: Cell, task: Joining | Vetting) -> Job:
    """Another task with the cell's code."""
    return Job(task, cell.job.origins, cell.job.code, cell.job.limits)
