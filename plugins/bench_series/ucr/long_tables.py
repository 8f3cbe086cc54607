"""Series from a long table, in which a row is one time of one series."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bench_core import InputError, TextTable
from bench_series.series import Floats
from bench_series.ucr.rows import (
    STAMP_ADVICE,
    SUMMARY_WORDS,
    Clock,
    Rows,
    in_order,
    look_alikes,
    parse_stamps,
    spelling,
)

Places = NDArray[np.intp]


def read_long(
    table: TextTable,
    frame: pd.DataFrame,
    roles: dict[str, int],
    others: list[int],
    wanted: Sequence[str],
    may_have_channels: bool,
) -> Rows:
    """A row's channel is named in one of its cells, or else the `wanted` channels are columns."""
    value_columns = _value_columns(table, roles, others, wanted)
    lines, (owners, ids) = frame.index.to_numpy(), table.texts(frame[roles["id"]])
    if "" in ids:
        raise table.error(lines[(owners == ids.index("")).argmax()], "the id is missing.")
    if ids[-1].casefold() in SUMMARY_WORDS and owners[-1] not in owners[:-1]:
        raise table.error(lines[-1], f"the row '{ids[-1]}' looks like a summary of the others. Remove it.")
    stamps, clock = _stamps(table, frame, roles["time"])
    labels = _one_label_each(table, frame[roles["label"]], owners, ids)
    firsts = np.full(len(ids), len(lines))
    np.minimum.at(firsts, owners, np.arange(len(lines)))

    if "channel" in roles:
        places, names = _channels(table, frame[roles["channel"]])
    else:
        if "value" in roles and may_have_channels:
            _refuse_unnamed_channels(table, frame, [each for each in others if each != roles["value"]], owners, stamps)
        places, names = np.arange(len(value_columns)), () if "value" in roles else tuple(wanted)
    width = len(names) or 1
    tracks = owners[:, None] * width + places.reshape(-1, len(value_columns))
    stamps, values = np.repeat(stamps, len(value_columns)), table.numbers(frame, value_columns).ravel()
    owning, stamps, means = _averaged(tracks.ravel(), stamps, values)

    named = (role for role in ("id", "time", "channel", "value", "label") if role in roles)
    reading = "an observation a row, with " + ", ".join(f"the {role} in {table.title(roles[role])}" for role in named)
    if repeats := (len(values) - len(means)) // len(value_columns):
        reading += f"; {repeats:,} rows repeat a time of their series, and are averaged with it"
    counts = np.bincount(owning, minlength=len(ids) * width).reshape(-1, width)
    return Rows(
        table.path, lines[firsts], labels, counts, means, stamps, clock, reading, ids, names, "value" not in roles
    )


def _value_columns(table: TextTable, roles: dict[str, int], others: list[int], wanted: Sequence[str]) -> list[int]:
    """One column, which is entered in `roles`, or one for each of the `wanted` channels."""
    may_be_channels = "value" not in roles and "channel" not in roles
    if "value" not in roles and len(others) == 1 and not (wanted and may_be_channels):
        roles["value"] = others[0]
    needed = ("id", "time", "label") if wanted and may_be_channels else ("id", "time", "value", "label")
    if absent := [f"dataset.{role}=HEADING" for role in needed if role not in roles]:
        headings = ", ".join(filter(None, table.headings)) or "none"
        advice = f"Set {' '.join(absent)}; its headings are {headings}. "
        if may_be_channels and len(others) > 1 and not wanted:
            advice += "If each channel is a column, list them instead: 'dataset.channels=[HEADING,...]'. "
        advice += "If it has a series in each row, set dataset.time=none dataset.value=none."
        raise InputError(f"{table.path} has an observation in each row. {advice}")
    if "value" in roles:
        return [roles["value"]]
    columns = [table.column("dataset.channels", name, taken=roles.values()) for name in wanted]
    if None in columns:
        raise InputError(f"{table.path}: dataset.channels must list headings, and none is not one.")
    return [column for column in columns if column is not None]


