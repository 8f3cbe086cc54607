"""What it would take for the device to win."""

from math import isfinite

from bench_core.analysis.pulse_rates import tie_rate_table
from bench_core.report.blocks import Block, Section, Table
from bench_core.report.formats import format_number, format_rate, format_ratio, format_seconds, format_target
from bench_core.report.tables import Field, table_of
from bench_core.store.study import Study


def to_win(study: Study) -> Section | None:
    if not (tables := [table for alone in (True, False) if (table := _table(study, alone))]):
        return None
    blocks: list[Block] = [
        "The modelled pulse rate at which the device's best method ties with the soonest measured one. It is "
        '"never" where the stages that no pulse rate shortens already take longer, and then the longest of them is '
        "named; or where no method on the device reaches the target. A device answers one query at a time, so that is "
        "its best case."
    ]
    for machine in study.provenance.get("real_machines", {}).values():
        blocks.append(
            f"The real machine is {machine['name']}, which is reported to run at {format_rate(machine['rate_hz'])}."
        )
    return Section("What the device would need", [*blocks, *tables])


def _table(study: Study, alone: bool) -> Table | None:
    if (frame := tie_rate_table(study, alone)).empty:
        return None
    real = {name: machine["rate_hz"] for name, machine in study.provenance.get("real_machines", {}).items()}
    possible = frame["rate_hz"].map(isfinite)
    frame = frame.assign(ratio=frame["rate_hz"].where(possible) / frame["runtime"].map(real).astype("float64"))
    return table_of(
        study,
        "tie_rates_alone" if alone else "tie_rates",
        "For one input at a time." if alone else "Per input in a batch.",
        frame.replace("", None).sort_values(
            ["dataset", "host", "size", "target"], ascending=[True, True, False, False]
        ),
        Field("target", "Target", format_target),
        Field("rival", "Soonest"),
        Field("rival_seconds", "Measured", format_seconds),
        Field("method", "On the device"),
        Field("pulses", "Pulses", format_number),
        Field("fixed_seconds", "Other stages", format_seconds),
        Field("rate_hz", "Ties at", _rate),
        Field("ratio", "Over the real rate", format_ratio),
        Field("obstacle", "Forbidden by"),
        folded=not alone,
    )


def _rate(hertz: float) -> str:
    if not isfinite(hertz):
        return "never"
    return format_rate(hertz) if hertz else "any rate"
