"""Settings and limits of the series datasets and classifiers. The networks' defaults are the paper's."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

from annotated_types import Ge, Gt, Le, MinLen

from bench_core import InputError

MAX_LENGTH = 100_000
"""Grid points of a series."""
MAX_SAMPLES = 10_000
FRACTION_LABEL = "kept fraction"

TimeOrigin = Literal["auto", "own", "shared"]


@dataclass(frozen=True)
class Columns:
    """The columns of a table: each a heading, or first, last or none. By default, a conventional heading."""

    label: str | None = None
    id: str | None = None
    time: str | None = None
    channel: str | None = None
    value: str | None = None


@dataclass(frozen=True)
class SeriesSettings(Columns):
    """Generated control charts, unless `path` or `name` gives a UCR set."""

    fraction: Annotated[float, Gt(0), Le(1)] = 1.0
    """The share of each series' observations that is kept."""
    path: str | None = None
    """A folder or zip file that holds NAME_TRAIN and NAME_TEST, or one of those files."""
    name: str | None = None
    """The set to download or, with `path`, to pick from that folder."""
    url: str | None = None
    """The address of a zip, with {name} for the set's name, in place of the archive's own sources."""
    per_class: Annotated[int, Ge(1), Le(10_000)] = 50
    """Generated charts of each pattern, for training and again for testing."""
    max_length: Annotated[int, Ge(2), Le(MAX_LENGTH)] | None = None
    """Longer series are averaged down to this many grid points."""
    time_origin: TimeOrigin = "auto"
    """Whether stamps count from each series' own first one. `auto` is `own` for dates and `shared` for numbers."""


@dataclass(frozen=True)
class NetworkSettings:
    """What the three networks share."""

    epochs: Annotated[int, Ge(1)] = 1000
    batch_size: Annotated[int, Ge(1)] = 50
    learning_rate: Annotated[float, Gt(0)] = 1e-3
    anneal: bool = False
    """Lower the learning rate to zero along a cosine."""
    channels: Annotated[int, Ge(1), Le(64)] = 2
    beta: Annotated[float, Gt(0)] = 0.1
    device: str = "cpu"
    """A torch device, such as cuda or cuda:1."""

    max_modes: ClassVar[int]
    """The most channels × grid points whose dense layers train in 2 GiB."""

    def accepts(self, facts: Mapping[str, Any]) -> None:
        """Refuse series too long for dense layers."""
        longest = self.max_modes // self.channels
        if facts.get("length", 0) > longest:
            raise InputError(
                f"series of {facts['length']:,} points are too long for its dense layers: the limit is {longest:,} "
                f"with {self.channels} channels.\nResample them with dataset.max_length={longest} or less."
            )

    def runs_here(self) -> None:
        if self.device != "cpu":
            from bench_series.devices import find_device

            find_device(self.device)


@dataclass(frozen=True)
class BnnSettings(NetworkSettings):
    input: Literal["packed", "interpolated"] = "packed"
    """The observed values pushed to the left, or joined by straight lines."""

    max_modes: ClassVar[int] = 6000


@dataclass(frozen=True)
class PnnSettings(NetworkSettings):
    samples: Annotated[int, Ge(1), Le(1000)] = 100
    """Samples of each series in a training step."""
    antithetic: bool = False
    """Draw the training samples in mirrored pairs."""
    budgets: Annotated[tuple[Annotated[int, Ge(1), Le(MAX_SAMPLES)], ...], MinLen(1)] = (1, 3, 10, 30, 100)
    """Samples of each series at prediction."""

    max_modes: ClassVar[int] = 2048

    def __post_init__(self) -> None:
        if self.antithetic and self.samples % 2:
            raise InputError(f"antithetic samples come in pairs, but samples={self.samples}. Give an even number.")


@dataclass(frozen=True)
class SpnnSettings(PnnSettings):
    max_modes: ClassVar[int] = 1024


@dataclass(frozen=True)
class RocketSettings:
    kernels: Annotated[int, Ge(1), Le(1_000_000)] = 10_000
