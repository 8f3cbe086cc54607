"""The parts that the answer's sentences share."""

from bench_core.analysis.soonest import Race
from bench_core.analysis.targets import Finish
from bench_core.report.formats import format_percent, format_seconds

MOST_NAMES = 4


def time_of(finish: Finish) -> str:
    return f"{format_seconds(finish.seconds)} ({format_seconds(finish.low)} to {format_seconds(finish.high)})"


def accuracy_of(finish: Finish) -> str:
    bounds = f"{format_percent(finish.accuracy_low)} to {format_percent(finish.accuracy_high)}"
    return f"{format_percent(finish.accuracy)} ({bounds})"


def budget_of(finish: Finish) -> str:
    if finish.budget is None:
        return ""
    unit = finish.budget_unit.removesuffix("s") if finish.budget == 1 else finish.budget_unit
    return f" with {finish.budget:,} {unit}"


def picked(finish: Finish, race: Race) -> list[str]:
    """A warning, if the method stands for several variants of its classifier."""
    entries = race.measured + race.disturbed + race.missed
    variants = {other.key.variant for other in entries if other.key.classifier == finish.key.classifier}
    if len(variants) < 2:
        return []
    return [
        f"That is the best of {len(variants):,} variants of {finish.key.classifier}, picked on the test examples, "
        "which flatters it."
    ]
