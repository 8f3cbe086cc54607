"""The parts that the answer's sentences share."""

from collections.abc import Iterator

from bench_core.analysis.soonest import Race
from bench_core.analysis.targets import Finish
from bench_core.report.formats import format_budget, format_percent, format_seconds

MOST_NAMES = 4


def time_of(finish: Finish) -> str:
    return f"{format_seconds(finish.seconds)} ({format_seconds(finish.low)} to {format_seconds(finish.high)})"


def accuracy_of(finish: Finish) -> str:
    bounds = f"{format_percent(finish.accuracy_low)} to {format_percent(finish.accuracy_high)}"
    return f"{format_percent(finish.accuracy)} ({bounds})"


def budget_of(finish: Finish) -> str:
    return "" if finish.budget is None else f" with {format_budget(finish.budget, finish.budget_unit)}"


def variants_in(race: Race, finish: Finish) -> int:
    """How many variants of the method's classifier ran; 0 if it is the only one."""
    entries = race.measured + race.disturbed + race.missed
    variants = {other.key.variant for other in entries if other.key.classifier == finish.key.classifier}
    return len(variants) if len(variants) > 1 else 0


def picked(finish: Finish, race: Race) -> Iterator[str]:
    """A warning, if the method stands for several variants of its classifier."""
    if variants := variants_in(race, finish):
        yield (
            f"That is the best of {variants:,} variants of {finish.key.classifier}, picked on the test examples, "
            "which flatters it."
        )
