"""The results folder. docs/results.md describes its format."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
from filelock import FileLock, Timeout

from bench_core.errors import InputError
from bench_core.files.atomic import PARTIAL_FILES, write_atomically
from bench_core.store.records import CellRecord, PointRecord

FORMAT_VERSION = 2
_MARKER = "bench-core.json"
_RERUN = "rerun.json"
_OURS = (
    "cells",
    "points",
    "runs",
    "figures",
    "tables",
    "run.json",
    _RERUN,
    "config.yaml",
    "results.csv",
    "report.html",
)


class DamagedFileError(InputError):
    """A stored file that cannot be read."""


class Store:
    """Cells and dataset points by key, and the description of the latest run."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def check(self) -> None:
        """Refuse a folder that a newer version wrote, or in which we would overwrite someone else's files."""
        if self.folder.exists() and not self.folder.is_dir():
            raise InputError(f"{self.folder} is a file, not a folder.")
        if (marker := self.folder / _MARKER).exists():
            _check_format(_read_json(marker), marker)
        elif taken := [name for name in _OURS if (self.folder / name).exists()]:
            raise InputError(
                f"{self.folder} is not a results folder, and a run would overwrite its {', '.join(taken)}.\n"
                "Choose another folder with output=FOLDER."
            )

    @contextmanager
    def writing(self, adds_results: bool = True) -> Iterator[None]:
        """Hold the folder for one writer. The system frees the lock however the process ends."""
        self.check()
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.folder / ".bench-core.lock").acquire(blocking=False)
        except Timeout:
            raise InputError(f"another run is using {self.folder}.\nWait for it, or choose output=FOLDER.") from None
        with lock:
            marker = self.folder / _MARKER
            if not marker.exists() or (adds_results and _read_json(marker)["format"] < FORMAT_VERSION):
                write_atomically(marker, _json({"format": FORMAT_VERSION}))
            for name in ("", *_OURS):
                for leftover in (self.folder / name).glob(PARTIAL_FILES):
                    leftover.unlink()
            yield

    def cell_names(self) -> dict[str, list[str]]:
        """For each key, the names of its stored cells, the newest first."""
        names: dict[str, list[str]] = {}
        for name in sorted((path.stem for path in (self.folder / "cells").glob("*.npz")), reverse=True):
            if _is_key(name):
                names.setdefault(name.partition("-")[0], []).append(name)
        return names

    def cell(self, name: str) -> CellRecord:
        return read_record(self._path("cells", name), CellRecord)

    def put_cell(self, name: str, record: CellRecord) -> None:
        write_record(self._path("cells", name), record)

    def superseded(self) -> dict[str, list[str]]:
        """For each key of a rerun that has not finished, the cells that it is to replace."""
        return _read_json(self.folder / _RERUN) if (self.folder / _RERUN).exists() else {}

    def put_superseded(self, names: dict[str, list[str]]) -> None:
        if names:
            write_atomically(self.folder / _RERUN, _json(names))
        else:
            (self.folder / _RERUN).unlink(missing_ok=True)

    def point(self, key: str) -> PointRecord:
        return read_record(self._path("points", key), PointRecord)

    def put_point(self, key: str, record: PointRecord) -> None:
        write_record(self._path("points", key), record)

    def run(self, path: Path | None = None) -> dict[str, Any]:
        """The latest run, or an earlier one from `runs/`: suite, kind, size_label, config, provenance and rows."""
        path = path or self.folder / "run.json"
        if (self.folder / _MARKER).exists():
            self.check()
            if not path.exists():
                raise InputError(f"the run in {self.folder} did not finish.\nRepeat its command to resume it.")
        elif not path.exists():
            raise InputError(f"{self.folder} is not a results folder: it has no run.json.")
        run = _read_json(path)
        _check_format(run, path)
        return run

    def put_run(self, run: dict[str, Any]) -> None:
        """Store the latest run. A copy stays in `runs/`, so that a later, narrower run takes nothing away."""
        content = _json({"format": FORMAT_VERSION, **run})
        latest = self.folder / "run.json"
        if not (latest.exists() and latest.read_bytes() == content):
            write_atomically(self.folder / "runs" / f"{datetime.now(UTC):%Y%m%dT%H%M%S.%f}.json", content)
            write_atomically(latest, content)

    def _path(self, sort: str, key: str) -> Path:
        if not _is_key(key):
            raise DamagedFileError(f"{self.folder} names '{key}' among its {sort}, which is no key.")
        return self.folder / sort / f"{key}.npz"


def new_cell_name(key: str, earlier: list[str]) -> str:
    """KEY-NUMBER-RANDOM. No name comes twice, even after files are deleted, so no earlier run ever changes."""
    numbers = [int(found[1]) for name in earlier if (found := re.fullmatch(r"\w+-(\d+)-\w+", name))]
    return f"{key}-{max(numbers, default=0) + 1:05}-{uuid4().hex[:8]}"


def write_record(path: Path, record: CellRecord | PointRecord) -> None:
    """An .npz of the record's arrays, with its other fields as JSON in the member `json`."""
    members: dict[str, Any] = {name: each for name, each in vars(record).items() if isinstance(each, np.ndarray)}
    rest = {name: value for name, value in vars(record).items() if name not in members}
    members["json"] = np.frombuffer(_json({"format": FORMAT_VERSION, **rest}), dtype=np.uint8)
    buffer = io.BytesIO()
    np.savez_compressed(buffer, **members)
    write_atomically(path, buffer.getvalue())


def read_record[Record: (CellRecord, PointRecord)](path: Path, sort: type[Record]) -> Record:
    try:
        with np.load(io.BytesIO(path.read_bytes()), allow_pickle=False) as archive:
            fields = dict(archive)
        fields |= json.loads(fields.pop("json").tobytes())
        _check_format(fields, path)
        del fields["format"]
        return sort(**fields)
    except InputError:
        raise
    except Exception as error:  # zip, zlib, NumPy and JSON each have their own errors for damage.
        raise DamagedFileError(f"{path} is missing or damaged ({error}).\nRepeat the run to mend it.") from error


def _is_key(key: str) -> bool:
    return re.fullmatch(r"[\w-]+", key) is not None


def _json(content: dict[str, Any]) -> bytes:
    return json.dumps(content).encode()


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise DamagedFileError(f"{path} is damaged ({error}).") from error


def _check_format(content: dict[str, Any], path: Path) -> None:
    if not isinstance(version := content.get("format"), int):
        raise DamagedFileError(f"{path} is damaged: it states no format.")
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format {version}, but this version of bench-core reads formats up to {FORMAT_VERSION}.\n"
            "Upgrade bench-core to open it."
        )
