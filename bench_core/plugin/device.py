"""What a runtime model can say of a pulsed device, beyond one number."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class DeviceTime:
    """The modelled time of one decision, in parts, from which the report finds the pulse rate that would win."""

    stages: Mapping[str, float]
    """By name, the seconds of each stage that no pulse rate shortens."""
    pulses: float = 0.0
    """How many periods of the source a decision waits for."""
    rate_hz: float = 1.0
    fit_seconds: float | None = None
    """The modelled time to train, where training needs the device too. Otherwise the measured fit counts."""

    @property
    def seconds(self) -> float:
        return sum(self.stages.values()) + self.pulses / self.rate_hz

    @property
    def longest_stage(self) -> str:
        return max(self.stages, key=self.stages.__getitem__, default="")


class Machine(NamedTuple):
    """A device that exists, with its source."""

    name: str
    rate_hz: float
