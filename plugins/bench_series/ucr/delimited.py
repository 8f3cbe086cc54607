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
    separator = next((each for each in _SEPARATORS if each in longest), " ")
    label_last = False
    for start, line in enumerate(filled):
        cells = [cell.strip().lower() for cell in fields(line.text.rstrip(separator), separator)]
        named = [place for place, cell in enumerate(cells) if cell in _LABEL_HEADINGS]
        if named and 0 < named[0] < len(cells) - 1 and separator != " ":
            raise line.error(
                f"the class is in column {named[0] + 1}. Put it first or last, with only values beside it."
            )
        if named:
            label_last = named[0] > 0
        elif any(map(_NUMBER.fullmatch, cells)):
            return _classes_only(read_table(filled[start:], separator, label_last))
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


def _classes_only(rows: Rows) -> Rows:
    """No header says what the labels are, so a fraction among them is taken as a regression target."""
    for label in dict.fromkeys(rows.labels):
        if _NUMBER.fullmatch(label) and not label.lstrip("-").isdecimal():
            raise rows.lines[rows.labels.index(label)].error(f"the label {label} is not whole, so {REGRESSION}")
    return rows
