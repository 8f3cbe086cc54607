"""Getting a plan's dataset points: from the cache, or by building them in guarded processes."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import product
from pathlib import Path

from bench_core.errors import InputError
from bench_core.evaluate.building import Building, Built
from bench_core.execution.fingerprints import digest, fingerprint, modules_behind
from bench_core.execution.jobs import Job, Limits, Outcome
from bench_core.execution.usage import Files, Usage
from bench_core.files.atomic import write_atomically
from bench_core.files.folders import cache_folder, safe_name
from bench_core.metrics import needs_scores
from bench_core.plan.planning import Method, Plan, Point
from bench_core.plugin.registry import Registry
from bench_core.plugin.settings import plain
from bench_core.store.folder import read_record, write_record
from bench_core.store.records import PointRecord, Status

Runner = Callable[[dict[str, Job]], Iterator[tuple[str, Outcome]]]


def limits_of(plan: Plan) -> Limits:
    return Limits(plan.config.timeout, plan.config.memory_gib, plan.config.threads)


@dataclass(frozen=True)
class Points:
    """A plan's points by their places in it. A dry run leaves those that are slow to generate in neither."""

    built: dict[int, Built]
    failed: dict[int, Outcome]


def prepare_points(registry: Registry, plan: Plan, run_all: Runner) -> Points:
    spec, config = plan.points[0].spec, plan.config
    origin = registry.datasets.origins[spec.name]
    code_of = cache(partial(fingerprint, packages=registry.packages, folders=registry.folders(origin)))
    files, kind = Files([origin]), registry.kinds.get(spec.kind)
    kind_modules = (
        [each.partition(":")[0] for each in (kind.facts, kind.copies) if isinstance(each, str)] if kind else []
    )
    target = spec.target if isinstance(spec.target, str) else ""
    points = Points({}, {})
    jobs: dict[str, Job] = {}
    places: dict[str, list[int]] = defaultdict(list)
    for place, point in reversed(list(enumerate(plan.points))):  # Sizes usually rise; the slowest should start first.
        code = code_of((Building.__module__, *kind_modules, *modules_behind(spec.target, point.settings, origin)))
        export = _export_stem(point, config.export) if config.export and spec.export and not config.dry_run else None
        task = Building(spec.name, plain(point.settings), point.data_seed, export, kind, point.folding, point.seed)
        key = digest([task.dataset, task.settings, task.seed, plain(point.folding), target, code.files, code.versions])
        if spec.cache and not export and (built := _cached(key, files)):
            points.built[place] = built
        elif not (spec.cache and config.dry_run):
            jobs[key] = Job(task, (origin,), code, limits_of(plan))
            places[key].append(place)
    for key, outcome in run_all(jobs):
        if outcome.bad_input:
            raise InputError(outcome.message)
        if outcome.status is not Status.OK:
            points.failed.update(dict.fromkeys(places[key], outcome))
            continue
        points.built.update(dict.fromkeys(places[key], outcome.value))
        if spec.cache:
            _remember(key, outcome.value, outcome.usage)
    if needs_scores(config.metric):
        for built in points.built.values():
            _check_rankable(built.record, config.metric)
    for method, (_, built) in product(plan.methods, sorted(points.built.items())):
        _check_accepted(method, built.record)
    if not config.cluster:
        for method in plan.methods:
            _check_machine(method)
    return points


def _check_rankable(point: PointRecord, metric: str) -> None:
    if len(set(zip(point.folds, point.labels, strict=True))) == len(set(point.folds)):
        raise InputError(
            f"metric={metric} needs two classes in a test fold, and {point.name} has none. Lower dataset.folds."
        )


def _check_accepted(method: Method, point: PointRecord) -> None:
    if method.spec.accepts is None:
        return
    try:
        for settings in method.candidates:
            method.spec.accepts(settings, point.facts)
    except InputError as error:
        raise InputError(f"classifier '{method.spec.name}' on {point.name}: {error}") from None


def _check_machine(method: Method) -> None:
    try:
        if method.spec.runs_here:
            method.spec.runs_here(method.settings)
    except InputError as error:
        raise InputError(f"classifier '{method.spec.name}': {error}") from None


def _export_stem(point: Point, folder: str) -> str:
    size = "" if point.size is None else f"{point.spec.size}={point.size:g}"
    name = ",".join(filter(None, (point.spec.name, size, point.variant, f"seed={point.seed}")))
    return str(Path(folder).expanduser().absolute() / safe_name(name))


def _cached(key: str, files: Files) -> Built | None:
    stem = cache_folder("points") / key
    with suppress(OSError, ValueError):
        content, file_digest, modules, usage = json.loads(stem.with_suffix(".json").read_bytes())
        built = Built(read_record(stem.with_suffix(".npz"), PointRecord), content, file_digest, tuple(modules))
        if not files.changes(usage) and hashlib.sha256(built.file.read_bytes()).hexdigest() == file_digest:
            return built
    return None


def _remember(key: str, built: Built, usage: Usage | None) -> None:
    stem = cache_folder("points") / key
    stem.with_suffix(".json").unlink(missing_ok=True)  # It must never describe another build's record.
    write_record(stem.with_suffix(".npz"), built.record)
    facts = [built.content, built.file_digest, built.modules, usage]
    write_atomically(stem.with_suffix(".json"), json.dumps(facts).encode())
