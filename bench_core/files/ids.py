"""Joining a user's table to a dataset's examples by id."""

import re
from collections.abc import Callable, Container, Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bench_core.errors import InputError
from bench_core.files.layout import as_number
from bench_core.files.tables import TextTable

ID_HEADINGS = {"id", "ids", "graph_id", "example_id", "series_id", "sample_id"}
FOLD_HEADINGS = {"fold", "test_fold", "split"}
_WHOLE = re.compile(r"-?\d{1,15}[.,]0*|-?\d\.\d+[eE]\+\d\d")


def plain_text(cell: object) -> str:
    """An id, fold or class as it is compared: 7.0 is 7, and the apostrophe that keeps a formula text is dropped."""
    text = re.sub(r"^'(?=[=+@-])", "", str(cell).strip())
    return str(int(as_number(text))) if _WHOLE.fullmatch(text) and as_number(text).is_integer() else text


def texts_of(table: TextTable, cells: pd.Series) -> NDArray[np.str_]:
    codes, texts = table.texts(cells)
    return np.array([plain_text(text) for text in texts])[codes]


def rows_by_id(listed: Iterable[object], ids: Sequence[str], name_row: Callable[[int], str], source: object) -> NDArray:
    """For each of the `ids`, its place among those that `source` has `listed`. Others may be listed too."""
    rows: dict[str, int] = {}
    for row, text in enumerate(map(plain_text, listed)):
        if not text:
            raise InputError(f"{source}, {name_row(row)}: the id is missing.")
        if rows.setdefault(text, row) != row:
            raise InputError(f"{source}, {name_row(row)}: the id '{text}' is repeated from {name_row(rows[text])}.")
    found = np.array([rows.get(plain_text(each), -1) for each in ids], dtype=np.intp)
    if len(absent := np.flatnonzero(found < 0)):
        hint = " Examples are numbered from 1, not 0." if "0" in rows and "0" not in ids and "1" in ids else ""
        raise InputError(f"{source} lacks {len(absent):,} of the {len(ids):,} ids, first '{ids[absent[0]]}'.{hint}")
    return found


def frame_by_id(table: TextTable, ids: Sequence[str], texts: Sequence[int]) -> pd.DataFrame:
    """The table's row for each of the `ids`, which it lists under a usual heading or in its first column."""
    column = table.column("the heading id", None, ID_HEADINGS) or 0
    if column in texts:
        raise InputError(f"{table.path}: no column holds the ids. Head one 'id'.")
    frame = table.parse([column, *texts])
    return frame.iloc[
        rows_by_id(texts_of(table, frame[column]), ids, lambda row: f"line {frame.index[row]}", table.path)
    ]


def required_column(table: TextTable, heading: str, usual: Container[str]) -> int:
    """The column with a usual heading, or the second of two."""
    column = table.column(f"the heading {heading}", None, usual)
    if column is None and (table.headings or table.width != 2):
        raise InputError(f"{table.path}: give it a header with the columns 'id' and '{heading}'.")
    return 1 if column is None else column
