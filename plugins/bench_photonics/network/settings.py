"""Settings of the device that runs a semi-classical network."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Ge, Gt, Le

RUNTIME = "photonic_network"


@dataclass(frozen=True)
class NetworkDeviceSettings:
    order: Annotated[int, Ge(0), Le(15)] = 3
    """k: the last power that is kept of the non-linearity's Taylor series."""
    trotter_steps: Annotated[int, Ge(1), Le(1000)] = 100
    """m: the steps of the symmetric Trotter product."""
    repetition_hz: Annotated[float, Gt(0), Le(1e15)] = 1e7
    reprogramming_seconds: Annotated[float, Ge(0), Le(1e6)] = 0.0
    """To load the next input's state preparation."""
    max_squeezing_db: Annotated[float, Gt(0)] = 15.0
    """What the device's squeezers reach. The report says when a network needs more."""
