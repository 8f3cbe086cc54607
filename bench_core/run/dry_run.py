"""What a run would compute, and why."""

from collections import defaultdict
from contextlib import suppress
from typing import Any

from bench_core.execution.fingerprints import changed
from bench_core.plan.cells import Grid
from bench_core.store.folder import DamagedFileError, Store
from bench_core.store.records import Status

CACHED = "cached"


def reasons(store: Store, grid: Grid, rerun: bool) -> list[tuple[str, str]]:
    """For each slot, its title and `CACHED` or the reason that it would run."""
    earlier: dict[str, list[dict[str, Any]]] = defaultdict(list)
    failures: dict[str, str] = {}
    for key in store.cell_keys():
        failures[key] = "its stored file is damaged"
        with suppress(DamagedFileError):
            record = store.cell(key)
            earlier[repr([record.provenance["place"], record.provenance["variant"]])].append(record.provenance["key"])
            failures[key] = "" if record.status is Status.OK else f"it failed last time ({record.status})"
    found = [(slot, "its data is not generated yet") for slot in grid.waiting]
    found += [(slot, f"its dataset fails ({failure.message})") for slot, failure in grid.blocked]
    for cell in grid.cells:
        if cell.key in failures:
            found.append((cell, failures[cell.key] or ("rerun=true" if rerun else CACHED)))
        else:
            changes = [_changes(each, cell.key_parts) for each in earlier[repr([cell.place, cell.method.variant])]]
            nearest = min(changes, key=len, default=["it is new"])
            found.append((cell, "; ".join(nearest)))
    return [(slot.title, reason) for slot, reason in sorted(found, key=lambda pair: pair[0].number)]


def _changes(before: dict[str, Any], now: dict[str, Any]) -> list[str]:
    changes = []
    for part in changed(before, now):
        names = changed(before[part], now[part]) if isinstance(now[part], dict) else []
        changes.append(f"{part} changed: {', '.join(names)}" if names else f"{part} changed")
    return changes
