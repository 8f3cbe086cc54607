"""The cells of a plan, each with the key under which it is stored."""

from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

from bench_core.code.sources import trace
from bench_core.errors import InputError
from bench_core.evaluate.building import Built
from bench_core.evaluate.evaluation import Evaluation
from bench_core.execution.fingerprints import Code, digest, fingerprint, modules_behind
from bench_core.execution.jobs import Job, Outcome
from bench_core.plan.planning import Method, Plan, Point
from bench_core.plan.points import Points, limits_of
from bench_core.plugin.registry import Origin, Registry
from bench_core.plugin.settings import plain
from bench_core.seeding import derive_seed
from bench_core.store.records import CellRecord, Status


@dataclass(frozen=True)
class Slot:
    """One method on one dataset point, whether or not the point's data is there."""

    number: int
    """Its place in the table of results."""
    point: Point
    method: Method
    data_name: str
    size: float | None

    @property
    def dataset(self) -> str:
        return f"{self.data_name} ({self.point.variant})" if self.point.variant else self.data_name

    @property
    def title(self) -> str:
        size = "" if self.size is None else f", size {self.size:g}"
        return f"{self.method.title} on {self.dataset}{size}, seed {self.point.seed}"

    @property
    def place(self) -> list[Any]:
        """Where it stands in a study, whatever its code and settings are."""
        return [self.dataset, self.size, self.method.spec.name, self.point.seed]


@dataclass(frozen=True)
class Cell(Slot):
    """A slot that can run."""

    data: Built
    job: Job[Evaluation]

    @property
    def key_parts(self) -> dict[str, Any]:
        """All that the result depends on. Worker count, limits, output folder and other classifiers are left out."""
        task, spec, runtime = self.job.task, self.method.spec, self.method.runtime
        probe = {}
        if runtime and runtime.probe:
            probe = {name: task.runtime_settings[name] for name in runtime.probe_settings} | {"": runtime.name}
        return {
            "classifier": [spec.name, spec.target if isinstance(spec.target, str) else "", spec.budget, spec.workload],
            "settings": task.settings,
            "probe": probe,
            "seed": task.seed,
            "data": self.data.content,
            "code": self.job.code.files,
            "versions": self.job.code.versions,
            "threads": self.job.limits.threads,
        }

    @cached_property
    def key(self) -> str:
        return digest(self.key_parts)

    def record(self, outcome: Outcome, provenance: dict[str, Any]) -> CellRecord:
        """What to store for this outcome."""
        facts = {"place": self.place, "variant": self.method.variant, "key": self.key_parts}
        if outcome.usage:
            facts["used"] = outcome.usage
        if outcome.traceback:
            facts["traceback"] = outcome.traceback
        return replace(
            outcome.value if outcome.status is Status.OK else CellRecord(outcome.status, outcome.message),
            host=outcome.host,
            settings=self.job.task.settings,
            peak_memory_bytes=outcome.peak_memory_bytes,
            provenance=provenance | outcome.machine | facts,
        )


@dataclass(frozen=True)
class Grid:
    """Every slot of a plan."""

    cells: list[Cell]
    blocked: list[tuple[Slot, Outcome]]
    """With the failure of their dataset."""
    waiting: list[Slot]
    """In a dry run, those whose data is not generated."""


def grid_of(registry: Registry, plan: Plan, points: Points) -> Grid:
    code_of = cache(partial(_code_of, registry))
    templates = [(method, *_template(registry, method)) for method in plan.methods]
    source = registry.datasets.origins[plan.points[0].spec.name]
    grid = Grid([], [], [])
    for place, point in enumerate(plan.points):
        for number, (method, task, roots) in enumerate(templates, place * len(templates)):
            if data := points.built.get(place):
                code, origins = code_of(roots, source, data.modules)
                seed = derive_seed(point.seed, "model", method.spec.name)
                job = Job(replace(task, seed=seed, data_file=str(data.file)), origins, code, limits_of(plan))
                grid.cells.append(Cell(number, point, method, data.record.name, data.record.size, data, job))
            elif failure := points.failed.get(place):
                grid.blocked.append((Slot(number, point, method, point.spec.name, point.size), failure))
            else:
                grid.waiting.append(Slot(number, point, method, point.spec.name, point.size))
    return grid


_Roots = tuple[tuple[Origin, tuple[str, ...]], ...]
"""Plugins, each with the modules that a cell starts from in it."""


def _template(registry: Registry, method: Method) -> tuple[Evaluation, _Roots]:
    """The task and the roots that all cells of a method share."""
    origin = registry.classifiers.origins[method.spec.name]
    roots = [(origin, (Evaluation.__module__, *modules_behind(method.spec.target, method.settings, origin)))]
    task = Evaluation(method.spec.name, plain(method.settings), seed=0, data_file="")
    if method.runtime and method.runtime.probe:
        origin = registry.runtimes.origins[method.runtime.name]
        roots.append((origin, tuple(modules_behind(method.runtime.probe, method.runtime_settings, origin))))
        task = replace(task, runtime=method.runtime.name, runtime_settings=plain(method.runtime_settings))
    return task, tuple(roots)


def _code_of(
    registry: Registry, roots: _Roots, source: Origin, data_modules: tuple[str, ...]
) -> tuple[Code, tuple[Origin, ...]]:
    """A cell's code and its plugins. It loads the dataset's plugin only for the classes of its inputs."""
    if source.folder and (own := _helpers(registry, source, data_modules)):
        roots += ((source, tuple(own)),)
    origins = tuple(dict.fromkeys(origin for origin, _ in roots))
    if len({origin.folder for origin in origins} - {None}) > 1:
        _refuse_namesakes(registry, roots)
    modules = [*data_modules, *(module for _, modules in roots for module in modules)]
    return fingerprint(modules, registry.packages, registry.folders(*origins)), origins


def _helpers(registry: Registry, origin: Origin, modules: tuple[str, ...]) -> dict[str, Path]:
    """What those modules import from the plugin's own folder."""
    files = trace(modules, registry.packages, registry.folders(origin)).files
    return {
        name: path
        for name, path in files.items()
        if origin.folder and path.is_relative_to(Path(origin.folder)) and not name.startswith("bench_core")
    }


def _refuse_namesakes(registry: Registry, roots: _Roots) -> None:
    """One process has one module of each name."""
    seen: dict[str, Path] = {}
    for origin, modules in roots:
        for name, path in _helpers(registry, origin, modules).items():
            if seen.setdefault(name, path) != path:
                raise InputError(f"one cell needs both {seen[name]} and {path}, which have one name.\nRename one.")
