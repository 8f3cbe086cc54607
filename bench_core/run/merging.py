"""One study from several results folders, whose data and folds are the same."""

from collections.abc import Iterable
from functools import cache
from importlib.metadata import distribution
from os import PathLike
from pathlib import Path
from typing import Any

from bench_core.analysis.names import method_name
from bench_core.errors import InputError
from bench_core.plugin.registry import Registry, discover
from bench_core.plugin.settings import short_paths
from bench_core.run.outputs import write_outputs
from bench_core.run.progress import notice
from bench_core.store.folder import Store
from bench_core.store.records import PointRecord, Status
from bench_core.store.study import Study, load_study

Row = dict[str, Any]
_WHEREABOUTS = ("path", "name", "url", "folds_file", "contents")
"""Dataset settings that may differ from machine to machine for the same data."""


def merge(
    folders: Iterable[str | PathLike[str]], output: str | PathLike[str], registry: Registry | None = None
) -> Study:
    """Copy the folders' latest runs into `output` as one study, and write its report. No cell runs."""
    studies = [load_study(folder) for folder in folders]
    store = Store(Path(output).expanduser())
    names = short_paths(str(study.folder.resolve()) for study in studies)
    if len(studies) < 2:
        raise InputError("a merge takes two results folders or more.")
    if str(store.folder.resolve()) in names:
        raise InputError(f"{output} is one of the folders to merge. Choose another for the output.")
    merged = _Merged(studies[0])
    for study in studies:
        merged.add(study, names[str(study.folder.resolve())])
    with store.writing():
        for key, point in merged.points.items():
            store.put_point(key, point)
        for name, study in merged.cells.items():
            store.put_cell(name, study.cell(name))
        store.put_run(_described(studies, list(names.values())) | {"rows": merged.rows})
        write_outputs(registry or discover(), whole := load_study(store.folder))
    return whole


