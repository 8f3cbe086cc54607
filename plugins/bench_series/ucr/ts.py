"""aeon's and sktime's .ts: rows of `values:class`, of any length, with or without time stamps."""

import re

import numpy as np
import pandas as pd

from bench_series.series import Floats
from bench_series.ucr.delimited import check_widths
from bench_series.ucr.numbers import parse_rows, parse_value
from bench_series.ucr.source import MULTIVARIATE, REGRESSION, Line, Rows, class_name, spelling, split_header

_PAIR = re.compile(r"\(([^(),]*),([^(),]*)\)")
_UNSUPPORTED = {
    ("@univariate", "false"): MULTIVARIATE,
    ("@targetlabel", "true"): REGRESSION,
    ("@classlabel", "false"): "the series have no class labels.",
}


def read_ts(lines: list[Line]) -> Rows:
    header, body = split_header(lines)
    tags: dict[str, list[str]] = {}
    for line in header:
        tag, *words = line.text.split()
        tags[tag.lower()] = words
        if cause := _UNSUPPORTED.get((tag.lower(), "".join(words[:1]).lower())):
            raise line.error(cause)
    classes = [spelling(name) for name in tags.get("@classlabel", [])[1:]]
    stamped = body[0].text.lstrip().startswith("(")
    texts, labels = zip(*(_cut_label(line, stamped, classes) for line in body), strict=True)
    rows = _read_stamped(body, texts, labels) if stamped else Rows(body, [*labels], *parse_rows(body, [*texts], ","))
    if "".join(tags.get("@equallength", [])).lower() == "true":
        declared = "".join(tags.get("@serieslength", []))
        check_widths(body, rows.counts.tolist(), int(declared) if declared.isdecimal() else None)
    return rows


def _cut_label(line: Line, stamped: bool, classes: list[str]) -> tuple[str, str]:
    text, colon, label = line.text.rpartition(":")
    if not colon or (stamped and not text.rstrip().endswith(")")):
        raise line.error("the row is truncated: it does not end with ':' and a class.")
    if ":" in (_PAIR.sub("", text) if stamped else text):
        raise line.error(MULTIVARIATE)
    return text.strip(), class_name(line, label, classes)


def _read_stamped(lines: list[Line], texts: tuple[str, ...], labels: tuple[str, ...]) -> Rows:
    pairs = [_PAIR.findall(text) for text in texts]
    values = []
    for line, text, row in zip(lines, texts, pairs, strict=True):
        if stray := _PAIR.sub("", text).strip(", \t"):
            raise line.error(f"'{stray[:40]}' is not a pair of the form (time,value).")
        values += [parse_value(line, value, place) for place, (_, value) in enumerate(row, 1)]
    counts = np.array([len(row) for row in pairs])
    owners = np.repeat(np.arange(len(lines)), counts)
    written = [stamp.strip() for row in pairs for stamp, _ in row]
    stamps, dated = _parse_stamps(written)
    if (unread := np.flatnonzero(~np.isfinite(stamps))).size:
        raise lines[owners[unread[0]]].error(
            f"cannot read the time stamp '{written[unread[0]][:40]}'. "
            "Write all stamps as numbers, or all as dates like 2024-01-31 12:00:00."
        )
    order = np.lexsort((stamps, owners))
    if (repeated := np.flatnonzero((np.diff(stamps[order]) == 0) & (np.diff(owners) == 0))).size:
        raise lines[owners[repeated[0]]].error(f"the time stamp {written[order[repeated[0]]]} appears twice.")
    return Rows(lines, [*labels], counts, np.array(values)[order], stamps[order], "dates" if dated else "numbers")


def _parse_stamps(written: list[str]) -> tuple[Floats, bool]:
    """Numbers, or dates in microseconds, as the first stamp is; NaN for one that is not. Also, whether dates."""
    if np.isfinite(pd.to_numeric(written[0], errors="coerce")):
        return np.asarray(pd.to_numeric(written, errors="coerce"), dtype=np.float64), False
    dates = pd.to_datetime(written, format="ISO8601", utc=True, errors="coerce")
    return np.asarray((dates - pd.Timestamp(0, unit="us", tz="UTC")) / pd.Timedelta(microseconds=1)), True
