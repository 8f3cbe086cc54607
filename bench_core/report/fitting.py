"""Fitting a table to a width of paper: text wraps, and columns that are still too many continue below.

Widths are in points, for Computer Modern at 8 pt. They are estimates that err on the wide side.
"""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from bench_core.report.columns import Column, Entry

GAP = 6.0
"""Between two columns."""
WRAPPED = 62.0
"""Text wraps to this width before its table is split."""
LONGEST_WORD = 13
MOST_KEY_SHARE = 0.55
MOST_STACKED_ROWS = 16
BOLD = 1.17
_WIDTHS = {"!',.:;[]il|": 2.5, " -fj": 2.9, "()Irst_": 3.5, "cez": 3.9, "0123456789$*/?ago–": 4.35, "bdhknpquvxy": 4.8}
_WIDTHS |= {"µ": 5.2, "%@#m": 7.2, "MW∞": 8.8}
_WIDTH = {character: width for characters, width in _WIDTHS.items() for character in characters}
_OTHER_WIDTH = 6.8


class Fitted(NamedTuple):
    """A column, and the width that it is given."""

    column: Column
    width: float
    wraps: bool = False


Part = list[Fitted]


@lru_cache(maxsize=2**16)
def width_of(text: str) -> float:
    return sum(_WIDTH.get(character, _OTHER_WIDTH) for character in text)


def words_of(text: str) -> list[str]:
    """The pieces between which a line may break. They join to the text."""
    return re.findall(rf"[^\s_,=/]{{1,{LONGEST_WORD}}}[_,=/]?\s*|.", text, re.DOTALL)


def fit(columns: list[Column], room: float) -> list[Part]:
    """The table as parts, one below another, each of which starts with the columns that name its rows."""
    count = _naming_columns(columns)
    numbers = Column("Row", True, [Entry(str(row + 1), "", None) for row in range(len(columns[0].entries))])
    plain = _split(columns, count, numbers, room)
    if len(numbers.entries) > MOST_STACKED_ROWS:
        return plain
    stacked = _split(list(map(_stacked, columns)), count, _stacked(numbers), room)
    return min(plain, stacked, key=lambda parts: (len(parts), _breaks_an_aside(parts)))


def _breaks_an_aside(parts: list[Part]) -> bool:
    return any(entry.aside for part in parts for each in part if each.wraps for entry in each.column.entries)


def _stacked(column: Column) -> Column:
    """With each interval or unit on a line of its own, below its value."""
    entries = []
    for entry in column.entries:
        entries += [entry._replace(aside=""), Entry(entry.aside, "", None)]
    return column._replace(entries=entries)


def _split(columns: list[Column], count: int, numbers: Column, room: float) -> list[Part]:
    """Each part repeats the first `count` columns or, if those are too wide, the rows' numbers."""
    narrow = [Fitted(column, _narrowest(column)) for column in columns]
    if _total(narrow) <= room:
        return [_widened(narrow, room)]
    keys, rest = narrow[:count], narrow[count:]
    if not rest or _total(keys) > MOST_KEY_SHARE * room:
        keys, rest = [Fitted(numbers, _narrowest(numbers))], narrow
    parts = [list(keys)]
    for each in rest:
        if len(parts[-1]) > len(keys) and _total([*parts[-1], each]) > room:
            parts.append(list(keys))
        parts[-1].append(each)
    return [_widened(part, room) for part in parts]


def lines_of(part: Part) -> int:
    """About how many lines its rows take."""
    heights = [[1] * len(part[0].column.entries)]
    for each in part:
        if each.wraps:
            heights.append([math.ceil(_entry_width(entry) / each.width) for entry in each.column.entries])
    return sum(max(row) for row in zip(*heights, strict=True))


def heading_lines(each: Fitted) -> list[str]:
    lines = [""]
    for word in words_of(each.column.heading):
        if lines[-1] and width_of((lines[-1] + word).rstrip()) > each.width:
            lines.append("")
        lines[-1] += word
    return [line.rstrip() for line in lines]


def _entry_width(entry: Entry) -> float:
    return width_of(entry.text) * (BOLD if entry.bold else 1) + (width_of(f" {entry.aside}") if entry.aside else 0)


def _longest_word(text: str) -> float:
    return max((width_of(word.rstrip()) for word in words_of(text)), default=1)


def _natural(column: Column) -> float:
    """Headings wrap freely."""
    return max([_longest_word(column.heading), *map(_entry_width, set(column.entries))])


def _narrowest(column: Column) -> float:
    if column.numeric:
        return _natural(column)
    words = [
        _longest_word(f"{entry.text} {entry.aside}") * (BOLD if entry.bold else 1) for entry in set(column.entries)
    ]
    return min(_natural(column), max([WRAPPED, _longest_word(column.heading), *words]))


def _total(part: Part) -> float:
    return sum(each.width for each in part) + GAP * (len(part) - 1)


def _widened(part: Part, room: float) -> Part:
    """Share the spare room among the columns that wrap."""
    wanted = [_natural(each.column) - each.width for each in part]
    share = min(1.0, max(0.0, room - _total(part)) / (sum(wanted) or 1))
    widened = []
    for each, more in zip(part, wanted, strict=True):
        widened.append(Fitted(each.column, each.width + share * more, wraps=more > 0 and share < 1))
    return widened


def _naming_columns(columns: list[Column]) -> int:
    """How many of the first columns tell all rows apart."""
    for count in range(1, len(columns)):
        names = list(zip(*(column.entries for column in columns[:count]), strict=True))
        if len(set(names)) == len(names):
            return count
    return len(columns)
