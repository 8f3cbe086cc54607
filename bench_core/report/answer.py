"""The study's answer in sentences, for the terminal and for the top of the page."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby
from math import isfinite

from bench_core.analysis.comparison import control_comparisons
from bench_core.analysis.crossover import Duel, duels
from bench_core.analysis.evidence import gather, grouped
from bench_core.analysis.scaling import Series
from bench_core.analysis.soonest import Race
from bench_core.analysis.targets import Finish
from bench_core.report.blocks import Notice
from bench_core.report.formats import (
    counted,
    format_number,
    format_percent,
    format_ratio,
    format_seconds,
    format_size,
    format_target,
    join_words,
)
from bench_core.report.views import View, all_views, views
from bench_core.store.study import Study

MOST_NAMES = 4


def paragraphs(study: Study) -> list[str]:
    """Who is soonest, whether a device or a shortcut changes that, and what to be wary of."""
    found = [] if views(study) else ["No cell finished, so there is no answer."]
    for view in views(study):
        parts = [_soonest(view), _across_sizes(study, view), _device(study, view), shortcut(study, view)]
        texts = [text for part in parts if (text := " ".join(part))]
        found += texts if len(views(study)) == 1 else [" ".join(texts)]
    return [*found, *map(Notice, _cautions(study))]


def shortcut(study: Study, view: View) -> Iterator[str]:
    """Which methods are not shown to beat the suite's control."""
    if not (control := study.config.get("control")):
        return
    tests = grouped((row for row in control_comparisons(study) if row.dataset == view.dataset), lambda row: row.first)
    if not tests:
        if any(row.key.classifier != control for row in view.scores):
            yield f"There is no shortcut check, as the control {control} has no result to compare with."
        return
    sizes = len({row.size for rows in tests.values() for row in rows})
    wins = {method: sum(row.beats for row in rows) for method, rows in tests.items()}
    losers = [method for method, count in wins.items() if not count]
    winners = [
        method + f" (at {count} of {len(tests[method])} sizes)" * (count < len(tests[method]))
        for method, count in sorted(wins.items(), key=lambda entry: -entry[1])
        if count
    ]
    anywhere = " at any size" * (sizes > 1)
    if not winners:
        yield f"Shortcut check: no method is shown to beat the control {control}{anywhere}."
    elif not losers:
        yield f"Shortcut check: the control {control} is beaten by {join_words(winners, 6)}."
    else:
        yield f"Shortcut check: the control {control} is beaten only by {join_words(winners, 6)}."
        yield f"Not shown to beat it{anywhere}: {join_words(losers, 6)}."


def crossing(duel: Duel) -> str:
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


def _soonest(view: View) -> Iterator[str]:
    place, race = f"On {view.dataset} at {view.at(view.size)}", view.headline
    unreached = [other for other in view.final_races if race is None or other.target > race.target]
    if race is None:
        yield f"{place}, {_nobody(unreached[-1])}"
        return
    winner, goal = race.measured[0], format_target(race.target)
    cost = f"{_time(winner)} a decision{_budget(winner)}, after {format_seconds(winner.fit_seconds)} of fitting"
    if race.tied:
        names = join_words((finish.key.method for finish in (winner, *race.tied)), MOST_NAMES)
        yield f"{place}, {names} tie for soonest to {goal} accuracy, within error. {winner.key.method} takes {cost}."
    elif len(race.measured) > 1:
        second = race.measured[1]
        yield f"{place}, {winner.key.method} reaches {goal} accuracy soonest: {cost}."
        yield f"Next is {second.key.method}, which takes {format_ratio(second.seconds / winner.seconds)} as long."
    else:
        yield f"{place}, {'only ' * bool(race.missed)}{winner.key.method} reaches {goal} accuracy, in {cost}."
    yield from _doubts(view, race)
    rivals = len(race.measured) + len(race.missed) > 1
    lower = [other for other in reversed(view.final_races) if rivals and other.target < race.target]
    if lower and all(_leader(other) == _leader(race) for other in lower):
        yield "The soonest to every lower target is the same."
    elif lower:
        stretches = _stretches(lower, lambda other: format_target(other.target))
        yield f"The soonest {'; '.join(f'to {span} is {name}' for name, span in stretches)}."
    if unreached:
        yield _nobody(unreached[-1]).replace("no", "No", 1)


def _nobody(race: Race) -> str:
    best = race.missed[0]
    return f"no method reaches {format_target(race.target)}; the nearest is {best.key.method}, at {_accuracy(best)}."


def _doubts(view: View, race: Race) -> Iterator[str]:
    winner = race.measured[0]
    if winner.failed:
        yield f"That leaves out {counted(winner.failed, 'failed seed')} of {winner.key.method}."
    if not winner.certain:
        safe = race.safe and f"{race.safe.key.method} is the soonest that is, in {format_seconds(race.safe.seconds)}"
        yield (
            f"At {_accuracy(winner)}, {winner.key.method} is not clearly above the target; "
            f"{safe or 'no method is, on this many test examples'}."
        )
    quicker = {row.key for row in view.times if row.final and row.clock == "measured" and row.high < winner.low}
    if close := [finish.key.method for finish in race.missed if not finish.certain and finish.key in quicker]:
        yield f"Quicker, and short of the target only within error: {join_words(close, MOST_NAMES)}."


