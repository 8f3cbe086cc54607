"""From a stored cell to its rows in the table of results."""

import math
from statistics import mode
from typing import Any

from bench_core.evaluate.building import Built
from bench_core.execution.fingerprints import digest
from bench_core.execution.jobs import Outcome
from bench_core.plan.cells import Cell, Slot
from bench_core.plan.planning import Method
from bench_core.plugin.device import DeviceTime
from bench_core.plugin.registry import describe
from bench_core.plugin.settings import names, plain, validate
from bench_core.plugin.specs import resolve
from bench_core.store.records import CellRecord, Status


def point_key(built: Built) -> str:
    record = built.record
    return digest([built.content, record.name, record.size, record.summary, record.facts, record.classes])


def blocked_row(suite: str, slot: Slot, failure: Outcome) -> dict[str, Any]:
    """The one row of a slot whose dataset failed."""
    message = f"{failure.status}: {failure.message}"
    ending = {"status": Status.DATASET_FAILED, "message": message, "host": failure.host, "cell": "", "point": ""}
    return _names(suite, slot) | ending


def rows_of(suite: str, cell: Cell, name: str, record: CellRecord) -> list[dict[str, Any]]:
    """One row for each budget, or one for a failure."""
    labels = cell.data.record.labels
    row = _names(suite, cell) | {
        "cell": name,
        "status": record.status,
        "message": record.message,
        "host": record.host,
        "point": point_key(cell.data),
        "test_examples": len(labels),
        "reads": _reads(cell.method, cell.data.record.facts),
        "peak_memory_bytes": record.peak_memory_bytes,
    }
    if record.status is not Status.OK:
        return [row]
    rows = []
    for at, budget in enumerate(record.budgets):
        measured = {
            "budget": budget,
            **record.metrics[at],
            "shuffled": record.shuffled[at] if record.shuffled else None,
        }
        if record.fit_seconds is not None:
            measured |= {
                "fit_seconds": record.fit_seconds,
                "decision_seconds": record.decision_seconds[at],
                "batch_size": record.batch_size,
                "latency_seconds": record.latency_seconds[at],
                "disturbed": record.disturbed[at],
            }
        try:
            modelled = _modelled(cell.method, record, at) if cell.method.runtime else {}
        except Exception as error:
            return [row | {"status": Status.ERROR, "message": f"runtime model '{row['runtime']}': {describe(error)}"}]
        rows.append(row | measured | modelled)
    return rows


def _reads(method: Method, facts: dict[str, Any]) -> str:
    if isinstance(reads := method.spec.reads, str):
        return reads
    return " or ".join(dict.fromkeys(reads(settings, facts) for settings in method.candidates))


def _names(suite: str, slot: Slot) -> dict[str, Any]:
    return {
        "suite": suite,
        "dataset": slot.dataset,
        "size": slot.size,
        "classifier": slot.method.spec.name,
        "variant": slot.method.variant,
        "seed": slot.point.seed,
        "runtime": slot.method.runtime.name if slot.method.runtime else "",
        "budget_unit": slot.method.spec.budget or "",
    }


def _modelled(method: Method, record: CellRecord, at: int) -> dict[str, Any]:
    model, settings, workload = method.runtime, method.runtime_settings, record.workloads[at]
    assert model is not None
    if tuned := method.tune.keys() & set(names(model.settings)):
        usual = {name: mode(details[name] for details in record.details) for name in tuned}
        settings = validate(model.settings, plain(settings) | usual, f"runtime.{model.name}")
    batch, alone = (_checked(resolve(model.target)(settings, each)) for each in (workload, record.lone_workloads[at]))
    row = {
        "device_seconds": float(batch.seconds),
        "device_latency_seconds": float(alone.seconds),
        "device_fit_seconds": record.fit_seconds if batch.fit_seconds is None else float(batch.fit_seconds),
        "message": str(resolve(model.caveat)(settings, workload)) if model.caveat else "",
    }
    if method.tune and batch.fit_seconds is not None:
        row["device_fit_seconds"] = None  # The model knows of one fit, and not of the search.
    if batch.longest_stage or batch.pulses:
        row |= {"device_pulses": float(batch.pulses), "device_rate_hz": float(batch.rate_hz)}
        row |= {"device_stage": batch.longest_stage, "device_latency_stage": alone.longest_stage}
    return row


def _checked(modelled: DeviceTime | float) -> DeviceTime:
    time = modelled if isinstance(modelled, DeviceTime) else DeviceTime({"": float(modelled)})
    if not (math.isfinite(time.seconds) and time.seconds > 0):
        raise ValueError(f"a time must be positive and finite, not {time.seconds}")
    return time
