"""Getting a plan's dataset points: from the cache, or by building them in guarded processes."""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from bench_core.errors import InputError
from bench_core.evaluate.building import Built
from bench_core.execution.fingerprints import digest, fingerprint, modules_behind
from bench_core.execution.jobs import Job, Limits, Outcome
from bench_core.files.atomic import write_atomically
from bench_core.files.folders import cache_folder, safe_name
from bench_core.plan.planning import Plan, Point
from bench_core.plugin.registry import Registry
from bench_core.plugin.settings import plain
from bench_core.store.folder import read_record, write_record
from bench_core.store.records import PointRecord

Runner = Callable[[dict[str, Job]], Iterator[tuple[str, Outcome]]]


def limits_of(plan: Plan) -> Limits:
    return Limits(plan.config.timeout, plan.config.memory_gib, plan.config.threads)


def prepare_points(registry: Registry, plan: Plan, run_all: Runner) -> list[Built | Outcome | None]:
    """For each point, its data or why it failed; None for one that a dry run does not generate."""
    spec, config = plan.points[0].spec, plan.config
    if config.export and not spec.export:
        raise InputError(f"dataset '{spec.name}' has no export format.")
    origin = registry.datasets.origins[spec.name]
    code_of = cache(partial(fingerprint, packages=registry.packages))
    ready: dict[str, Built | Outcome] = {}
    jobs: dict[str, Job] = {}
    keys = []
    for point in plan.points:
        code = code_of(("bench_core.evaluate.building", *modules_behind(spec.target, point.settings, origin)))
        arguments = {"dataset": spec.name, "settings": plain(point.settings), "seed": point.data_seed}
        target = spec.target if isinstance(spec.target, str) else ""
        keys.append(key := digest([arguments, target, code.files, code.versions]))
        export = _export_stem(point, config.export) if config.export and not config.dry_run else None
        if spec.cache and not export and (built := _cached(key)):
            ready[key] = built
        elif not (spec.cache and config.dry_run):
            jobs[key] = Job(
                "bench_core.evaluate.building:build", arguments | {"export": export}, (origin,), code, limits_of(plan)
            )
    for key, outcome in run_all(
        dict(reversed(jobs.items()))
    ):  # Sizes usually rise, and the slowest should start first.
        if outcome.status == "bad_input":
            raise InputError(outcome.message)
        ready[key] = outcome.value if outcome.status == "ok" else outcome
        if spec.cache and outcome.status == "ok":
            _remember(key, outcome.value)
    points = [ready.get(key) for key in keys]
    _check_accepted(plan, [each for each in points if isinstance(each, Built)])
    return points


def _check_accepted(plan: Plan, points: list[Built]) -> None:
    for method in plan.methods:
        for built in points if method.spec.accepts else ():
            assert method.spec.accepts is not None
            try:
                method.spec.accepts(method.settings, built.record.facts)
            except InputError as error:
                raise InputError(f"classifier '{method.spec.name}' on {built.record.name}: {error}") from None


def _export_stem(point: Point, folder: str) -> str:
    size = "" if point.size is None else f"{point.spec.size}={point.size:g}"
    name = ",".join(filter(None, (point.spec.name, size, point.variant, f"seed={point.seed}")))
    return str(Path(folder).absolute() / safe_name(name))


def _cached(key: str) -> Built | None:
    stem = cache_folder("points") / key
    with suppress(OSError, ValueError):
        content, file_digest, modules = json.loads(stem.with_suffix(".json").read_bytes())
        built = Built(read_record(stem.with_suffix(".npz"), PointRecord), content, file_digest, tuple(modules))
        if hashlib.sha256(built.file.read_bytes()).hexdigest() == file_digest:
            return built
    return None


def _remember(key: str, built: Built) -> None:
    stem = cache_folder("points") / key
    write_record(stem.with_suffix(".npz"), built.record)
    write_atomically(stem.with_suffix(".json"), json.dumps([built.content, built.file_digest, built.modules]).encode())
