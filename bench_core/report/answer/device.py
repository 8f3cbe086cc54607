"""Whether a modelled device changes the answer, and what it would take."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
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


def verdict(found: Sequence[View]) -> Iterator[str]:
    """One sentence on all these datasets, if a device was modelled."""
    if not any(row.clock == "modelled" for view in found for row in view.times):
        return
    cases = _contested(race for view in found for race in view.races + view.lone_races)
    outcomes = Counter(race.device for race in cases)
    if not cases and any(race.disturbed for view in found for race in view.races):
        yield "No undisturbed timing shows whether the modelled device changes the answer."
    elif not cases:
        yield "The modelled device does not change the answer: no method that runs on it reaches any target."
    elif outcomes["sooner"]:
        yield (
            f"The modelled device changes the answer: it would be faster in {outcomes['sooner']:,} of the "
            f"{counted(len(cases), 'case')} that it reaches, counting each size and target in batches and alone."
        )
    elif outcomes["later"] == len(cases):
        least = format_ratio(min(race.modelled[0].seconds / race.measured[0].seconds for race in cases))
        yield f"The modelled device does not change the answer: at best, it takes {least} as long as the fastest."
    else:
        yield "The modelled device is never clearly faster."


def description(study: Study) -> Iterator[str]:
    """What each device is, and what it could not really do."""
    summaries = study.provenance.get("summaries", {}).get("runtimes", {})
    modelled = study.finished.dropna(subset="device_seconds")
    for name, rows in modelled.groupby("runtime"):
        rates = join_words(map(format_rate, sorted(rows["device_rate_hz"].dropna().unique())))
        at = f", at a pulse rate of {rates}" if rates else ""
        yield f"The device, {name}, is modelled and not measured{at}. {summaries.get(name, '')}".rstrip()
    cells = modelled.drop_duplicates(["dataset", "size", "classifier", "variant", "seed"], keep="last")
    for caveat, count in cells.loc[cells["message"] != "", "message"].value_counts().head(MOST_NAMES).items():
        yield f"In {count:,} of {counted(len(cells), 'cell')} the modelled time is hypothetical: {caveat}."


def _contested(races: Iterable[Race]) -> list[Race]:
    return [race for race in races if race.device and race.winner]


def sentences(study: Study, view: View) -> Iterator[str]:
    yield from verdict([view])
    if not (batches := _contested(view.races)):
        return
    singles = _contested(view.lone_races)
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
