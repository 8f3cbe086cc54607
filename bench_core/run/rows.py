"""From a stored cell to its rows in the table of results."""

import math
from collections.abc import Iterator
from typing import Any

from bench_core.evaluate.building import Built
from bench_core.execution.fingerprints import digest
from bench_core.execution.jobs import Outcome
from bench_core.plan.cells import Cell
from bench_core.plan.planning import Method
from bench_core.plugin.registry import describe
from bench_core.plugin.specs import resolve
from bench_core.store.records import CellRecord


def point_key(built: Built) -> str:
    record = built.record
    return digest([built.content, record.name, record.size, record.note, record.facts, record.classes])


def rows_of(suite: str, cell: Cell, record: CellRecord | None) -> Iterator[dict[str, Any]]:
    """One row for each budget, or one for a failure. Without a record, the failure is the dataset's."""
    method = cell.method
    row = {
        "suite": suite,
        "dataset": cell.dataset,
        "size": cell.size,
        "classifier": method.spec.name,
        "variant": method.variant,
        "seed": cell.point.seed,
        "runtime": method.runtime.name if method.runtime else "",
        "budget_unit": method.spec.budget or "",
        "cell": cell.key,
    }
    if isinstance(cell.data, Outcome):
        message = f"{cell.data.status}: {cell.data.message}"
        yield row | {"status": "dataset_failed", "message": message, "host": cell.data.host, "point": ""}
        return
    assert record is not None and cell.data is not None
    labels = cell.data.record.labels
    row |= {
        "status": record.status,
        "message": record.message,
        "host": record.host,
        "point": point_key(cell.data),
        "test_examples": len(labels),
        "peak_memory_bytes": record.peak_memory_bytes,
    }
    if record.status != "ok":
        yield row
        return
    try:
        modelled = [_modelled(method, workload) for workload in record.workloads if method.runtime]
    except Exception as error:
        yield row | {"status": "error", "message": f"runtime model '{row['runtime']}': {describe(error)}"}
        return
    for at, budget in enumerate(record.budgets):
        yield row | {
            "budget": budget,
            "accuracy": float((record.predictions[at] == labels).mean()),
            "fit_seconds": record.fit_seconds,
            "decision_seconds": record.decision_seconds[at],
            **(modelled[at] if modelled else {}),
        }


def _modelled(method: Method, workload: dict[str, float]) -> dict[str, Any]:
    assert method.runtime is not None
    seconds = float(resolve(method.runtime.target)(method.runtime_settings, workload))
    if not (math.isfinite(seconds) and seconds > 0):
        raise ValueError(f"a time must be positive and finite, not {seconds}")
    caveat = resolve(method.runtime.caveat)(method.runtime_settings, workload) if method.runtime.caveat else ""
    return {"device_seconds": seconds, "message": str(caveat)}
