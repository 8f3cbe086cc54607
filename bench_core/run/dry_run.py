"""What a run would compute, and why."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from bench_core.execution.fingerprints import changed
from bench_core.execution.jobs import Outcome
from bench_core.plan.cells import Cell
from bench_core.store.folder import DamagedFileError, Store

CACHED = "cached"


def reasons(store: Store, cells: list[Cell], rerun: bool) -> Iterator[str]:
    """For each cell, `CACHED` or the reason that it would run."""
    earlier: dict[str, list[dict[str, Any]]] = defaultdict(list)
    failures: dict[str, str] = {}
    for key in store.cell_keys():
        failures[key] = "its stored file is damaged"
        with suppress(DamagedFileError):
            record = store.cell(key)
            earlier[repr([record.provenance["place"], record.provenance["variant"]])].append(record.provenance["key"])
            failures[key] = "" if record.status == "ok" else f"it failed last time ({record.status})"
    for cell in cells:
        if cell.data is None:
            yield "its data is not generated yet"
        elif isinstance(cell.data, Outcome):
            yield f"its dataset fails ({cell.data.message})"
        elif cell.key in failures:
            yield failures[cell.key] or ("rerun=true" if rerun else CACHED)
        else:
            changes = [_changes(each, cell.key_parts) for each in earlier[repr([cell.place, cell.method.variant])]]
            nearest = min(changes, key=len, default=["it is new"])
            yield "; ".join(nearest)


def _changes(before: dict[str, Any], now: dict[str, Any]) -> list[str]:
    return [
        f"{part} changed" + (f": {', '.join(changed(before[part], now[part]))}" if isinstance(now[part], dict) else "")
        for part in changed(before, now)
    ]
