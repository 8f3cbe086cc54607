"""The formats that declare their classes in a header: aeon's and sktime's .ts, and Weka's .arff."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from bench_core import InputError, TextTable
from bench_series.ucr.rows import MULTIVARIATE, REGRESSION, STAMP_ADVICE, Rows, labels_in, parse_stamps, spelling

_PAIR = re.compile(r"\(([^(),]*),([^(),]*)\)")
_UNSUPPORTED = {
    r"@univariate\s+false|@attribute.*relational\s*$": MULTIVARIATE,
    r"@targetlabel\s+true": REGRESSION,
    r"@classlabel\s+false": "the series have no class labels.",
}


def read_arff(path: Path, text: str) -> Rows:
    header, body = _sections(path, text)
    attributes = re.findall(r"(?im)^\s*@attribute(.*)", header)
    place = next((at for at in (len(attributes) - 1, 0) if attributes and "{" in attributes[at]), None)
    if place is None:
        raise InputError(f"{path}: neither the last nor the first attribute is nominal, so {REGRESSION}")
    table = TextTable(path, body.replace("'", '"'), numeric=False, separators=",")
    frame = table.parse([place])
    if frame.shape[1] != len(attributes):
        raise table.error(frame.index[0], f"the row has {frame.shape[1]} cells, for {len(attributes)} attributes.")
    values = table.numbers(frame, [column for column in frame.columns if column != place])
    labels = labels_in(table, frame[place]).tolist()
    rows = Rows(path, frame.index.to_numpy(), labels, np.full(len(values), values.shape[1]), values.ravel())
    return _declared(rows, attributes[place].partition("{")[2].rpartition("}")[0].split(","))


def read_ts(path: Path, text: str) -> Rows:
    """Rows of `values:class`, of any length, with or without time stamps."""
    header, body = _sections(path, text)
    written = {n: line.strip() for n, line in enumerate(body.split("\n"), 1) if line.lstrip()[:1] not in ("", "#", "%")}
    is_stamped = next(iter(written.values())).startswith("(")
    length = (
        re.search(r"(?im)^@serieslength\s+(\d+)", header) if re.search(r"(?i)@equallength\s+true", header) else None
    )
    labels, stamps, values = [], [], []
    for number, line in written.items():
        try:
            label, own_stamps, own_values = _ts_row(line, is_stamped)
            if length and len(own_values) != int(length[1]):
                raise ValueError(f"the row has {len(own_values)} values, but @seriesLength is {length[1]}.")
        except ValueError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
        labels.append(label)
        stamps += own_stamps
        values.append(own_values)
    rows = Rows(path, np.array([*written]), labels, np.array([*map(len, values)]), np.concatenate(values))
    classes = re.search(r"(?im)^\s*@classlabel\s+true(.*)", header)
    return _declared(_with_stamps(rows, stamps) if is_stamped else rows, classes[1].split() if classes else [])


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


def _ts_row(line: str, is_stamped: bool) -> tuple[str, list[str], np.ndarray]:
    text, colon, label = line.rpartition(":")
    if not colon or (is_stamped and not text.rstrip().endswith(")")):
        raise ValueError("the row is truncated: it does not end with ':' and a class.")
    if ":" in (rest := _PAIR.sub("", text) if is_stamped else text):
        raise ValueError(MULTIVARIATE)
    if is_stamped and (stray := rest.strip(", \t")):
        raise ValueError(f"'{stray[:40]}' is not a pair of the form (time,value).")
    stamps, cells = zip(*_PAIR.findall(text), strict=True) if is_stamped else ((), (text or "?").split(","))
    values = np.array([cell.replace("?", "nan") for cell in cells] if "?" in text or not text else cells, dtype=float)
    if np.isinf(values).any():
        raise ValueError("a value is infinite.")
    return spelling(label), [stamp.strip() for stamp in stamps], values


def _with_stamps(rows: Rows, written: list[str]) -> Rows:
    owners, (stamps, clock) = np.repeat(np.arange(len(rows.counts)), rows.counts), parse_stamps(written)
    for at in np.flatnonzero(~np.isfinite(stamps))[:1]:
        raise rows.error(owners[at], f"cannot read the time stamp '{written[at][:40]}'. {STAMP_ADVICE}")
    order = np.lexsort((stamps, owners))
    for at in np.flatnonzero((np.diff(stamps[order]) == 0) & (np.diff(owners) == 0))[:1]:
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
