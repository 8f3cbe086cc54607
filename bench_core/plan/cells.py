"""The cells of a plan, each with the key under which it is stored."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Any

from bench_core.evaluate.building import Built
from bench_core.execution.fingerprints import Code, digest, fingerprint, modules_behind
from bench_core.execution.jobs import Job, Outcome
from bench_core.plan.planning import Method, Plan, Point
from bench_core.plan.points import limits_of
from bench_core.plugin.registry import Registry
from bench_core.plugin.settings import plain
from bench_core.seeding import derive_seed
from bench_core.store.records import CellRecord


@dataclass(frozen=True)
class Cell:
    """One method on one dataset point. It has a job only if the point's data is there."""

    point: Point
    method: Method
    data: Built | Outcome | None
    job: Job | None = None

    @property
    def dataset(self) -> str:
        name = self.data.record.name if isinstance(self.data, Built) else self.point.spec.name
        return f"{name} ({self.point.variant})" if self.point.variant else name

    @property
    def size(self) -> float | None:
        return self.data.record.size if isinstance(self.data, Built) else self.point.size

    @property
    def title(self) -> str:
        size = "" if self.size is None else f", size {self.size:g}"
        return f"{self.method.title} on {self.dataset}{size}, seed {self.point.seed}"

    @property
    def place(self) -> list[Any]:
        """Where the cell stands in a study, whatever its code and settings are."""
        return [self.dataset, self.size, self.method.spec.name, self.point.seed]

    @property
    def key_parts(self) -> dict[str, Any]:
        """All that the result depends on. Worker count, limits, output folder and other classifiers are left out."""
        assert self.job is not None and isinstance(self.data, Built)
        arguments, spec = self.job.arguments, self.method.spec
        probe, runtime = arguments["probe"], self.method.runtime
        return {
            "classifier": [spec.name, spec.target if isinstance(spec.target, str) else "", spec.budget, spec.workload],
            "settings": arguments["settings"],
            "probe": {name: probe[1][name] for name in runtime.probe_settings} | {"": probe[0]}
            if probe and runtime
            else {},
            "seed": arguments["seed"],
            "data": self.data.content,
            "code": self.job.code.files,
            "versions": self.job.code.versions,
            "threads": self.job.limits.threads,
        }

    @cached_property
    def key(self) -> str:
        return digest(self.key_parts) if self.job else ""

    def record(self, outcome: Outcome, provenance: dict[str, Any]) -> CellRecord:
        """What to store for this outcome."""
        status = "error" if outcome.status == "bad_input" else outcome.status
        facts = {"place": self.place, "variant": self.method.variant, "key": self.key_parts}
        return replace(
            outcome.value if status == "ok" else CellRecord(status, outcome.message),
            host=outcome.host,
            settings=plain(self.method.settings),
            peak_memory_bytes=outcome.peak_memory_bytes,
            provenance=provenance
            | outcome.machine
            | facts
            | ({"traceback": outcome.traceback} if outcome.traceback else {}),
        )


def cells_of(registry: Registry, plan: Plan, points: list[Built | Outcome | None]) -> Iterator[Cell]:
    code_of = cache(partial(fingerprint, packages=registry.packages))
    limits = limits_of(plan)
    templates = [_template(registry, method) for method in plan.methods]
    for point, data in zip(plan.points, points, strict=True):
        if not isinstance(data, Built):
            yield from (Cell(point, method, data) for method in plan.methods)
            continue
        data_file, source = str(data.file), registry.datasets.origins[point.spec.name]
        for method, (roots, origins, arguments) in zip(plan.methods, templates, strict=True):
            code: Code = code_of((*roots, *data.modules))
            seed = derive_seed(point.seed, "model", method.spec.name)
            # A cell loads the dataset's plugin only for the classes of its inputs.
            needed = (*origins, source) if source.folder and set(data.modules) & set(code.files) else origins
            job_arguments = arguments | {"data_file": data_file, "seed": seed}
            yield Cell(
                point, method, data, Job("bench_core.evaluate.evaluation:evaluate", job_arguments, needed, code, limits)
            )


def _template(registry: Registry, method: Method) -> tuple[tuple[str, ...], tuple[Any, ...], dict[str, Any]]:
    """The root modules, plugins and arguments that all cells of a method share."""
    origins = [registry.classifiers.origins[method.spec.name]]
    roots = ["bench_core.evaluate.evaluation", *modules_behind(method.spec.target, method.settings, origins[0])]
    probe = None
    if method.runtime and method.runtime.probe:
        origins.append(registry.runtimes.origins[method.runtime.name])
        roots += modules_behind(method.runtime.probe, method.runtime_settings, origins[1])
        probe = (method.runtime.name, plain(method.runtime_settings))
    return (
        tuple(roots),
        tuple(origins),
        {"classifier": method.spec.name, "settings": plain(method.settings), "probe": probe},
    )
