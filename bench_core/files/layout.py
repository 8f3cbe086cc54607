"""Where a table starts in its file, and what parts its cells. docs/tables.md gives the rules."""

import csv
import re
from collections.abc import Container
from math import nan
from statistics import multimode
from typing import NamedTuple

MISSING = ("", "?", "NaN", "nan", "NAN", "-nan", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "null", "NULL", "None")
COMMENT = re.compile(r"^[ \t]*(?:(?:%|#(?![\d,;\t]|N/A|[A-Z/0]+[!?])) *(.*)|sep=.|```[a-z]*)$", re.MULTILINE)
"""A heading #, a row number #1 and a spreadsheet's #REF! start none."""
_NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_BLANKS = ' \t\n\xa0,;"'
_SAMPLE_LINES, _MOST_TITLES = 24, 10


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def extent(self) -> int:
        """Up to its last cell that is not empty."""
        return next((len(self.cells) - place for place, cell in enumerate(reversed(self.cells)) if cell), 0)

    @property
    def numbers(self) -> list[str]:
        return [cell for cell in self.cells if cell and (_NUMBER.fullmatch(cell) or cell in MISSING)]

    @property
    def counts_columns(self) -> bool:
        """Whether its numbers are 0, 1, 2, ..., as in pandas' default header; or from 1, if there are many."""
        numbers = self.numbers
        starts = [0] if len(numbers) < 5 else [0, 1]
        return len(numbers) > 1 and any(numbers == [str(n + start) for n in range(len(numbers))] for start in starts)


class Layout(NamedTuple):
    separator: str
    width: int
    titles: list[Row]
    header: Row | None
    rows: list[Row]
    """The first few below the header."""


def heading_of(cell: str) -> str:
    """A heading as it is compared: "Time (min)" is "time", and "Series ID" is "series_id"."""
    return re.sub(r"[\s-]+", "_", re.sub(r"\s*[(\[].*[)\]]$", "", cell.strip().lower()))


def as_number(text: str) -> float:
    """With a decimal point or comma, and either minus sign. NaN for a word."""
    try:
        return float(text.replace(",", ".").replace("−", "-").replace("_", "?"))
    except ValueError:
        return nan


def find_layout(text: str, headings: Container[str], separators: str, numeric: bool) -> Layout:
    """`headings` are those that mark a header. In a `numeric` table, any words above the numbers do."""
    lines: list[tuple[int, str]] = []
    remark = None
    for number, line in enumerate(re.finditer(r"(?m)^.*$", text), 1):
        if comment := COMMENT.match(line[0]):
            remark = remark if lines else (number, comment[1] or "")
        elif line[0].strip(_BLANKS):
            lines.append((number, line[0]))
        if len(lines) >= _SAMPLE_LINES:
            break
    bare = [re.sub(r'"[^"]*"', "", line) if '"' in line else line for _, line in lines[len(lines) // 2 :]]
    separator = next((mark for mark in separators if 2 * sum(mark in line for line in bare) > len(bare)), " ")
    rows = [Row(number, _split(line, separator)) for number, line in lines]
    width = max(multimode(len(row.cells) for row in rows[len(rows) // 2 if len(rows) > 3 else 0 :]), default=0)
    if remark and _is_named(commented := Row(remark[0], _split(remark[1], separator)), rows, width, headings):
        rows.insert(0, commented)  # NumPy writes its header so.
    for place, row in enumerate(rows[:_MOST_TITLES]):
        if _is_named(row, rows, width if separator == " " else max(width, row.extent), headings):
            return Layout(separator, width, rows[:place], row, rows[place + 1 :])
        if numeric and _fits(row, width) and 2 * len(row.numbers) > row.extent:
            break
    start = next((at for at, row in enumerate(rows[:_MOST_TITLES]) if _is_data(row, width)), 0) if numeric else 0
    if numeric and rows and _is_numbering(rows[start], rows[start + 1 :]):
        start += 1
    if start and _fits(rows[start - 1], width):
        return Layout(separator, width, rows[: start - 1], rows[start - 1], rows[start:])
    return Layout(separator, width, rows[:start], None, rows[start:])


def _split(line: str, separator: str) -> list[str]:
    line = " ".join(line.split()) if separator == " " else line
    cells = (
        next(csv.reader([line], delimiter=separator, skipinitialspace=True)) if '"' in line else line.split(separator)
    )
    return list(map(str.strip, cells))


def _fits(row: Row, width: int) -> bool:
    return min(2, width) <= row.extent <= width and len(row.cells) >= width - 1


def _is_named(row: Row, rows: list[Row], width: int, headings: Container[str]) -> bool:
    """Whether it has a known heading that is not also a value in another row, and no numbers but rising ones."""
    known = [cell for cell in row.cells if cell[:1].isalpha() and heading_of(cell) in headings]
    others = [other for other in rows if other.cells != row.cells and other.extent <= width]
    if not (known and _fits(row, width)) or any(cell in other.cells for other in others for cell in known):
        return False
    numbers = [as_number(cell) for cell in row.numbers if cell not in MISSING]
    return numbers == sorted(set(numbers))


def _is_data(row: Row, width: int) -> bool:
    return bool(row.numbers) and (_fits(row, width) or 2 * len(row.numbers) >= sum(map(bool, row.cells)))


def _is_numbering(row: Row, below: list[Row]) -> bool:
    """Whether it counts the columns, above rows that are written in another way."""
    decimals = (not cell.lstrip("-").isdecimal() for other in below for cell in other.numbers if cell not in MISSING)
    lacks_corner = not row.cells[0] or all(other.extent == len(row.cells) + 1 for other in below)
    return bool(below) and row.counts_columns and (lacks_corner or any(decimals))
