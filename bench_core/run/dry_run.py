"""What a run would compute, and why."""

from collections import defaultdict
from contextlib import suppress
from typing import Any

from bench_core.execution.fingerprints import changed
from bench_core.plan.cells import Grid
from bench_core.run.reuse import Shelf
from bench_core.store.folder import DamagedFileError, Store

CACHED = "cached"


def reasons(store: Store, grid: Grid, rerun: bool) -> list[tuple[str, str]]:
    """For each slot, its title and `CACHED` or the reason that it would run."""
    shelf = Shelf(store, grid.cells, rerun)
    earlier: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for newest, *_ in shelf.names.values():
        with suppress(DamagedFileError):
            facts = store.cell(newest).provenance
            earlier[repr([facts["place"], facts["variant"]])].append(facts["key"])
    found = [(slot, "its data is not generated yet") for slot in grid.waiting]
    found += [(slot, f"its dataset fails ({failure.message})") for slot, failure in grid.blocked]
    for cell in grid.cells:
        stored, reason = shelf.find(cell)
        if not (stored or reason):
            changes = [_changes(each, cell.key_parts) for each in earlier[repr([cell.place, cell.method.variant])]]
            nearest: list[str] = min(changes, key=len, default=["it is new"])
            reason = "; ".join(nearest)
        found.append((cell, reason or CACHED))
    return [(slot.title, reason) for slot, reason in sorted(found, key=lambda pair: pair[0].number)]


def _changes(before: dict[str, Any], now: dict[str, Any]) -> list[str]:
    changes = []
    for part in changed(before, now):
        names = changed(before.get(part, {}), now[part]) if isinstance(now.get(part), dict) else []
        changes.append(f"{part} changed: {', '.join(names)}" if names else f"{part} changed")
    return changes
