"""Who is soonest: in batches, for one input at a time, in total, and across sizes."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby
from math import isfinite

from bench_core.analysis.crossover import Duel, duels
from bench_core.analysis.scaling import Series
from bench_core.analysis.soonest import Race
from bench_core.analysis.totals import by_total, queries_of, reigns, total_seconds
from bench_core.report.answer.phrases import MOST_NAMES, accuracy_of, budget_of, picked, time_of
from bench_core.report.formats import (
    capitalised,
    counted,
    format_number,
    format_ratio,
    format_seconds,
    format_size,
    format_target,
    join_words,
)
from bench_core.report.views import View
from bench_core.store.study import Study

MOST_STRETCHES = 7


def in_batches(view: View) -> Iterator[str]:
    place, race = f"On {view.dataset} at {view.at(view.size)}", view.headline
    unreached = [other for other in view.final_races if race is None or other.target > race.target]
    if race is None:
        yield f"{place}, {nobody(unreached) if unreached else 'no method was timed.'}"
        return
    winner = race.measured[0]
    cost = f"{time_of(winner)} a decision{budget_of(winner)}, in batches of {format_number(view.batch_size, 6)}"
    yield from _verdict(place, race, view.metric, f"{cost}, after {format_seconds(winner.fit_seconds)} of fitting")
    yield from picked(winner, race)
    if winner.failed:
        yield f"That leaves out {counted(winner.failed, 'failed seed')} of {winner.key.method}."
    if not winner.certain:
        yield _thin_margin(race)
    rivals = len(race.measured) + len(race.missed) > 1
    lower = [other for other in reversed(view.final_races) if rivals and other.target < race.target]
    if lower and all(leader(other) == leader(race) for other in lower):
        yield "The soonest to every lower target is the same."
    elif lower:
        stretches = _stretches(lower, lambda other: format_target(other.target))
        yield f"The soonest {'; '.join(f'to {span} is {name}' for name, span in stretches)}."
    if unreached:
        yield capitalised(nobody(unreached))


def alone(view: View) -> Iterator[str]:
    race = view.lone_headline
    if race and race.winner:
        yield from _verdict(
            "For one input at a time", race, view.metric, f"{time_of(race.winner)}{budget_of(race.winner)}"
        )


def in_total(study: Study, view: View) -> Iterator[str]:
    race, queries = view.headline, queries_of(study)
    if race is None or len(race.measured) < 2:
        return
    first, second, *_ = by_total(race.measured, queries)
    totals = [format_seconds(total_seconds(finish, queries)) for finish in (first, second)]
    yield (
        f"With its fit and {format_number(queries, 10)} queries in batches, {first.key.method} costs least: "
        f"{totals[0]}, against {totals[1]} for {second.key.method}."
    )
    if len(rulers := reigns(race)) > 1:
        before, last = rulers[-2:]
        yield (
            f"Past about {format_number(last.queries, 2)} queries, {last.finish.key.method} overtakes "
            f"{before.finish.key.method}."
        )


def across_sizes(study: Study, view: View) -> Iterator[str]:
    if view.headline is None:
        return
    target = view.headline.target
    contests = [race for race in view.races if race.target == target]
    if len(contests) < 2:
        return
    stretches = _stretches(contests, lambda race: format_size(race.size))
    if len(stretches) == 1:
        yield f"The soonest to {format_target(target)} is {stretches[0][0]} at all {len(contests):,} sizes."
    elif len(stretches) <= MOST_STRETCHES:
        listed = "; ".join(f"{name} at {span}" for name, span in stretches)
        yield f"The soonest to {format_target(target)}, by size: {listed}."
    else:
        tally = Counter(leader(race) for race in contests).most_common()
        listed = join_words((f"{name} at {counted(count, 'size')}" for name, count in tally), MOST_NAMES)
        yield f"The soonest to {format_target(target)} varies with size: {listed}."
    mine = [
        duel for duel in duels(study, target) if (duel.leader.dataset, duel.leader.host) == (view.dataset, view.host)
    ]
    if mine:
        yield _crossing(next((duel for duel in mine if duel.crossover.status == "in range"), mine[0]))


def leader(race: Race) -> str:
    """The winner in a few words."""
    if race.winner is None:
        return "unknown, as the timings were disturbed" if race.disturbed else "none"
    names = sorted(finish.key.method for finish in (race.winner, *race.tied))
    if race.tied:
        return f"a tie of {join_words(names, 3)}"
    return f"{names[0]} (a close case)" if race.close else names[0]


def _verdict(opening: str, race: Race, metric: str, cost: str) -> Iterator[str]:
    name, goal = race.measured[0].key.method, format_target(race.target)
    if race.tied:
        names = join_words([name, *(finish.key.method for finish in race.tied)], MOST_NAMES)
        yield f"{opening}, {names} tie for soonest to {goal} {metric}, within error. {name} takes {cost}."
    elif len(race.measured) > 1:
        first, second, *_ = race.measured
        yield f"{opening}, {name} reaches {goal} {metric} soonest: {cost}."
        yield f"Next is {second.key.method}, which takes {format_ratio(second.seconds / first.seconds)} as long."
    elif race.missed and not race.disturbed:
        yield f"{opening}, only {name} reaches {goal} {metric}, in {cost}."
    else:
        yield f"{opening}, {name} reaches {goal} {metric}, in {cost}."
    if race.challengers:
        names = join_words((finish.key.method for finish in race.challengers), MOST_NAMES)
        yield f"The case is close: another run could favour {names}."


def _thin_margin(race: Race) -> str:
    winner, safe = race.measured[0], race.safe
    instead = "no method is, on this many test examples"
    if safe:
        instead = f"{safe.key.method} is the soonest that is, in {format_seconds(safe.seconds)}"
    return f"At {accuracy_of(winner)}, {winner.key.method} is not clearly above the target; {instead}."


def nobody(unreached: list[Race]) -> str:
    """Of races without a winner, from the highest target down."""
    if race := next((race for race in unreached if race.disturbed), None):
        names = join_words((finish.key.method for finish in race.disturbed), MOST_NAMES)
        return f"only disturbed timings reach {format_target(race.target)}, of {names}, so none is called soonest."
    race = unreached[-1]
    best = race.missed[0]
    nearest = (
        f"no method reaches {format_target(race.target)}; the nearest is {best.key.method}, at {accuracy_of(best)}."
    )
    return " ".join([nearest, *picked(best, race)])


def _crossing(duel: Duel) -> str:
    """One crossover as a sentence."""
    found, names = duel.crossover, [_series_name(duel.leader), _series_name(duel.rival)]
    sooner, later = names if found.first_is_sooner else names[::-1]
    if found.size is None:
        span = " to ".join(map(format_size, found.searched))
        return f"The fitted times of {sooner} and {later} have no crossover in the range {span}."
    if found.status == "undecided":
        return f"The fits cannot tell whether {sooner} overtakes {later}."
    size, low, high = (format_number(value) for value in found.size)
    span = f"{low} to {high}" if isfinite(found.size.low) else f"{high} or less"
    span = span if isfinite(found.size.high) else f"{low} or more, perhaps never"
    basis = "By extrapolation beyond the measured sizes" if found.status == "extrapolated" else "By the fitted times"
    return f"{basis}, {sooner} overtakes {later} at size {size} ({span})."


def _stretches(contests: list[Race], label: Callable[[Race], str]) -> list[tuple[str, str]]:
    """Each run of races with one leader, as that leader and the run's labels."""
    runs = ((name, [label(race) for race in run]) for name, run in groupby(contests, leader))
    return [(name, join_words(labels) if len(labels) < 3 else f"{labels[0]}–{labels[-1]}") for name, labels in runs]


def _series_name(series: Series) -> str:
    return f"{series.method} in modelled time" if series.clock == "modelled" else series.method
