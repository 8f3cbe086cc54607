"""The answer in half a minute: two or three sentences, and the fastest method by size and target."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

import pandas as pd

from bench_core.analysis.ranks import ranking
from bench_core.analysis.soonest import Race
from bench_core.report.answer import device
from bench_core.report.answer.across import rank_sentences
from bench_core.report.answer.phrases import MOST_NAMES, variants_in
from bench_core.report.answer.soonest import nobody
from bench_core.report.blocks import Table, Verdict
from bench_core.report.formats import (
    capitalised,
    counted,
    format_ratio,
    format_seconds,
    format_size,
    format_target,
    join_words,
)
from bench_core.report.views import View, spread, views
from bench_core.store.study import Study

MOST_TARGETS = 5
MOST_SIZES = 10


def verdict(study: Study) -> Verdict:
    if not (found := views(study)):
        return Verdict("No cell finished, so there is no answer.")
    sentences = _of_one(found[0]) if len(found) == 1 else _of_several(study, found)
    return Verdict(" ".join([*sentences, *device.verdict(found)]))


def _of_one(view: View) -> Iterator[str]:
    place = f"At {view.at(view.size)}" if len(view.sizes) > 1 else f"On {view.dataset}"
    if (race := view.headline) is None:
        yield f"{place}, {nobody(view.final_races) if view.final_races else 'no method was timed.'}"
        return
    winner, *others = race.measured
    goal, cost = f"{format_target(race.target)} {view.metric}", f"{format_seconds(winner.seconds)} a decision"
    if race.target < view.final_races[0].target:
        goal += ", the highest target reached"
    if race.tied:
        names = join_words((finish.key.method for finish in (winner, *race.tied)), MOST_NAMES)
        yield f"{place}, {names} tie for the fastest to {goal}: about {cost}."
    elif others:
        yield (
            f"{place}, {winner.key.method} is the fastest to {goal}: {cost}, where "
            f"{others[0].key.method} takes {format_ratio(others[0].seconds / winner.seconds)} as long."
        )
    else:
        only = "only " if race.missed and not race.disturbed else ""
        yield f"{place}, {only}{winner.key.method} reaches {goal}: {cost}."
    if doubts := list(_doubts(view, race)):
        yield f"{capitalised('; '.join(doubts))}."


def _doubts(view: View, race: Race) -> Iterator[str]:
    winner, lone = race.measured[0], view.lone_headline
    if not winner.certain:
        yield f"the {view.metric} of {winner.key.method} is not clearly above that target"
    elif race.challengers:
        yield f"another run could favour {join_words((each.key.method for each in race.challengers), MOST_NAMES)}"
    if variants := variants_in(race, winner):
        yield f"that is the best of {variants:,} variants, picked on the test examples, which flatters it"
    if lone and lone.winner and winner.key not in [finish.key for finish in (lone.winner, *lone.tied)]:
        yield f"for one input at a time, in place of a batch, {lone.winner.key.method} is faster"


def _of_several(study: Study, found: list[View]) -> Iterator[str]:
    ranks, _, tests = ranking(study)
    yield from islice(rank_sentences(study), 1)
    if level := [test.second for test in tests if test.first == ranks.index[0] and not test.different]:
        yield f"The test does not show {ranks.index[0]} to lead {join_words(level, MOST_NAMES)} by more than luck."
    winners = Counter(view.headline.measured[0].key.method for view in found if view.headline)
    if winners:
        listed = join_words(
            (f"{name} on {counted(count, 'dataset')}" for name, count in winners.most_common()), MOST_NAMES
        )
        yield f"The fastest to a dataset's highest reached target is {listed}."


def fastest(study: Study, most_targets: int = MOST_TARGETS) -> Table | None:
    """A row for each size, or for each of several datasets, and a column for each target that is reached."""
    found = [view for view in views(study) if view.races]
    if not (reached := sorted({race.target for view in found for race in view.races if race.winner})):
        return None
    targets = {format_target(target): target for target in reached[-most_targets:]}
    label, rows = capitalised(study.size_label), []
    for view in found:
        races = {(race.size, race.target): race for race in view.races}
        sizes = spread(sorted({size for size, _ in races}), MOST_SIZES) if len(found) == 1 else [view.size]
        for size in sizes:
            row: dict[str, Any] = {label: size} if len(found) == 1 else {"Dataset": view.dataset}
            for heading, target in targets.items():
                row |= _cell(heading, races[size, target])
            rows.append(row)
    formats: dict[str, Any] = {label: format_size}
    for heading in targets:
        formats |= {f"{heading} seconds": format_seconds, f"{heading} close": lambda close: "*" if close else ""}
    caption = (
        f"The fastest method to each target of {found[0].metric}, with its measured time for a decision in a batch. "
        "A dash means that none reaches it, and * that another run could well name another."
    )
    asides = {heading: [f"{heading} seconds", f"{heading} close"] for heading in targets}
    return Table("fastest", caption, pd.DataFrame(rows), formats, asides=asides, not_in_latex=list(targets)[:-4])


def _cell(heading: str, race: Race) -> dict[str, Any]:
    name, seconds = "disturbed" if race.disturbed else None, float("nan")
    if race.winner:
        name, seconds = race.winner.key.method, race.winner.seconds
    return {heading: name, f"{heading} seconds": seconds, f"{heading} close": race.close}
