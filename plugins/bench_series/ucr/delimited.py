"""Tables with a series and its class in each row: .tsv, .csv, .txt, no extension, and the body of an .arff file."""

import re
from collections import Counter

import numpy as np

from bench_series.ucr.numbers import fields, parse_rows
from bench_series.ucr.source import REGRESSION, Line, Rows, class_name

_SEPARATORS = "\t;|,"
_LABEL_HEADINGS = frozenset({"class", "label", "target", "class_label", "classlabel", "category"})
_NUMBER = re.compile(r"\s*([-+−]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|nan|\?)\s*", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"\d,(\d{1,2}|\d{4,})\b|\b0,\d")
"""A comma that cannot be a thousands mark."""


def read_delimited(lines: list[Line]) -> Rows:
    """The class comes first, as in the archive, unless a header names it last."""
    filled = [line for line in lines if line.text.strip(f' "{_SEPARATORS}')] or lines
    longest = max(filled, key=lambda line: len(line.text)).text.strip()
    separator = max(_SEPARATORS, key=longest.count)
    if separator not in longest:
        separator = " "
    label_last = False
    for start, line in enumerate(filled):
        cells = [cell.strip().lower() for cell in fields(line.text.rstrip(separator), separator)]
        if _LABEL_HEADINGS.intersection(cells) and not _class_recurs(filled[start:], separator):
            label_last = _is_class_last(line, cells) if separator != " " else cells[-1] in _LABEL_HEADINGS
        elif any(map(_NUMBER.fullmatch, cells)):
            rows = read_table(filled[start:], separator, label_last)
            _check_classes(rows)
            return rows
    raise lines[-1].error("the file ends before any row of numbers.")


def read_table(
    lines: list[Line], separator: str, label_last: bool, width: int | None = None, classes: list[str] | None = None
) -> Rows:
    """Rows of `width` values, by default as many as most rows have, and one of `classes`."""
    labels, texts = zip(*(_cut_label(line, separator, label_last) for line in lines), strict=True)
    if separator != "," and any("," in text for text in texts):
        body = "\n".join(texts)
        if "." not in body and _DECIMAL_COMMA.search(body):
            texts = tuple(body.replace(",", ".").split("\n"))
    counts, values = parse_rows(lines, list(texts), separator)
    check_widths(lines, counts.tolist(), width, [len(text) - len(text.rstrip(separator)) for text in texts])
    names = {
        label: class_name(line, label, classes)
        for label, line in dict(zip(labels[::-1], lines[::-1], strict=True)).items()
    }
    return Rows(lines, [names[label] for label in labels], counts, values)


def check_widths(lines: list[Line], counts: list[int], width: int | None, spare: list[int] | None = None) -> None:
    """Refuse a row of another width. The `spare` empty fields at the end of a row may count or not."""
    needed = counts if spare is None else np.subtract(counts, spare).tolist()
    if width is None:
        frequency = Counter(counts)
        width = min(max(needed), max(frequency, key=lambda count: (frequency[count], count)))
    for line, most, least in zip(lines, counts, needed, strict=True):
        if most < width:
            raise line.error(
                f"the row is truncated: it has {most} values, not {width}. If the series is shorter, pad it with NaN."
            )
        if least > width:
            raise line.error(f"the row has {least} values, not {width}. If lengths differ, pad the others with NaN.")


def _cut_label(line: Line, separator: str, last: bool) -> tuple[str, str]:
    text = line.text.strip(" " if separator == "\t" else None)
    if last:
        text = text.rstrip(separator)
    if '"' in text:
        cells = fields(text, separator)
        label = cells.pop(-1 if last else 0)
        return label, separator.join(f'"{cell}"' if separator in cell else cell for cell in cells)
    before, _, after = text.rpartition(separator) if last else text.partition(separator)
    return (after, before) if last else (before, after)


def _class_recurs(lines: list[Line], separator: str) -> bool:
    """Whether a later row starts as the first does, which makes a word such as "target" a class and no heading."""
    first, *others = (line.text.lstrip().partition(separator)[0] for line in lines)
    return first in others


def _is_class_last(header: Line, cells: list[str]) -> bool:
    place = next(place for place, cell in enumerate(cells) if cell in _LABEL_HEADINGS)
    if 0 < place < len(cells) - 1:
        raise header.error(f"the class is in column {place + 1}. Put it first or last, with only values beside it.")
    if place and cells[0] in ("", "id", "index"):
        raise header.error("the first column numbers the rows. Remove it.")
    return place > 0


def _check_classes(rows: Rows) -> None:
    """No header declares the classes, so refuse labels that are unlikely to be classes."""
    seen: dict[str, str] = {}
    for label in dict.fromkeys(rows.labels):
        place = rows.labels.index(label)
        line, folded = rows.lines[place], label.casefold().rstrip(".")
        if _NUMBER.fullmatch(label) and not label.lstrip("-").isdecimal():
            raise line.error(f"the label {label} is not whole, so {REGRESSION}")
        if len(folded) > 1 and seen.setdefault(folded, label) != label:
            raise line.error(f"the class '{label}' looks like '{seen[folded]}'. Spell them alike, or rename one.")
        if folded in ("total", "sum", "mean", "average") and place == len(rows.labels) - 1:
            raise line.error(f"the row '{label}' looks like a summary of the others. Remove it.")
