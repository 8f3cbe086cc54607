"""What every spelling starts from, and what it gives."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from bench_core import InputError
from bench_series.series import Floats

MULTIVARIATE = "the series are multivariate, but only univariate ones are supported. Save one dimension on its own."
REGRESSION = "this is a regression set, but only classification is supported."


class Line(NamedTuple):
    path: Path
    number: int
    text: str

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.path}, line {self.number}: {cause}")


@dataclass(frozen=True)
class Rows:
    """The series of one file, as written."""

    lines: list[Line]
    labels: list[str]
    counts: NDArray[np.int64]
    values: Floats
    """End to end, with NaN where one is missing."""
    stamps: Floats | None = None
    """Increasing within a series. Without stamps, a value's place in its row is its time."""
    clock: Literal["places", "numbers", "dates"] = "places"

    def __post_init__(self) -> None:
        starts = self.counts.cumsum() - self.counts
        missing = np.logical_and.reduceat(np.isnan(self.values), starts) if self.counts.all() else self.counts == 0
        if missing.any():
            raise self.lines[missing.argmax()].error("the series has no observation. Remove the row.")


def read_lines(path: Path) -> list[Line]:
    """The lines that are neither blank nor comments."""
    try:
        text = path.read_text(encoding="utf-8-sig", errors="backslashreplace")
    except OSError as error:
        raise InputError(f"{path}: cannot read the file: {error.strerror}") from error
    if "\0" in text:
        raise InputError(f"{path}: this is not UTF-8 text. Save it as UTF-8.")
    numbered = enumerate(text.split("\n"), 1)
    lines = [Line(path, number, line) for number, line in numbered if line.lstrip()[:1] not in ("", "#", "%")]
    if not lines:
        raise InputError(f"{path}: the file holds no series.")
    return lines


def split_header(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """The @ lines of a .ts or .arff file, and the lines after its @data."""
    for index, line in enumerate(lines):
        if line.text.strip().lower() == "@data":
            if index + 1 == len(lines):
                raise line.error("no series follows @data.")
            return [each for each in lines[:index] if each.text.lstrip().startswith("@")], lines[index + 1 :]
    raise lines[-1].error("the file ends without an @data line.")


def class_name(line: Line, label: str, declared: list[str] | None = None) -> str:
    """One spelling for each class: 1, 1.0 and '1.0e+00' are the same. `declared` holds the header's classes."""
    name = spelling(label)
    if name.lower() in ("", "?", "nan"):
        raise line.error("the class label is missing.")
    if declared and name not in declared:
        raise line.error(f"the class '{name[:40]}' is not among the header's: {', '.join(declared[:20])}.")
    return name


def spelling(label: str) -> str:
    name = normalize("NFKC", label).strip().strip("'\"")
    try:
        number = float(name)
    except ValueError:
        return name
    return str(int(number)) if number.is_integer() and abs(number) < 2**53 else name
