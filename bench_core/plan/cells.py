"""The cells of a plan, each with the key under which it is stored."""

from collections import defaultdict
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
from bench_core.metrics import Metric
from bench_core.plan.planning import Method, Plan, Point
from bench_core.plan.points import Points, limits_of
from bench_core.plugin.registry import Origin, Registry
from bench_core.plugin.settings import label, plain
from bench_core.plugin.specs import ClassifierSpec, KindSpec
from bench_core.seeding import derive_seed
from bench_core.store.records import CellRecord, Status

_SOURCE = ("path", "name")


@dataclass(frozen=True)
class Slot:
    """One method on one dataset point, whether or not the point's data is there."""

    number: int
    """Its place in the table of results."""
    point: Point
    method: Method
    dataset: str
    """The data's name, with the swept settings that the name does not show."""
    size: float | None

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
    content: str
    """That of `data`, or of the data with the classifier's own inputs."""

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
            "tune": task.tune,
            "metric": task.metric,
            "shuffle": task.shuffle,
            "probe": probe,
            "seed": task.seed,
            "data": self.content,
            "code": self.job.code.files | {each.name: each.given.digest for each in self.job.origins if each.given},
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
    templates = [(method, *_template(registry, method, plan.config.metric)) for method in plan.methods]
    source = registry.datasets.origins[plan.points[0].spec.name]
    grid, datasets = Grid([], [], []), _dataset_names(plan, points)
    for place, point in enumerate(plan.points):
        for number, (method, task, roots) in enumerate(templates, place * len(templates)):
            if data := points.built.get(place):
                shuffle = _shuffle(registry.kinds.get(point.spec.kind), method.spec, data.record.facts)
                shuffling = (shuffle.partition(":")[0],) if isinstance(shuffle, str) else ()
                code, origins = code_of(roots, source, (*data.modules, *shuffling))
                seed = derive_seed(point.seed, "model", method.spec.name)
                job = Job(
                    replace(task, seed=seed, data_file=str(data.file), shuffle=shuffle), origins, code, limits_of(plan)
                )
                grid.cells.append(
                    Cell(number, point, method, datasets[place], data.record.size, data, job, data.content)
                )
            elif failure := points.failed.get(place):
                grid.blocked.append((Slot(number, point, method, datasets[place], point.size), failure))
            else:
                grid.waiting.append(Slot(number, point, method, datasets[place], point.size))
    return grid


def _shuffle(kind: KindSpec | None, spec: ClassifierSpec, facts: dict[str, Any]) -> str | None:
    """The transform under which this classifier is scored too, if any."""
    if kind is None or kind.shuffle is None or not spec.timed or not facts.get("shuffle", True):
        return None
    return None if kind.shuffle[0] in spec.invariances else kind.shuffle[1]


def _dataset_names(plan: Plan, points: Points) -> list[str]:
    """A swept path or name is shown only where the data's own name does not tell the sets apart."""
    names = [
        points.built[at].record.name if at in points.built else each.spec.name for at, each in enumerate(plan.points)
    ]
    sources = defaultdict(set)
    for name, point in zip(names, plan.points, strict=True):
        sources[name].add(repr([point.swept.get(setting) for setting in _SOURCE]))
    found = []
    for place, (name, point) in enumerate(zip(names, plan.points, strict=True)):
        is_told = len(sources[name]) == 1 and name != point.spec.name and place in points.built
        variant = label({each: value for each, value in point.swept.items() if not (is_told and each in _SOURCE)})
        found.append(f"{name} ({variant})" if variant else name)
    return found


_Roots = tuple[tuple[Origin, tuple[str, ...]], ...]
"""Plugins, each with the modules that a cell starts from in it."""


def _template(registry: Registry, method: Method, metric: Metric) -> tuple[Evaluation, _Roots]:
    """The task and the roots that all cells of a method share."""
    origin = registry.classifiers.origins[method.spec.name]
    modules = (name for each in method.candidates for name in modules_behind(method.spec.target, each, origin))
    reading = [method.spec.inputs.partition(":")[0]] if isinstance(method.spec.inputs, str) else []
    roots = [(origin, (Evaluation.__module__, *reading, *dict.fromkeys(modules)))]
    task = Evaluation(method.spec.name, plain(method.settings), 0, "", method.tune, metric)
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