def _across_sizes(study: Study, view: View) -> Iterator[str]:
    if view.headline is None:
        return
    target = view.headline.target
    contests = [race for race in view.races if race.target == target]
    if len(contests) < 2:
        return
    stretches = _stretches(contests, lambda race: format_size(race.size))
    if len(stretches) == 1:
        yield f"The soonest to {format_target(target)} is {stretches[0][0]} at all {len(contests):,} sizes."
    elif len(stretches) <= MOST_NAMES:
        listed = "; ".join(f"{name} at {span}" for name, span in stretches)
        yield f"The soonest to {format_target(target)}, by size: {listed}."
    else:
        tally = Counter(_leader(race) for race in contests).most_common()
        listed = join_words((f"{name} at {counted(count, 'size')}" for name, count in tally), MOST_NAMES)
        yield f"The soonest to {format_target(target)} varies with size: {listed}."
    mine = [
        duel for duel in duels(study, target) if (duel.leader.dataset, duel.leader.host) == (view.dataset, view.host)
    ]
    if mine:
        yield crossing(next((duel for duel in mine if duel.crossover.status == "in range"), mine[0]))


def _device(study: Study, view: View) -> Iterator[str]:
    if not any(row.clock == "modelled" for row in view.times):
        return
    by_verdict = grouped(view.races, lambda race: race.device)
    sooner, tied, later = (by_verdict.get(verdict, []) for verdict in ("sooner", "tied", "later"))
    if not (sooner or tied or later):
        yield "The modelled device does not change the answer: no method that runs on it reaches any target."
        return
    cases = f"the {counted(len(sooner) + len(tied) + len(later), 'case')} of size and target that it reaches"
    if sooner:
        yield f"The modelled device changes the answer in {len(sooner):,} of {cases}."
    elif tied:
        yield (
            f"The modelled device is never clearly sooner. Of {cases}, it is later in {len(later):,} and too close "
            f"to call in {len(tied):,}."
        )
    else:
        yield f"The modelled device does not change the answer: it is later in {'each of ' * (len(later) > 1)}{cases}."
    race = max(sooner or tied or later, key=lambda race: (race.target, race.size))
    device, rival = race.modelled[0], race.measured[0]
    yield (
        f"At size {format_size(race.size)}, {device.key.method} would reach {format_target(race.target)} in a modelled "
        f"{_time(device)}{_budget(device)}, against a measured {_time(rival)} for "
        f"{rival.key.method}{'' if device.certain else '; its accuracy is not clearly above that target'}."
    )
    modelled = study.results[(study.results["dataset"] == view.dataset) & study.results["device_seconds"].notna()]
    cells = modelled.drop_duplicates(["size", "classifier", "variant", "seed"], keep="last")
    for caveat, count in cells.loc[cells["message"] != "", "message"].value_counts().head(MOST_NAMES).items():
        yield f"In {count:,} of {counted(len(cells), 'cell')} the modelled time is hypothetical: {caveat}."


def _cautions(study: Study) -> Iterator[str]:
    cells = study.results.drop_duplicates(["dataset", "size", "classifier", "variant", "seed"])
    if len(failed := study.failed):
        causes = ", ".join(f"{count:,} {status}" for status, count in failed["status"].value_counts().items())
        yield (
            f"{len(failed):,} of {counted(len(cells), 'cell')} failed ({causes}), of "
            f"{join_words(failed['classifier'].unique(), MOST_NAMES)}. They count toward no accuracy or time."
        )
    for name, cause in study.provenance.get("left_out", {}).items():
        yield f"The suite's classifier {name} was left out, as {cause}"
    outcomes = [outcome for method in gather(study) for outcome in method.outcomes]
    if len(hosts := {outcome.host for outcome in outcomes}) > 1:
        shown = join_words(dict.fromkeys(view.host for view in views(study)))
        yield (
            f"Cells ran on {len(hosts):,} hosts, whose times are never pooled or compared. The answer covers only what "
            f"was timed on {shown}; the tables give every host."
        )
    if (concurrent := max((outcome.origin.concurrent_cells for outcome in outcomes), default=1)) > 1:
        yield f"Up to {concurrent} cells ran at once, which disturbs timings. To publish, use workers=1 rerun=true."
    if hidden := len(all_views(study)) - len(views(study)):
        yield f"Sentences and figures leave out {counted(hidden, 'more dataset')}; the tables cover all."


def _leader(race: Race) -> str:
    if race.winner is None:
        return "none"
    names = sorted(finish.key.method for finish in (race.winner, *race.tied))
    return names[0] if len(names) == 1 else f"a tie of {join_words(names, 3)}"


def _stretches(contests: list[Race], label: Callable[[Race], str]) -> list[tuple[str, str]]:
    """Each run of races with one leader, as that leader and the run's labels."""
    runs = ((name, [label(race) for race in run]) for name, run in groupby(contests, _leader))
    return [(name, join_words(labels) if len(labels) < 3 else f"{labels[0]}–{labels[-1]}") for name, labels in runs]


def _time(finish: Finish) -> str:
    return f"{format_seconds(finish.seconds)} ({format_seconds(finish.low)} to {format_seconds(finish.high)})"


def _accuracy(finish: Finish) -> str:
    bounds = f"{format_percent(finish.accuracy_low)} to {format_percent(finish.accuracy_high)}"
    return f"{format_percent(finish.accuracy)} ({bounds})"


def _budget(finish: Finish) -> str:
    if finish.budget is None:
        return ""
    return (
        f" with {finish.budget:,} {finish.budget_unit.removesuffix('s') if finish.budget == 1 else finish.budget_unit}"
    )


def _series_name(series: Series) -> str:
    return series.method + " in modelled time" * (series.clock == "modelled")
