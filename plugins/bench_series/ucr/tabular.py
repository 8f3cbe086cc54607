"""Series from a table: wide, with a series in each row, or long, with an observation in each."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bench_core import InputError, TextTable, as_number, heading_of
from bench_series.settings import Columns
from bench_series.ucr.long_tables import read_long
from bench_series.ucr.rows import REGRESSION, SUMMARY_WORDS, Rows, labels_in, look_alikes

_THINGS = ("series", "patient", "subject", "record", "sample", "case", "instance", "participant")
USUAL = {
    "id": [{"id", "unique_id", *(f"{each}{end}" for each in _THINGS for end in ("_id", "id"))}, {*_THINGS, "name"}],
    "label": [{"label", "class", "target", "class_label", "classlabel", "category"}, {"y", "outcome"}],
    "time": [{"time", "timestamp", "date", "datetime", "timepoint", "timepoints"}, {"t", "ds", "step", "day", "hour"}],
    "channel": [{"channel", "variable", "parameter", "dimension"}],
    "value": [{"value", "measurement"}],
}
"""Conventional headings for each role, the surer ones first."""
_LONG = (
    "For a table with an observation in each row, set dataset.id=, dataset.time= and dataset.value= to its headings."
)
_HEADINGS = {heading for ranks in USUAL.values() for rank in ranks for heading in rank}


def read_tabular(path: Path, text: str, columns: Columns, channels: Sequence[str], is_archive_file: bool) -> Rows:
    given = vars(columns)
    table = TextTable(path, text, _HEADINGS | {heading_of(each) for each in given.values() if each})
    roles: dict[str, int] = {}
    for role in sorted(USUAL, key=lambda role: given[role] is None):
        if (column := table.column(f"dataset.{role}", given[role], *USUAL[role], taken=roles.values())) is not None:
            roles[role] = column
    frame = table.parse(roles[role] for role in ("id", "label", "channel") if role in roles)
    others = [column for column in frame.columns if column not in (*roles.values(), *table.index_columns)]
    if not others and "value" not in roles:
        raise InputError(f"{path}: no column is left for the values. Name theirs with dataset.value=HEADING.")
    if "time" in roles or "value" in roles:
        rows = read_long(table, frame, roles, others, channels, columns.channel is None)
    elif "channel" in roles and len(table.texts(frame[roles["channel"]])[1]) > 1:
        raise InputError(
            f"{path}: {table.title(roles['channel'])} has several channels, but no column has times. {_LONG}"
        )
    else:
        rows = _wide(table, frame, roles, others, columns.id != "none", is_archive_file)
    return _with_sound_classes(rows)


def _wide(
    table: TextTable,
    frame: pd.DataFrame,
    roles: dict[str, int],
    others: list[int],
    may_have_id: bool,
    is_archive_file: bool,
) -> Rows:
    first = table.layout.rows[0]
    if not table.headings and first.counts_columns and len(first.numbers) >= min(5, len(first.cells)):
        remedy = "Remove it, or put a header above it that names the class's column 'label'."
        words = [cell for cell in first.cells if cell and cell not in first.numbers]
        remedy = (
            f"If it is a header, set dataset.label='{words[0]}'. If not, put a header above it." if words else remedy
        )
        raise table.error(first.line, f"is this a header or a series? {remedy}")
    if "id" in roles and frame[roles["id"]].duplicated().any():
        raise InputError(f"{table.path}: the ids in {table.title(roles['id'])} repeat. {_LONG}")
    label = roles["label"] if "label" in roles else _class_column(table, frame, others, is_archive_file)
    others = [column for column in others if column != label]
    labels = labels_in(table, frame[label])
    if may_have_id and "id" not in roles and others and _is_id(table, frame, others, labels):
        roles["id"] = others.pop(0)
    if not others:
        raise InputError(
            f"{table.path}: the rows hold no values. Cells are parted by commas, semicolons, tabs or spaces."
        )
    values = table.numbers(frame, others)
    reading = f"a series a row, with the class in {table.title(label)}"
    reading += f" and an id in {table.title(roles['id'])}" if "id" in roles else ""
    counts = np.full((len(values), 1), len(others))
    ids = []
    if "id" in roles:
        codes, names = table.texts(frame[roles["id"]])
        ids = [names[code] for code in codes]
    return Rows(table.path, frame.index.to_numpy(), labels.tolist(), counts, values.ravel(), reading=reading, ids=ids)


def _class_column(table: TextTable, frame: pd.DataFrame, others: list[int], is_archive_file: bool) -> int:
    """The first, as in the archive, unless the last could as well be meant."""
    for index in table.index_columns:
        if _could_be_classes(table, frame[index]):
            advice = "If it does, head it 'label'. If not, set dataset.label= to the class's heading."
            raise InputError(f"{table.path}: the index repeats, so it may hold the class. {advice}")
    first, last = frame[others[0]], frame[others[-1]]
    if len(first) > 3 and _counts_rows(first):
        advice = "Set dataset.id=first, and dataset.label= to a heading, last, or first of the rest."
        raise InputError(f"{table.path}: {table.title(others[0])} numbers the rows. {advice}")
    if len(others) < 2 or not _could_be_classes(table, last):
        return others[0]
    may_be_first = _could_be_classes(table, first)
    if may_be_first and (is_archive_file or first.dtype.kind not in "fi") and not _is_finer(first, last):
        return others[0]
    choices = "dataset.label=first or dataset.label=last" if may_be_first else "dataset.label=last"
    raise InputError(f"{table.path}: the class may be in the last column. Say where it is, with {choices}.")


def _counts_rows(cells: pd.Series) -> bool:
    return cells.dtype.kind in "fi" and bool((np.diff(cells) == 1).all())


def _is_finer(cells: pd.Series, classes: Iterable[object]) -> bool:
    """Whether the cells repeat and divide the classes further, as the ids of a long table do."""
    pairs = set(zip(cells, classes, strict=True))
    return len({each for _, each in pairs}) < cells.nunique() == len(pairs) <= len(cells) / 2


def _could_be_classes(table: TextTable, cells: pd.Series) -> bool:
    if not 2 <= cells.nunique() <= max(2, (len(cells) + 1) // 2) or cells.hasnans or len(cells) < 3:
        return False
    return not any(as_number(name) % 1 > 0 for name in table.texts(cells)[1])


def _is_id(table: TextTable, frame: pd.DataFrame, others: list[int], labels: NDArray[np.str_]) -> bool:
    """Whether the first of the other columns names the rows. Where it only might, the user must say."""
    cells, title = frame[others[0]], f"{table.path}: {table.title(others[0])}"
    is_words = cells.dtype.kind not in "fi" and all(
        name and np.isnan(as_number(name)) for name in table.texts(cells)[1]
    )
    is_whole = cells.dtype.kind in "fi" and len(cells) > 2 and not cells.hasnans and not (cells % 1).any()
    if (is_words or (is_whole and len(others) <= 10)) and _is_finer(cells, labels):
        raise InputError(f"{title} may be an id that repeats. {_LONG} If it holds values, set dataset.id=none.")
    if is_whole and others[0] == len(table.index_columns) and cells.is_unique:
        stands_out = len(cells) > 5 and (table.numbers(frame, others[1:2]) % 1 > 0).any()
        if stands_out or _counts_rows(cells):
            raise InputError(f"{title} may be an id. Set dataset.id=first, or dataset.id=none if it holds values.")
    return is_words and cells.is_unique


def _with_sound_classes(rows: Rows) -> Rows:
    """No header declares the classes, so refuse labels that cannot be meant as classes."""
    alike = dict(look_alikes(dict.fromkeys(rows.labels)))
    for label in dict.fromkeys(rows.labels):
        folded, cause = label.casefold().rstrip("."), ""
        if as_number(label) % 1 > 0:
            cause = f"the label {label} is not whole. Name the class's column with dataset.label=, or else {REGRESSION}"
        elif label in alike:
            cause = f"the class '{label}' looks like '{alike[label]}'. Spell them alike, or rename one."
        elif folded in SUMMARY_WORDS and label not in rows.labels[:-1]:
            cause = f"the row '{label}' looks like a summary of the others. Remove it."
        if cause:
            raise rows.error(rows.labels.index(label), cause)
    first, *others = dict.fromkeys(rows.labels)
    is_only_word = np.isnan(as_number(first)) and not any(np.isnan(as_number(each)) for each in others)
    classes_repeat = len(rows.labels) > 1 + len(others)
    if is_only_word and rows.labels.count(first) == 1 and classes_repeat:
        raise rows.error(0, f"is this a header? Then set dataset.label='{rows.labels[0]}'.")
    return rows
