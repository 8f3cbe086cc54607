"""What every kind of series file gives."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from unicodedata import normalize

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bench_core import InputError, TextTable, as_number
from bench_series.series import Floats

REGRESSION = "this is a regression set, but only classification is supported."
STAMP_ADVICE = "Write all times as numbers, or all as dates like 2024-01-31 12:00:00."
SUMMARY_WORDS = ("total", "sum", "mean", "average")

Clock = Literal["places", "numbers", "dates"]


@dataclass(frozen=True)
class Rows:
    """The series of one file, as written."""

    path: Path
    lines: NDArray[np.integer]
    """Where each starts."""
    labels: list[str]
    counts: NDArray[np.int64]
    """Of shape (series, channels)."""
    values: Floats
    """End to end, with NaN where one is missing."""
    stamps: Floats | None = None
    """Increasing within a channel of a series. Without stamps, a value's place in its row is its time."""
    clock: Clock = "places"
    reading: str = ""
    """How the file was understood, where its format leaves a choice."""
    ids: list[str] = field(default_factory=list)
    channels: tuple[str, ...] = ()
    """Where the file names them."""
    are_picked: bool = False
    """Whether the file may have other channels, so that a series needs no observation in these."""

    def __post_init__(self) -> None:
        totals = self.counts.sum(axis=1)
        missing = totals == 0
        if not missing.any():
            missing = np.logical_and.reduceat(np.isnan(self.values), totals.cumsum() - totals)
        if missing.all() if self.are_picked else missing.any():
            raise self.error(int(missing.argmax()), "the series has no observation. Remove it.")
        if "" in self.labels:
            raise self.error(self.labels.index(""), "the class label is missing.")

    def error(self, series: int, cause: str) -> InputError:
        return InputError(f"{self.path}, line {self.lines[series]}: {cause}")


def spelling(label: str) -> str:
    """One spelling for each class: 1, 1.0, 1,0 and '1.0e+00' are the same."""
    name = normalize("NFKC", label).strip().strip("'\"")
    number = as_number(name)
    return str(int(number)) if number.is_integer() and abs(number) < 2**53 else name


def labels_in(table: TextTable, cells: pd.Series) -> NDArray[np.str_]:
    codes, names = table.texts(cells)
    return np.array([spelling(name) for name in names])[codes]


def parse_stamps(written: list[str]) -> tuple[Floats, Clock]:
    """Numbers, or ISO dates in microseconds, as the first stamp is; NaN for one that is not."""
    if np.isfinite(as_number(written[0])):
        return np.array([as_number(each) for each in written]), "numbers"
    dates = pd.to_datetime(written, format="ISO8601", utc=True, errors="coerce")
    return np.asarray((dates - pd.Timestamp(0, unit="us", tz="UTC")) / pd.Timedelta(microseconds=1)), "dates"


def look_alikes(names: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each name that differs from an earlier one only in case or by a full stop, with that one."""
    seen: dict[str, str] = {}
    for name in names:
        folded = name.casefold().rstrip(".")
        if len(folded) > 1 and seen.setdefault(folded, name) != name:
            yield name, seen[folded]


def in_order(channels: Iterable[str]) -> tuple[str, ...]:
    """Numbers by their value, then names."""
    return tuple(sorted(channels, key=lambda name: (np.nan_to_num(as_number(name), nan=np.inf), name)))
