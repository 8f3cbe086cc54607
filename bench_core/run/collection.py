"""Gathering a run's results, from the store and from the workers."""

from collections import defaultdict
from contextlib import suppress
from typing import Any

from bench_core.evaluate.building import Built
from bench_core.execution.jobs import Outcome
from bench_core.plan.cells import Cell, Grid
from bench_core.run.progress import notice
from bench_core.run.reuse import DAMAGED, Shelf, Stored
from bench_core.run.rows import blocked_row, point_key, rows_of
from bench_core.store.folder import DamagedFileError, Store, new_cell_name
from bench_core.store.records import Status

_SETTING = ("commit", "cpu", "cores", "platform", "python", "threads", "concurrent_cells")


class Collector:
    """Stores each outcome as it comes, and keeps only its rows in memory."""

    def __init__(self, store: Store, suite: str, grid: Grid, shelf: Shelf) -> None:
        self._store, self._suite, self._shelf = store, suite, shelf
        self._by_key: dict[str, list[Cell]] = defaultdict(list)
        """Variants that differ only in their runtime model share a key, and are computed once."""
        self._rows: dict[int, list[dict[str, Any]]] = {}
        self._settings: dict[str, set[Any]] = defaultdict(set)
        self._versions: dict[str, str] = {}
        for slot, failure in grid.blocked:
            self._rows[slot.number] = [blocked_row(suite, slot, failure)]
        for cell in grid.cells:
            self._by_key[cell.key].append(cell)
        for built in {id(cell.data): cell.data for cell in grid.cells}.values():
            self._keep_point(built)

    def take_stored(self) -> list[Cell]:
        """Use the stored cells that still hold, and return those that must run."""
        missing = []
        for key, (cell, *_) in self._by_key.items():
            stored, reason = self._shelf.find(cell)
            if stored:
                self._add(key, stored)
            else:
                missing.append(cell)
            if reason == DAMAGED:
                notice(f"notice: the stored cell {key} is damaged, and will be recomputed: {cell.title}")
        return missing

    def take_outcome(self, key: str, outcome: Outcome, provenance: dict[str, Any]) -> None:
        cell = self._by_key[key][0]
        record = cell.record(outcome, provenance)
        name = new_cell_name(key, self._shelf.names.get(key, []))
        self._store.put_cell(name, record)
        if record.status is not Status.OK:
            notice(f"{record.status}: {cell.title}: {record.message}")
        self._add(key, Stored(name, record))

    def rows(self) -> list[dict[str, Any]]:
        return [row for number in sorted(self._rows) for row in self._rows[number]]

    def provenance(self) -> dict[str, Any]:
        """The setting in which the cells ran. Where they differ, as after a resumed run, every value is listed."""
        setting = {}
        for name, values in sorted(self._settings.items()):
            setting[name] = min(values) if len(values) == 1 else ", ".join(map(str, sorted(values)))
        return setting | {"versions": dict(sorted(self._versions.items()))}

    def tally(self, computed: int) -> str:
        failed = sum(rows[0]["status"] != Status.OK for rows in self._rows.values())
        return f"cells: {computed} computed, {len(self._by_key) - computed} cached, {failed} failed"

    def _keep_point(self, built: Built) -> None:
        with suppress(DamagedFileError):
            self._store.point(point_key(built))
            return
        self._store.put_point(point_key(built), built.record)

    def _add(self, key: str, stored: Stored) -> None:
        record = stored.record
        for cell in self._by_key[key]:
            self._rows[cell.number] = rows_of(self._suite, cell, stored.name, record)
        for name in record.provenance.keys() & _SETTING:
            self._settings[name].add(record.provenance[name])
        self._versions |= record.provenance["key"]["versions"]
