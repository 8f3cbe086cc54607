"""Settings and limits of the series datasets and classifiers. The networks' defaults are the paper's."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

from annotated_types import Ge, Gt, Le, Lt, MinLen

from bench_core import InputError

MAX_LENGTH = 100_000
"""Grid points of a series."""
MAX_SAMPLES = 10_000
FRACTION_LABEL = "kept fraction"
SUFFIXES = (".ts", ".tsv", ".csv", ".txt", "", ".arff")
"""In order of preference: an archive holds several spellings, and .ts keeps the most."""
FILE_ENDING = rf"(?P<suffix>{'|'.join(map(re.escape, SUFFIXES))})(?:\.gz|\.bz2|\.xz)?"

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
    """The share of each channel's observations that is kept."""
    path: str | None = None
    """A folder or zip file that holds NAME_TRAIN and NAME_TEST, or one of those files."""
    name: str | None = None
    """The set to download or, with `path`, to pick from that folder."""
    url: str | None = None
    """The address of a zip, with {name} for the set's name, in place of the archive's own sources."""
    channels: tuple[str, ...] = ()
    """The channels to use, by name; without names, they are numbered from 1. By default, all."""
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
    """Of a layer, for data of one channel."""
    beta: Annotated[float, Gt(0)] = 0.1
    device: str = "cpu"
    """A torch device, such as cuda or cuda:1."""

    max_modes: ClassVar[int]
    """The most channels × grid points whose dense layers train in 2 GiB."""

    def layer_channels(self, data_channels: int) -> int:
        """Each channel of the data after the first adds one."""
        return self.channels + data_channels - 1

    def accepts(self, facts: Mapping[str, Any]) -> None:
        """Refuse series too long, or with too many channels, for dense layers."""
        length, channels = facts.get("length", 0), len(facts.get("channels", "1"))
        width = self.layer_channels(channels)
        if width * length <= self.max_modes:
            return
        remedies = []
        if (longest := self.max_modes // width) >= 2:
            remedies.append(f"resample with dataset.max_length={longest} or less")
        if (most := self.max_modes // length - self.channels + 1) >= 1:
            remedies.append(f"pick at most {most} with 'dataset.channels=[NAME,...]'")
        raise InputError(
            f"its dense layers would be {width * length:,} wide ({width} channels × {length:,} points, for data of "
            f"{channels}), and the limit is {self.max_modes:,}.\n"
            f"To fit, {', or '.join(remedies) or 'lower both dataset.max_length and dataset.channels'}."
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


@dataclass(frozen=True)
class MiniRocketSettings:
    kernels: Annotated[int, Ge(84), Le(1_000_000)] = 10_000
    """The features, rounded down to a multiple of 84."""


@dataclass(frozen=True)
class GruDSettings:
    hidden: Annotated[int, Ge(1), Le(1024)] = 48
    steps: Annotated[int, Ge(1), Le(MAX_LENGTH)] = 64
    """A longer grid is averaged down to this many steps."""
    dropout: Annotated[float, Ge(0), Lt(1)] = 0.3
    epochs: Annotated[int, Ge(1)] = 200
    patience: Annotated[int, Ge(1)] | None = None
    """Training stops after so many epochs without a better validation result. By default, 400 batches' worth."""
    batch_size: Annotated[int, Ge(1)] | None = None
    """By default a sixteenth of the training set, from 32 to 128."""
    learning_rate: Annotated[float, Gt(0)] = 0.01
    """At the start. It falls to zero along a cosine."""