class _Merged:
    """Where two folders hold the same thing, the first one's name for it, and its result, are kept."""

    def __init__(self, first: Study) -> None:
        self._first = first
        self.rows: list[Row] = []
        self.points: dict[str, PointRecord] = {}
        self.cells: dict[str, Study] = {}
        self._places: dict[tuple[str, float, int], str] = {}
        self._names: dict[tuple[str, int], str] = {}
        self._methods: dict[tuple[str, str], Any] = {}
        self._settings: dict[tuple[str, float], dict[str, Any]] = {}

    def add(self, study: Study, name: str) -> None:
        for what in ("kind", "metric"):
            if (own := getattr(study, what)) != (usual := getattr(self._first, what)):
                raise InputError(f"{study.folder} has the {what} {own}, but {self._first.folder} has {usual}.")
        rows = study.results.astype(object).where(study.results.notna(), None).to_dict("records")
        point_of, earlier = cache(study.point), dict(self._names)
        variants = self._variants(study, name)
        for row in rows:
            row["variant"] = variants.get((row["classifier"], row["variant"]), row["variant"])
            if row["point"]:
                self._place(study, row, point_of(row["point"]), earlier)
        finished = {_slot(row) for row in self.rows if row["status"] == Status.OK}
        if again := {method_name(*_slot(row)[-2:]) for row in rows if _slot(row) in finished}:
            notice(f"notice: {name} repeats {', '.join(sorted(again))}; the earlier results are kept")
        rows = [row for row in rows if _slot(row) not in finished]
        replaced = set(map(_slot, rows))
        self.rows = [row for row in self.rows if _slot(row) not in replaced] + rows
        self.cells |= {row["cell"]: study for row in rows if row["cell"]}

    def _variants(self, study: Study, name: str) -> dict[tuple[str, str], str]:
        """A method whose namesake in an earlier folder has other settings or code is told apart by its folder."""
        variants = {}
        for row in study.finished.drop_duplicates(["classifier", "variant"]).itertuples():
            cell = study.cell(row.cell)
            key = cell.provenance.get("key", {})
            code = {module: digest for module, digest in key.get("code", {}).items() if not _is_built_in(module)}
            model = study.config.get("runtime", {}).get(row.runtime, {})
            shown = {*cell.settings, *(name for name in model if f"{name}=" in row.variant)}
            device = {name: value for name, value in model.items() if name not in shown}
            brought = key.get("data") if cell.fit_seconds is None else None  # Work done elsewhere is its file.
            identity = [cell.settings, key.get("tune") or {}, code, device, brought]
            if self._methods.setdefault((row.classifier, row.variant), identity) != identity:
                variants[row.classifier, row.variant] = ",".join(filter(None, [row.variant, f"from {name}"]))
        return variants

    def _place(self, study: Study, row: Row, point: PointRecord, earlier: dict[tuple[str, int], str]) -> None:
        content = point.content or row["point"], row["seed"]
        row["dataset"] = earlier.get(content, row["dataset"])
        self._check_settings(study, row)
        key = self._places.setdefault((row["dataset"], row["size"], row["seed"]), row["point"])
        known = self.points.setdefault(key, point)
        if (known.content or key) != content[0] or known.classes != point.classes:
            same_folds = all(vars(known)[name].tolist() == vars(point)[name].tolist() for name in ("ids", "folds"))
            raise InputError(
                f"{study.folder} has other {'data' if same_folds else 'folds or data'} for {row['dataset']}, seed "
                f"{row['seed']}, than an earlier folder.\nRun both with the same data, seed and dataset settings."
            )
        self._names.setdefault(content, row["dataset"])
        row["point"] = key

    def _check_settings(self, study: Study, row: Row) -> None:
        """A new seed has new data, so only the settings can show that it is of the same dataset."""
        own = {name: value for name, value in study.config.get("dataset", {}).items() if _is_hidden(name, value, row)}
        if (row["dataset"], row["size"], row["seed"]) in self._places:  # Its content shows that instead.
            self._settings[row["dataset"], row["size"]] = own
        usual = self._settings.setdefault((row["dataset"], row["size"]), own)
        if differing := [f"dataset.{name}" for name in own if usual.get(name, own[name]) != own[name]]:
            raise InputError(
                f"{study.folder} has another {', '.join(differing)} for {row['dataset']} than an earlier folder, so "
                "their seeds cannot be pooled.\nRun both with the same dataset settings."
            )


def _is_hidden(setting: str, value: Any, row: Row) -> bool:
    """Whether a dataset's setting can change its data, unseen in the row's name and size."""
    is_size = isinstance(value, list) and row["size"] in value
    return not (is_size or setting in _WHEREABOUTS or f"{setting}=" in row["dataset"])


@cache
def _is_built_in(module: str) -> bool:
    """Folders from two versions of bench-core hold the same built-in methods."""
    packages = {entry.module.partition(".")[0] for entry in distribution("bench-core").entry_points}
    return module.partition(".")[0] in {"bench_core", *packages}


def _slot(row: Row) -> tuple[Any, ...]:
    return tuple(row[name] for name in ("dataset", "size", "seed", "classifier", "variant"))


def _described(studies: list[Study], names: list[str]) -> dict[str, Any]:
    first = studies[0]
    config = dict(first.config)
    config["classifiers"] = list(dict.fromkeys(name for study in studies for name in study.results["classifier"]))
    config["control"] = next(filter(None, (study.config.get("control") for study in studies)), None)
    provenance: dict[str, Any] = {
        "merged": {name: study.provenance for name, study in zip(names, studies, strict=False)}
    }
    summaries: dict[str, dict[str, str]] = {"classifiers": {}, "runtimes": {}}
    for study in reversed(studies):
        for sort, found in study.provenance.get("summaries", {}).items():
            summaries[sort] |= found
        for section in ("classifier", "runtime"):
            config[section] = config.get(section, {}) | study.config.get(section, {})
        provenance["real_machines"] = provenance.get("real_machines", {}) | study.provenance.get("real_machines", {})
    described = {name: getattr(first, name) for name in ("suite", "kind", "size_label")}
    return described | {"config": config, "provenance": provenance | {"summaries": summaries}}
