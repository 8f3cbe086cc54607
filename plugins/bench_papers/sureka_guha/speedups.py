"""The modelled device's lead over each classical rival, at the best accuracy that both reach."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from bench_core import Study
from bench_core.analysis import time_table, time_to_target
from bench_papers.sureka_guha.methods import EXACT, LIMITED_SEARCHES, SPECTRAL_LC, list_methods

LADDER = tuple(percent / 100 for percent in range(52, 101))
PLACE = ["dataset", "size", "host"]
LIBRARY = "spectral_lc at library speed (extrapolated)"
COMPILED = "compiled spectral_lc"
LEARNER = "the soonest classical learner"
SAMPLER = "our own sampler"
SEARCH = "a limited search"
SOLVER = "the exact solver"
COLUMNS = [*PLACE, "rival", "target", "device_method", "shots", "device_seconds", "rival_method", "rival_seconds"]
COLUMNS += ["rival_basis", "ratio", "best_ratio"]


def speedup_table(study: Study, device_methods: list[str], targets: tuple[float, ...] = LADDER) -> pd.DataFrame:
    """A row for each place and rival that ran, at the highest of `targets` that both sides reach above chance.

    Each side is its soonest method there. `ratio` is the rival's time over the device's modelled time, and is missing
    where no target is shared. `rival_basis` says whether the rival's time is measured or extrapolated.
    `best_ratio` is the largest at any shared target. "Our own sampler" is the
    device's method and shots, simulated.
    """
    methods = list_methods(study)
    measured, modelled = (time_to_target(study, targets, clock) for clock in ("measured", "modelled"))
    measured, modelled = (_without_luck(study, each) for each in (measured, modelled))
    measured = measured.assign(basis="measured")
    searches = [form.classifier for form in LIMITED_SEARCHES]
    others = [EXACT.classifier, *searches, study.config.get("control"), *modelled["classifier"]]
    compiled = measured[measured["method"].isin(SPECTRAL_LC.having(engine="compiled").among(methods))]
    library = SPECTRAL_LC.having(engine="library").among(methods)
    deciding = measured[measured["method"].isin(library)] if compiled.empty else compiled
    rivals = {
        LIBRARY: _at_library_speed(study, library, deciding),
        COMPILED: compiled,
        LEARNER: measured[~measured["classifier"].isin(others)],
        SAMPLER: measured[measured["method"].isin(device_methods)],
        SEARCH: measured[measured["classifier"].isin(searches)],
        SOLVER: measured[measured["classifier"] == EXACT.classifier],
    }
    rows = _rows(modelled[modelled["method"].isin(device_methods)], rivals)
    numbers = dict.fromkeys(["target", "ratio", "best_ratio"], "float64") | {"shots": "Int64"}
    return pd.DataFrame(rows, columns=COLUMNS).astype(numbers)


def _rows(device: pd.DataFrame, rivals: dict[str, pd.DataFrame]) -> Iterator[dict[str, Any]]:
    by_place = {name: dict(list(finishes.groupby(PLACE))) for name, finishes in rivals.items()}
    for place, own in device.groupby(PLACE):
        for name, finishes in by_place.items():
            if place not in finishes:
                continue
            row: dict[str, Any] = dict(zip(PLACE, place, strict=True), rival=name)
            ours, theirs = (list(side[side["reached"]].itertuples()) for side in (own, finishes[place]))
            shared = {each.target for each in ours} & {each.target for each in theirs}
            races = [_race(ours, theirs, target) for target in sorted(shared)]
            yield row | (races[-1] | {"best_ratio": max(race["ratio"] for race in races)} if races else {})


def _race(ours: list[Any], theirs: list[Any], target: float) -> dict[str, Any]:
    device = _soonest(ours, target)
    # Our own sampler is met on the device's own method.
    rival = _soonest([each for each in theirs if each.method == device.method] or theirs, target)
    return {
        "target": target,
        "device_method": device.method,
        "shots": device.budget,
        "device_seconds": device.seconds,
        "rival_method": rival.method,
        "rival_seconds": rival.seconds,
        "rival_basis": rival.basis,
        "ratio": rival.seconds / device.seconds,
    }


def _soonest(finishes: list[Any], target: float) -> Any:
    return min((each for each in finishes if each.target == target), key=lambda each: each.seconds)


def _without_luck(study: Study, finishes: pd.DataFrame) -> pd.DataFrame:
    """A low target counts as reached only if the accuracy's interval excludes always naming the commonest class."""
    points = study.finished.drop_duplicates("point")
    shares = [
        np.bincount(labels).max() / len(labels) for labels in (study.point(key).labels for key in points["point"])
    ]
    chance = points.assign(chance=shares).groupby(["dataset", "size"], as_index=False)["chance"].mean()
    finishes = finishes.merge(chance)
    counts = finishes["reached"] & ~finishes["disturbed"]
    return finishes.assign(reached=counts & (finishes["accuracy_low"] > finishes["chance"]))


def _at_library_speed(study: Study, names: list[str], compiled: pd.DataFrame) -> pd.DataFrame:
    """Both engines decide alike. So the library runs a few trials only, and a line extends its time to more."""
    times = time_table(study).query("not disturbed")
    if not times["method"].isin(names[:1]).any():
        return compiled.iloc[:0]
    lines = []
    for place, own in times[times["method"] == names[0]].groupby(PLACE):
        trials, seconds = own["budget"].to_numpy(float), own["seconds"].to_numpy()
        slope = seconds[-1] / trials[-1]
        if len(own) > 1 and seconds[-1] > seconds[0]:
            slope = min(slope, (seconds[-1] - seconds[0]) / (trials[-1] - trials[0]))
        lines.append((*place, slope, seconds[-1] - slope * trials[-1]))
    scaled = compiled.merge(pd.DataFrame(lines, columns=[*PLACE, "slope", "start"]))
    seconds = scaled["start"] + scaled["slope"] * scaled["budget"].astype(float)
    return scaled.assign(method=names[0], seconds=seconds, basis="extrapolated")
