"""Which stored cell, if any, can stand for a planned one."""

from typing import NamedTuple

from bench_core.execution.usage import Files
from bench_core.plan.cells import Cell
from bench_core.plugin.registry import Origin
from bench_core.store.folder import DamagedFileError, Store
from bench_core.store.records import CellRecord, Status

DAMAGED = "its stored file is damaged"


class Stored(NamedTuple):
    name: str
    record: CellRecord


class Shelf:
    """The cells of a store, as they were when a run began."""

    def __init__(self, store: Store, cells: list[Cell], rerun: bool) -> None:
        self._store, self._keys = store, {cell.key for cell in cells}
        self.names = store.cell_names()
        self._unfinished = store.superseded()
        self._superseded = self._unfinished
        if rerun:
            self._superseded = {key: self.names.get(key, []) for key in self._keys} | self._unfinished
        self._files: dict[tuple[Origin, ...], Files] = {}
        self._hashes: dict[str, str] = {}

    @property
    def resumes_a_rerun(self) -> bool:
        return not self._keys.isdisjoint(self._unfinished)

    def begin(self) -> None:
        """Note what a rerun replaces, so that stopping it mixes no old cells with new ones."""
        if self._superseded != self._unfinished:
            self._store.put_superseded(self._superseded)

    def end(self) -> None:
        if not self._keys.isdisjoint(self._superseded):
            self._store.put_superseded({key: old for key, old in self._superseded.items() if key not in self._keys})

    def find(self, cell: Cell) -> tuple[Stored | None, str]:
        """The newest finished cell of this key whose files and libraries are unchanged; or why the newest is not."""
        reasons = []
        for name in self.names.get(cell.key, []):
            if name in self._superseded.get(cell.key, []):
                reasons.append("a rerun of it was stopped" if cell.key in self._unfinished else "rerun=true")
                continue
            try:
                record = self._store.cell(name)
            except DamagedFileError:
                return None, DAMAGED
            if not (fault := self._fault(cell, record)):
                return Stored(name, record), ""
            reasons.append(fault)
        return None, reasons[0] if reasons else ""

    def _fault(self, cell: Cell, record: CellRecord) -> str:
        if record.status is not Status.OK:
            return f"it failed last time ({record.status})"
        if cell.job.origins not in self._files:
            self._files[cell.job.origins] = Files(cell.job.origins, self._hashes)
        return "; ".join(self._files[cell.job.origins].changes(record.provenance["used"]))