def _refuse_unnamed_channels(
    table: TextTable, frame: pd.DataFrame, ignored: list[int], owners: Places, stamps: Floats
) -> None:
    """Ignoring a column of channels would mix them. It holds words that alternate, or tells rows of one time apart."""
    for column in ignored:
        cells = frame[column]
        if cells.hasnans or not 2 <= cells.nunique() <= len(cells) / 2:
            continue
        rows = pd.DataFrame({"id": owners, "time": stamps, "name": table.texts(cells)[0]})
        parted = rows.duplicated(["id", "time"]).sum() - rows.duplicated().sum()
        names = rows.sort_values(["id", "time"]).groupby("id")["name"]
        changes = names.diff().abs().gt(0).groupby(rows["id"]).sum()
        alternate = cells.dtype.kind not in "fi" and (changes >= names.nunique()).mean() > 0.5
        if alternate or parted > len(cells) / 10:
            raise InputError(
                f"{table.path}: {table.title(column)} may name channels. Set dataset.channel= to its heading, or "
                "dataset.channel=none to ignore it."
            )


def _channels(table: TextTable, cells: pd.Series) -> tuple[Places, tuple[str, ...]]:
    """Each row's place among the channels. Those are sorted, so that the order of the rows does not count."""
    codes, written = table.texts(cells)
    spelt = [spelling(name) for name in written]

    def first_line(name: str) -> int:
        return cells.index[(codes == spelt.index(name)).argmax()]

    if "" in spelt:
        raise table.error(first_line(""), "the channel is missing.")
    for name, other in look_alikes(spelt):
        raise table.error(
            first_line(name), f"the channel '{name}' looks like '{other}'. Spell them alike, or rename one."
        )
    names = in_order(set(spelt))
    return pd.Index(names).get_indexer(spelt)[codes], names


def _averaged(tracks: Places, stamps: Floats, values: Floats) -> tuple[Places, Floats, Floats]:
    """Sorted by track and time, with one mean for the values that share both."""
    order = np.lexsort((stamps, tracks))
    tracks, stamps, values = tracks[order], stamps[order], values[order]
    starts = np.flatnonzero(np.diff(tracks, prepend=-1) | (np.diff(stamps, prepend=np.nan) != 0))
    seen = np.add.reduceat(~np.isnan(values), starts)
    means = np.add.reduceat(np.nan_to_num(values), starts) / np.where(seen, seen, np.nan)
    return tracks[starts], stamps[starts], means


def _stamps(table: TextTable, frame: pd.DataFrame, column: int) -> tuple[Floats, Clock]:
    times = frame[column]
    clock: Clock = "numbers"
    if times.dtype.kind not in "fi":
        codes, written = table.texts(times)
        dates, clock = parse_stamps(written)
    stamps = dates[codes] if clock == "dates" else table.numbers(frame, [column])[:, 0]
    for at in np.flatnonzero(~np.isfinite(stamps))[:1]:
        raise table.error(frame.index[at], f"cannot read the time '{times.iloc[at]}'. {STAMP_ADVICE}")
    return stamps, clock


def _one_label_each(table: TextTable, cells: pd.Series, owners: Places, ids: list[str]) -> list[str]:
    """A series' class may stand in all its rows, or only in some."""
    codes, names = table.texts(cells)
    merged, spelt = pd.factorize(np.array(["", *map(spelling, names)], dtype=object))
    codes, classes = merged[1:][codes], np.zeros(len(ids), dtype=np.intp)
    np.maximum.at(classes, owners, codes)
    for at in np.flatnonzero((codes > 0) & (codes != classes[owners]))[:1]:
        both = f"'{spelt[codes[at]]}' and '{spelt[classes[owners[at]]]}'"
        raise table.error(cells.index[at], f"the series '{ids[owners[at]]}' has two classes, {both}.")
    return spelt[classes].tolist()
