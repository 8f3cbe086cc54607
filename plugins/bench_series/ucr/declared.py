"""The formats that declare their classes in a header: aeon's and sktime's .ts, and Weka's .arff."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bench_core import InputError, TextTable
from bench_series.series import Floats
from bench_series.ucr.rows import REGRESSION, STAMP_ADVICE, Rows, labels_in, parse_stamps, spelling

_PAIR = re.compile(r"\(([^(),]*),([^(),]*)\)")
_CHANNEL_END = re.compile(r":(?![^(),]*,[^(),]*\))")
"""Among pairs, a colon that is not in a time stamp."""
_RELATION = re.compile(r"(?ims)(^\s*@attribute[^\n]*\srelational[ \t]*$)(.*?)^\s*@end[^\n]*")
_TRUNCATED = "the row is truncated: it does not end with ':' and a class."
_UNSUPPORTED = {
    r"@targetlabel\s+true": REGRESSION,
    r"@classlabel\s+false": "the series have no class labels.",
}


class _Row(NamedTuple):
    label: str
    channels: list[Floats]
    stamps: Sequence[str] = ()


def read_arff(path: Path, text: str) -> Rows:
    header, body = _sections(path, text)
    attributes = _attributes(_RELATION.sub(r"\1", header))
    place = next((at for at in (len(attributes) - 1, 0) if attributes and "{" in attributes[at]), None)
    if place is None:
        raise InputError(f"{path}: neither the last nor the first attribute is nominal, so {REGRESSION}")
    classes = attributes[place].partition("{")[2].rpartition("}")[0].split(",")
    if relation := _RELATION.search(header):
        if len(attributes) > 2:
            raise InputError(f"{path}: beside the relation of channels, there must be one attribute: the class.")
        return _declared(_rows(path, body, partial(_relational_row, place), len(_attributes(relation[2]))), classes)
    table = TextTable(path, body.replace("'", '"'), numeric=False, separators=",")
    frame = table.parse([place])
    if frame.shape[1] != len(attributes):
        raise table.error(frame.index[0], f"the row has {frame.shape[1]} cells, for {len(attributes)} attributes.")
    values = table.numbers(frame, [column for column in frame.columns if column != place])
    labels, counts = labels_in(table, frame[place]).tolist(), np.full((len(values), 1), values.shape[1])
    return _declared(Rows(path, frame.index.to_numpy(), labels, counts, values.ravel()), classes)


def read_ts(path: Path, text: str) -> Rows:
    """Rows of `channel:channel:class`, of any length, with or without time stamps."""
    header, body = _sections(path, text)

    def declared(name: str) -> str:
        found = re.search(rf"(?im)^\s*@{name}[ \t]+(\w+)", header)
        return found[1].lower() if found else ""

    length = declared("serieslength") if declared("equallength") == "true" else ""
    parse = _stamped_row if re.search(r"(?m)^[\s:]*\(", body) else _plain_row
    rows = _rows(path, body, parse, int(length) if length.isdecimal() else None)
    channels = "1" if declared("univariate") == "true" else declared("dimensions?")
    if channels.isdecimal() and int(channels) != rows.counts.shape[1]:
        raise rows.error(0, f"the row has {rows.counts.shape[1]} channels, but the header says {channels}.")
    classes = re.search(r"(?im)^\s*@classlabel\s+true(.*)", header)
    return _declared(rows, classes[1].split() if classes else [])


def _attributes(header: str) -> list[str]:
    return re.findall(r"(?im)^\s*@attribute(.*)", header)


def _sections(path: Path, text: str) -> tuple[str, str]:
    """The header; and the text with the header blanked, so that its lines keep their numbers."""
    if not (mark := re.search(r"(?im)^\s*@data\s*?$", text)):
        raise InputError(f"{path}: the file has no @data line.")
    header = text[: mark.end()]
    for pattern, cause in _UNSUPPORTED.items():
        if found := re.search(rf"(?im)^[ \t]*(?:{pattern})", header):
            raise InputError(f"{path}, line {header.count(chr(10), 0, found.start()) + 1}: {cause}")
    if not re.search(r"(?m)^\s*[^\s#%]", body := "\n" * header.count("\n") + text[mark.end() :]):
        raise InputError(f"{path}: no series follows @data.")
    return header, body


def _rows(path: Path, body: str, parse: Callable[[str], _Row], length: int | None) -> Rows:
    """A series from each line. A channel is empty or, if the header gives a `length`, that long."""
    written = {n: line.strip() for n, line in enumerate(body.split("\n"), 1) if line.lstrip()[:1] not in ("", "#", "%")}
    parsed: list[_Row] = []
    for number, line in written.items():
        try:
            parsed.append(row := parse(line))
            if len(row.channels) != len(parsed[0].channels):
                raise ValueError(
                    f"the row has {len(row.channels)} channels, but the first has {len(parsed[0].channels)}."
                )
            for channel in row.channels:
                if length and len(channel) not in (0, length):
                    raise ValueError(f"the row has {len(channel)} values, but the header says {length}.")
        except ValueError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    counts = np.array([[len(channel) for channel in row.channels] for row in parsed])
    values = np.concatenate([channel for row in parsed for channel in row.channels])
    rows = Rows(path, np.array([*written]), [spelling(row.label) for row in parsed], counts, values)
    stamps = [stamp for row in parsed for stamp in row.stamps]
    return _with_stamps(rows, stamps) if stamps else rows


def _plain_row(line: str) -> _Row:
    *channels, label = line.split(":")
    if not channels:
        raise ValueError(_TRUNCATED)
    return _Row(label, [_listed(text) for text in channels])


def _stamped_row(line: str) -> _Row:
    *channels, label = _CHANNEL_END.split(line)
    if not channels or _PAIR.search(label) or channels[-1].rstrip()[-1:] not in ("", ")"):
        raise ValueError(_TRUNCATED)
    for text in channels:
        if stray := _PAIR.sub("", text).strip(", \t"):
            raise ValueError(f"'{stray[:40]}' is not a pair of the form (time,value).")
    pairs = [_PAIR.findall(text) for text in channels]
    stamps = [stamp.strip() for own in pairs for stamp, _ in own]
    return _Row(label, [_values([value.replace("?", "nan") for _, value in own]) for own in pairs], stamps)


def _relational_row(class_place: int, line: str) -> _Row:
    """The channels are in quotes, separated by the two characters of an escaped line break."""
    relation = r"""(?P<quote>['"])(?P<channels>[^'"]*)(?P=quote)"""
    found = re.fullmatch(rf"{relation}\s*,(?P<label>.*)" if class_place else rf"(?P<label>.*?),\s*{relation}", line)
    if not found:
        raise ValueError("the row must be its channels in quotes and its class, separated by a comma.")
    return _Row(found["label"], [_listed(text) for text in found["channels"].removesuffix("\\n").split("\\n")])


def _listed(text: str) -> Floats:
    return _values(text.replace("?", "nan").split(",") if text.strip(" ?") else [])


def _values(cells: list[str]) -> Floats:
    values = np.array(cells, dtype=float)
    if np.isinf(values).any():
        raise ValueError("a value is infinite.")
    return values


def _with_stamps(rows: Rows, written: list[str]) -> Rows:
    tracks, (stamps, clock) = np.repeat(np.arange(rows.counts.size), rows.counts.ravel()), parse_stamps(written)
    owners = tracks // rows.counts.shape[1]
    for at in np.flatnonzero(~np.isfinite(stamps))[:1]:
        raise rows.error(owners[at], f"cannot read the time stamp '{written[at][:40]}'. {STAMP_ADVICE}")
    order = np.lexsort((stamps, tracks))
    for at in np.flatnonzero((np.diff(stamps[order]) == 0) & (np.diff(tracks) == 0))[:1]:
        raise rows.error(owners[at], f"the time stamp {written[order[at]]} appears twice.")
    return replace(rows, values=rows.values[order], stamps=stamps[order], clock=clock)


def _declared(rows: Rows, classes: list[str]) -> Rows:
    """Case does not count, and a header that is parted by spaces lists a class of several words as those words."""
    known = {spelling(name).casefold() for name in classes}
    first: dict[str, str] = {}
    for label in dict.fromkeys(rows.labels):
        if classes and label.casefold() not in known and not set(label.casefold().split()) <= known:
            raise rows.error(rows.labels.index(label), f"the class '{label[:40]}' is not among those of the header.")
        first.setdefault(label.casefold(), label)
    if len(known) < len({spelling(name) for name in classes}):  # The header itself tells two cases apart.
        return rows
    return replace(rows, labels=[first[label.casefold()] for label in rows.labels])
