"""The files that a run leaves for people to read."""

import hashlib
import importlib
from pathlib import Path

import yaml

from bench_core import report
from bench_core.code.sources import trace
from bench_core.execution.fingerprints import digest, versions_behind
from bench_core.files.atomic import write_atomically
from bench_core.files.writing import write_csv
from bench_core.plugin.registry import Registry
from bench_core.store.study import Study

_HOW_IT_RAN = ("workers", "timeout", "memory_gib", "cluster", "output", "export", "rerun", "dry_run")


def load_reporting() -> None:
    """Import what a report needs, which takes about as long as a worker's start. matplotlib leaves fonts till last."""
    for module in ("bench_core.report.writer", "matplotlib.backends.backend_pdf", "fontTools.subset"):
        importlib.import_module(module)


def write_outputs(registry: Registry, study: Study) -> None:
    """Write results.csv and config.yaml, and the report unless it is up to date."""
    write_csv(study.results, study.folder / "results.csv")
    write_atomically(
        study.folder / "config.yaml", yaml.safe_dump(study.config, sort_keys=False, allow_unicode=True).encode()
    )
    stamp_file = study.folder / ".report-stamp"
    stamp = _stamp(registry, study)
    if not (stamp_file.exists() and stamp_file.read_bytes() == stamp + _listing(study.folder)):
        report.write_report([study], list(registry.sections.values()), study.folder)
        write_atomically(stamp_file, stamp + _listing(study.folder))


def _stamp(registry: Registry, study: Study) -> bytes:
    """Everything that the report is made from."""
    sections = [each for each in registry.sections.values() if each.suits(study.kind, study.metric)]
    roots = [
        each.target.partition(":")[0] if isinstance(each.target, str) else registry.sections.origins[each.name].module
        for each in sections
    ]
    code = trace([__name__, *roots], registry.packages, registry.folders())
    assets = sorted(path for path in Path(report.__file__).parent.rglob("*") if path.suffix in (".j2", ".css", ".js"))
    config = {name: value for name, value in study.config.items() if name not in _HOW_IT_RAN}
    content = [config, study.provenance, study.results.to_csv(), [each.name for each in sections]]
    texts = [hashlib.sha256(path.read_bytes()).hexdigest() for path in sorted([*code.files.values(), *assets])]
    return digest([content, texts, versions_behind(code.libraries)]).encode()


def _listing(folder: Path) -> bytes:
    """The report's files as they are now, so that a deleted or replaced one is made again."""
    files = [*folder.glob("report.html"), *folder.glob("figures/*"), *folder.glob("tables/*")]
    return digest(sorted((path.name, path.stat().st_mtime_ns) for path in files)).encode()
