"""What differs between two runs, in sentences."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from bench_core.analysis.changes import Change
from bench_core.analysis.evidence import gather
from bench_core.analysis.soonest import Race, races
from bench_core.metrics import METRIC_NAMES
from bench_core.plugin.tuning import flattened
from bench_core.report.formats import counted, format_ratio, format_size, format_target, join_words
from bench_core.store.study import Study

_OF_NO_EFFECT = {"description", "glossary", "output", "export", "rerun", "dry_run", "classifiers"}
"""Settings that change no result, or whose effect has a sentence of its own."""
_SETTING = {"commit": "commit", "cpu": "processor", "python": "Python"}


def differences(old: Study, new: Study, found: list[Change]) -> Iterator[str]:
    """First what was done differently, and then what came of it."""
    yield f"Settings: {_listed(_settings(old, new), _settings(new, old)) or 'the same'}."
    yield f"Code and machine: {_listed(_code(old), _code(new)) or 'the same, as far as the runs record them'}."
    for title, names in (("Methods", _methods), ("Datasets and sizes", _points)):
        only = {"before": names(old) - names(new), "after": names(new) - names(old)}
        if parts := [f"only {when}, {join_words(sorted(own))}" for when, own in only.items() if own]:
            yield f"{title}: {'; '.join(parts)}."
    if old.metric == new.metric:
        yield from _results(METRIC_NAMES[new.metric], found)
        yield _verdict(old, new)


def _settings(study: Study, other: Study) -> dict[str, Any]:
    """What the other run sets within a method that both have, as for an `estimator` or a `tune`, is "unset" here."""
    own = {name: value for name, value in flattened(study.config) if name.partition(".")[0] not in _OF_NO_EFFECT}
    methods = []
    for name, settings in study.config.get("classifier", {}).items():
        methods.append(f"classifier.{name}")
        methods += [f"classifier.{name}.variants.{variant}" for variant in settings.get("variants") or {}]
    for name, _ in flattened(other.config):
        method = re.match(r"classifier\.[^.]+(\.variants\.[^.]+)?", name)
        if method and method[0] in methods:
            own.setdefault(name, "unset")
    return own


def _code(study: Study) -> dict[str, Any]:
    libraries = {name: version for name, version in study.provenance.get("versions", {}).items() if name != "python"}
    return {title: study.provenance.get(name) for name, title in _SETTING.items()} | libraries


def _listed(before: dict[str, Any], after: dict[str, Any]) -> str:
    """What only one run has belongs to a method or a library that only it used."""
    changed = [name for name in before if name in after and before[name] != after[name]]
    return join_words((f"{name} from {before[name]} to {after[name]}" for name in changed), most=20)


def _methods(study: Study) -> set[str]:
    return {method.key.method for method in gather(study)}


def _points(study: Study) -> set[str]:
    return {f"{method.key.dataset} at {format_size(method.key.size)}" for method in gather(study)}


def _results(metric: str, found: list[Change]) -> Iterator[str]:
    if not found:
        yield "No method has a dataset, size and budget in common, so no result is compared."
        return
    tested = [change for change in found if change.test]
    sentence = f"Of {counted(len(found), 'shared result')}, {len(tested):,} were scored on the same test examples"
    changed = _named(change for change in tested if change.test and change.test.different)
    yield f"{sentence}; {metric} changed significantly for {changed or 'none'}." if tested else f"{sentence}."
    for clock in ("measured", "modelled"):
        ratios = [(change, getattr(change, clock)) for change in found]
        if compared := [(change, ratio) for change, ratio in ratios if ratio.value > 0]:
            clear = [
                f"{_named([change])} ({format_ratio(ratio.value)})" for change, ratio in compared if ratio.is_clear
            ]
            among = counted(len(compared), f"{clock} time")
            yield f"Of {among}, these changed beyond error: {join_words(clear) or 'none'}."


def _named(found: Iterable[Change]) -> str:
    return join_words(f"{change.key.method} at size {format_size(change.key.size)}" for change in found)


def _verdict(old: Study, new: Study) -> str:
    earlier = {(race.dataset, race.size, race.target): race for race in races(old)}
    shared = [
        (earlier[place], race) for race in races(new) if (place := (race.dataset, race.size, race.target)) in earlier
    ]
    shared = [pair for pair in shared if all(race.winner or not race.disturbed for race in pair)]
    if not shared:
        return "The verdict: the runs have no size and target in common, or none that was timed undisturbed."
    moved = [
        f"to {format_target(after.target)} at size {format_size(after.size)}, "
        f"from {_winner(before)} to {_winner(after)}{' (a close case)' if before.close or after.close else ''}"
        for before, after in reversed(shared)
        if _winner(before) != _winner(after)
    ]
    cases = f"{counted(len(shared), 'shared case')} of size and target"
    if not moved:
        return f"The verdict: the soonest method is the same in all {cases}."
    return f"The verdict: the soonest method differs in {len(moved)} of {cases}, such as {'; '.join(moved[:3])}."


def _winner(race: Race) -> str:
    return race.winner.key.method if race.winner else "none"
