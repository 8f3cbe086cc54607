"""What it would take for a modelled device to win: the pulse rate at which it ties with the soonest measured method."""

from math import inf, nan
from typing import NamedTuple

import pandas as pd

from bench_core.analysis.evidence import per_study
from bench_core.analysis.names import frame_of, method_name
from bench_core.analysis.soonest import Race, races
from bench_core.analysis.targets import Finish
from bench_core.store.study import Study

ACCURACY = "accuracy"


class TieRate(NamedTuple):
    """The device's best case in one race."""

    dataset: str
    size: float
    host: str
    target: float
    rival: str
    rival_seconds: float
    method: str
    runtime: str
    pulses: float
    fixed_seconds: float
    """The stages that no pulse rate shortens."""
    rate_hz: float
    """Infinite for "never"; 0 where one pulse is enough, and the device is sooner at any rate."""
    obstacle: str
    """For "never": the longest of those stages, or "accuracy" if no method on the device reaches the target."""


class _Device(NamedTuple):
    runtime: str
    pulses: float
    rate_hz: float
    stage: str


def tie_rate_table(study: Study, alone: bool = False) -> pd.DataFrame:
    """A row for each race that has a winner, wherever a model with a pulse rate ran."""
    return frame_of(TieRate, tie_rates(study, alone))


@per_study
def tie_rates(study: Study, alone: bool = False) -> list[TieRate]:
    """The rows of `tie_rate_table`."""
    pulsed = study.finished.dropna(subset="device_pulses")
    devices = {}
    for row in pulsed.to_dict("records"):
        budget = None if pd.isna(row["budget"]) else row["budget"]
        stage = row["device_latency_stage" if alone else "device_stage"]
        place = row["dataset"], row["size"], method_name(row["classifier"], row["variant"]), budget
        devices[place] = _Device(row["runtime"], row["device_pulses"], row["device_rate_hz"], stage)
    points = {place[:2] for place in devices}
    found = []
    for race in races(study, alone):
        if race.winner is None or (race.dataset, race.size) not in points:
            continue
        entries = [
            (each, devices.get((race.dataset, race.size, each.key.method, each.budget))) for each in race.modelled
        ]
        rates = [_tie_rate(race, finish, device) for finish, device in entries if device]
        if rates:
            found.append(min(rates, key=lambda rate: (rate.rate_hz, rate.fixed_seconds)))
        elif not _is_hidden(race, {place[2] for place in devices}):
            found.append(TieRate(*_opening(race), "", "", nan, nan, inf, ACCURACY))
    return found


def _is_hidden(race: Race, on_device: set[str]) -> bool:
    """Whether a method on the device did reach the target, but with a disturbed timing."""
    return any(finish.key.method in on_device for finish in race.disturbed)


def _opening(race: Race) -> tuple[str, float, str, float, str, float]:
    return race.dataset, race.size, race.host, race.target, race.measured[0].key.method, race.measured[0].seconds


def _tie_rate(race: Race, finish: Finish, device: _Device) -> TieRate:
    fixed = max(finish.seconds - device.pulses / device.rate_hz, 0.0)
    left = race.measured[0].seconds - fixed
    rate, obstacle = (device.pulses / left, "") if left > 0 else (inf, device.stage)
    return TieRate(*_opening(race), finish.key.method, device.runtime, device.pulses, fixed, rate, obstacle)
