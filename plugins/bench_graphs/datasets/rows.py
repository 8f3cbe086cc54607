"""The text files of a TU data set: rows of integers, or one label a row."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench_core import InputError

_SEPARATORS = str.maketrans(dict.fromkeys(",;|\t\"'\u00a0", " "))
_NUMBERS = re.compile(r"\s*(?:[-+]?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?(?:\s+|$))+", re.ASCII)
_COMMENT = re.compile(r"^ *#(?!N/A|[A-Z/0]+[!?]).*", re.MULTILINE)
"""A spreadsheet's error, such as #REF!, is no comment."""
_MOST_TITLE_LINES = 5


class Rows:
    """A file's rows. Any usual separator will do; blank lines, `#` lines and a title above numbers are skipped."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            text = path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError as error:
            line = error.object[: error.start].count(b"\n") + 1
            raise InputError(f"{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from None
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}.") from None
        text = text.translate(_SEPARATORS)
        self.lines = (_COMMENT.sub("", text) if "#" in text else text).split("\n")
        self.skipped = 0

    def integers(self, columns: int) -> NDArray[np.int64]:
        """(rows, columns) values."""
        values = self._numbers()
        if values is not None and (values.shape[1] == columns or not len(values)) and values.dtype == np.int64:
            return values.reshape(-1, columns)
        wanted = "one whole number" if columns == 1 else f"{columns} whole numbers"
        for row, (_, fields) in enumerate(self._numbered()):
            if len(fields) != columns or not all(map(_is_whole, fields)):
                raise self.error(row, f"expected {wanted}, but found '{' '.join(fields)[:60]}'.")
        raise InputError(f"{self.path}: expected {wanted} on each line.")

    def labels(self, count: int, things: str) -> NDArray:
        """One label for each of `count` things: numbers, or else text. Several numbers on a row make one label."""
        labels: NDArray | None = self._numbers()
        if labels is None or len(labels) != count:
            self.skipped = 0 if labels is None else self.skipped
            texts = [" ".join(fields) for _, fields in self._numbered()]
            if len(texts) != count:
                raise InputError(
                    f"{self.path}: it has {len(texts):,} labels, but there are {count:,} {things}. "
                    "It needs one label a line and nothing else."
                )
            numeric = [bool(_NUMBERS.fullmatch(text)) for text in texts]
            if count / 2 < sum(numeric) < count:
                row = numeric.index(False)
                raise self.error(row, f"the label '{texts[row][:60]}' is text, but most are numbers.")
            if all(numeric):
                raise self.error(_first_ragged(texts), "this line has another number of values than the first.")
            return np.array(texts)
        if labels.dtype != np.int64:
            row = int(((labels != np.round(labels)) | ~(np.abs(labels) < 2**53)).any(axis=1).argmax())
            raise self.error(row, f"{labels[row, 0]:g} is no class; labels are whole numbers or text.")
        return labels[:, 0] if labels.shape[1] == 1 else np.unique(labels, axis=0, return_inverse=True)[1].ravel()

    def error(self, row: int, cause: str) -> InputError:
        return InputError(f"{self.path}, line {self._numbered()[row][0]}: {cause}")

    def _numbers(self) -> NDArray | None:
        """The table, as integers if it can be; None if it is not all numbers."""
        opening = [index for index, _ in zip(self._filled(), range(_MOST_TITLE_LINES + 1), strict=False)]
        if not opening:
            return np.zeros((0, 1), dtype=np.int64)
        self.skipped = next((index for index in opening if _resembles_a_row(self.lines[index])), 0)
        for dtype in (np.int64, np.float64):
            try:
                values = np.loadtxt(self.lines, dtype=dtype, skiprows=self.skipped, ndmin=2, comments=None)
            except ValueError:
                continue
            whole = dtype is np.float64 and ((values == np.round(values)) & (np.abs(values) < 2**53)).all()
            return values.astype(np.int64) if whole else values
        return None

    def _filled(self) -> Iterator[int]:
        return (index for index, line in enumerate(self.lines) if line.strip())

    def _numbered(self) -> list[tuple[int, list[str]]]:
        """The line number and the fields of each row."""
        rows = (index for index in self._filled() if index >= self.skipped)
        return [(index + 1, self.lines[index].split()) for index in rows]


def _resembles_a_row(line: str) -> bool:
    """Half numbers or more. A mistyped first row must not pass for a title."""
    fields = line.split()
    return 2 * sum(bool(_NUMBERS.fullmatch(field)) for field in fields) >= len(fields)


def _is_whole(field: str) -> bool:
    return bool(_NUMBERS.fullmatch(field)) and float(field).is_integer() and abs(float(field)) < 2**53


def _first_ragged(texts: list[str]) -> int:
    return next((row for row, text in enumerate(texts) if text.count(" ") != texts[0].count(" ")), 0)
