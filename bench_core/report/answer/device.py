"""Whether a modelled device changes the answer, and what it would take."""

from collections.abc import Iterator
from math import isfinite

from bench_core.analysis.evidence import grouped
from bench_core.analysis.pulse_rates import TieRate, tie_rates
from bench_core.analysis.soonest import Race
from bench_core.report.answer.phrases import MOST_NAMES, budget_of, picked, time_of
from bench_core.report.formats import (
    counted,
    format_rate,
    format_ratio,
    format_seconds,
    format_size,
    format_target,
    join_words,
)
from bench_core.report.views import View
from bench_core.store.study import Study


def sentences(study: Study, view: View) -> Iterator[str]:
    if not any(row.clock == "modelled" for row in view.times):
        return
    batches, singles = (
        [race for race in races if race.device and race.winner] for races in (view.races, view.lone_races)
    )
    if not batches:
        if any(race.disturbed for race in view.races):
            yield "No undisturbed timing shows whether the modelled device changes the answer."
        else:
            yield "The modelled device does not change the answer: no method that runs on it reaches any target."
        return
    every = {race.device for race in batches + singles}
    if "sooner" in every:
        yield "The modelled device changes the answer."
    elif every == {"later"}:
        yield "The modelled device does not change the answer."
    else:
        yield "The modelled device is never clearly sooner."
    yield f"In batches, it is {_tally(batches)} of size and target that it reaches."
    if singles:
        yield f"For one input at a time, it is {_tally(singles)}."
    race = max(
        singles or batches, key=lambda race: (race.device == "sooner", race.device != "later", race.target, race.size)
    )
    yield from _example(race, bool(singles))
    for rate in tie_rates(study, bool(singles)):
        if rate[:4] == (race.dataset, race.size, race.host, race.target) and race.device != "sooner":
            yield _tie(study, rate)
    yield from _caveats(study, view)


def _tie(study: Study, rate: TieRate) -> str:
    if not isfinite(rate.rate_hz):
        fixed = format_seconds(rate.fixed_seconds)
        return f"No pulse rate would tie: it needs {fixed} besides its pulses, above all for {rate.obstacle}."
    if not rate.rate_hz:
        return "Its pulse rate makes no difference there."
    sentence = f"It would tie at a pulse rate of {format_rate(rate.rate_hz)}"
    if machine := study.provenance.get("real_machines", {}).get(rate.runtime):
        real = machine["rate_hz"]
        sentence += f", {format_ratio(rate.rate_hz / real)} the {format_rate(real)} of {machine['name']}"
    return f"{sentence}."


def _tally(races: list[Race]) -> str:
    words = {"sooner": "sooner", "later": "later"}
    counts = grouped(races, lambda race: words.get(race.device or "", "too close to call"))
    if len(counts) == 1 and len(races) > 1:
        return f"{next(iter(counts))} in all {len(races):,} cases"
    listed = join_words(f"{word} in {len(cases):,}" for word, cases in sorted(counts.items(), reverse=True))
    return f"{listed} of the {counted(len(races), 'case')}"


def _example(race: Race, alone: bool) -> Iterator[str]:
    device, rival = race.modelled[0], race.measured[0]
    doubt = "" if device.certain else "; its accuracy is not clearly above that target"
    yield (
        f"At size {format_size(race.size)}{', for one input' if alone else ''}, {device.key.method} would reach "
        f"{format_target(race.target)} in a modelled {time_of(device)}{budget_of(device)}, against a measured "
        f"{time_of(rival)} for {rival.key.method}{doubt}."
    )
    yield from picked(device, race)


def _caveats(study: Study, view: View) -> Iterator[str]:
    modelled = study.results[(study.results["dataset"] == view.dataset) & study.results["device_seconds"].notna()]
    cells = modelled.drop_duplicates(["size", "classifier", "variant", "seed"], keep="last")
    for caveat, count in cells.loc[cells["message"] != "", "message"].value_counts().head(MOST_NAMES).items():
        yield f"In {count:,} of {counted(len(cells), 'cell')} the modelled time is hypothetical: {caveat}."
