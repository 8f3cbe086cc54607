"""The total cost of a fit and many decisions, and the number of them at which one method overtakes another."""

from math import inf
from typing import NamedTuple

from bench_core.analysis.soonest import MOST_TIED_RATIO, Race
from bench_core.analysis.targets import Finish
from bench_core.store.study import Study


class Reign(NamedTuple):
    """A method that is the cheapest from some number of queries on, until the next one overtakes it."""

    finish: Finish
    queries: float


def queries_of(study: Study) -> float:
    return float(study.config.get("queries", 1e6))  # Format 1 has no such setting.


def total_seconds(finish: Finish, queries: float) -> float:
    return finish.fit_seconds + queries * finish.seconds


def by_total(finishes: list[Finish], queries: float) -> list[Finish]:
    """Those whose fit is timed, the cheapest first."""
    known = (finish for finish in finishes if finish.fit_seconds >= 0)
    return sorted(known, key=lambda finish: total_seconds(finish, queries))


def overtakes_at(first: Finish, second: Finish) -> float:
    """The number of queries past which `first` costs less than `second`; infinite if its decisions are no quicker."""
    gain = second.seconds - first.seconds
    return max(first.fit_seconds - second.fit_seconds, 0.0) / gain if gain > 0 else inf


def reigns(race: Race) -> list[Reign]:
    """The cheapest measured methods, from one query to ever more."""
    if race.winner is None:
        return []
    least = min(total_seconds(finish, 1) for finish in race.measured)
    # A fit is timed once, so of those that start about level, the one with the quickest decisions starts.
    found = [Reign(next(each for each in race.measured if total_seconds(each, 1) <= MOST_TIED_RATIO * least), 1)]
    while True:
        ruler = found[-1].finish
        successor = min(race.measured, key=lambda finish: (overtakes_at(finish, ruler), finish.seconds))
        if overtakes_at(successor, ruler) == inf:
            return found
        found.append(Reign(successor, overtakes_at(successor, ruler)))
