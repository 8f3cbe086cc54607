"""From files in any spelling to series on one grid."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bench_core import InputError, plain_name, read_text, unknown
from bench_series.series import Floats, Series, numbered
from bench_series.settings import SUFFIXES, Columns, TimeOrigin
from bench_series.ucr.declared import read_arff, read_ts
from bench_series.ucr.files import PART, find_files
from bench_series.ucr.rows import Rows, in_order, look_alikes, spelling
from bench_series.ucr.tabular import read_tabular

_SPARSEST = 4
"""Regular stamps keep their own grid while it has at most this many points for each one of the longest track."""


@dataclass(frozen=True)
class UcrSet:
    name: str
    files: list[Path]
    series: Series
    """The first file's, then the second's."""
    labels: NDArray[np.str_]
    first_count: int
    """The number of series in the first file."""
    reading: str
    """How a table was understood."""
    ids: list[str] | None = None
    """Where the files name the series."""


def read_ucr(
    path: str | PathLike[str],
    name: str | None = None,
    time_origin: TimeOrigin = "auto",
    channels: Sequence[str | int] = (),
    **columns: str | None,
) -> UcrSet:
    """Read a folder, a zip file or a file. `name` picks one set from a folder of several, and `channels` some channels.

    For a table, `label`, `id`, `time`, `channel` and `value` each name a column: a heading, "first", "last" or "none".
    """
    name, files = find_files(Path(path).expanduser(), name)
    wanted = list(
        dict.fromkeys(spelling(str(each)) for each in ([channels] if isinstance(channels, str) else channels))
    )
    parts = [_read_file(file, Columns(**columns), wanted) for file in files]
    labels = np.concatenate([part.labels for part in parts])
    _check_together(parts, labels)
    series = _joined(parts, time_origin)
    for absent in [each for each in wanted if each not in series.channels]:
        raise unknown(f"channel of {files[0]}:", absent, series.channels)
    reading = "; ".join(dict.fromkeys(part.reading for part in parts))
    ids = [each for part in parts for each in part.ids]
    are_named = len(set(ids) - {""}) == len(labels)
    chosen = series.pick(wanted) if wanted else series
    return UcrSet(name, files, chosen, labels, len(parts[0].labels), reading, ids if are_named else None)


def _joined(parts: list[Rows], origin: TimeOrigin) -> Series:
    """The files' series on one grid, without the missing values."""
    names, table = _counts_by_channel(parts)
    counts, values = table.ravel(), np.concatenate([part.values for part in parts])
    observed = counts
    seen: NDArray[np.bool_] | slice = slice(None)
    if (missing := np.isnan(values)).any():
        seen = ~missing
        observed = np.bincount(np.repeat(np.arange(len(counts)), counts)[seen], minlength=len(counts))
    if stamps := [part.stamps for part in parts if part.stamps is not None]:
        origin = "own" if origin == "auto" and parts[0].clock == "dates" else origin
        longest = (observed if parts[0].are_picked else counts).max()  # A row there may be for another channel alone.
        times = _grid_times(np.concatenate(stamps), table, int(longest), origin, parts[0].path)
    elif counts.min() == counts.max():
        times = np.tile(np.arange(counts[0], dtype=np.float64), len(counts))
    else:
        times = np.arange(len(values), dtype=np.float64) - np.repeat(counts.cumsum() - counts, counts)
    last = times.max() if stamps else times[seen].max()  # Without stamps, missing values at the end are padding.
    return Series.from_counts(observed, times[seen], values[seen], int(np.ceil(last)) + 1, names)


def _counts_by_channel(parts: list[Rows]) -> tuple[Sequence[str], NDArray[np.int64]]:
    """A named channel may be in one file alone, and is then empty in the other."""
    first, last = parts[0], parts[-1]
    if first.channels == last.channels or not (first.channels and last.channels):
        if (width := first.counts.shape[1]) != last.counts.shape[1]:
            raise last.error(0, f"the series have {last.counts.shape[1]} channels, but {width} in {first.path}.")
        return first.channels or numbered(width), np.concatenate([part.counts for part in parts])
    names = in_order({*first.channels, *last.channels})
    for name, other in look_alikes(names):
        raise InputError(f"{first.path} and its partner have the channels '{other}' and '{name}'. Spell them alike.")
    if not set(first.channels) & set(last.channels):
        raise InputError(f"{last.path} has none of the channels of {first.path}, such as '{first.channels[0]}'.")
    frames = [pd.DataFrame(part.counts, columns=part.channels).reindex(columns=names, fill_value=0) for part in parts]
    return names, np.concatenate(frames)


def _read_file(path: Path, columns: Columns, channels: Sequence[str]) -> Rows:
    suffix = plain_name(path).suffix.lower()
    if suffix not in (*SUFFIXES, ".dat", ".data", ".tab"):
        raise InputError(f"{path}: {suffix} files are not read. Save the series as .csv, .tsv, .txt, .ts or .arff.")
    if reader := {".ts": read_ts, ".arff": read_arff}.get(suffix):
        return reader(path, read_text(path))
    return read_tabular(path, read_text(path), columns, channels, bool(PART.fullmatch(path.name)))


def _check_together(parts: list[Rows], labels: NDArray[np.str_]) -> None:
    first, last = parts[0], parts[-1]
    if first.clock != last.clock:
        raise last.error(0, f"times are given by {last.clock}, but in {first.path} by {first.clock}.")
    if first is not last and first.stamps is not None and (shared := set(first.ids) & set(last.ids)):
        raise last.error(
            last.ids.index(min(shared)),
            f"the id '{min(shared)}' is in {first.path.name} too. Give each series its own.",
        )
    if first.reading and len(labels) > 5 and (classes := len(set(labels))) > 0.8 * len(labels):
        raise InputError(
            f"{first.path}: {len(labels):,} series cannot have {classes:,} classes, as with {first.reading}. "
            "For ids, set dataset.id=first; and set dataset.label= to a heading, last, or first of the rest."
        )


def _grid_times(stamps: Floats, counts: NDArray[np.int64], longest: int, origin: TimeOrigin, path: Path) -> Floats:
    """Stamps in steps of one even grid, with their spacing kept.

    `counts` has the shape (series, channels). An irregular grid gets as many points as the `longest` track.
    """
    totals = counts.sum(axis=1)
    elapsed = stamps - np.repeat(np.minimum.reduceat(stamps, totals.cumsum() - totals), totals)
    times = elapsed if origin == "own" else stamps - stamps.min()
    span = times.max()
    if origin == "auto" and _SPARSEST * elapsed.max() < span:
        raise InputError(
            f"{path}: no series covers a quarter of the range of the time stamps. Set dataset.time_origin=own to count "
            "from each series' first stamp, or dataset.time_origin=shared to keep one time axis."
        )
    if span == 0:
        return times
    gaps = np.diff(times)[np.diff(np.repeat(np.arange(counts.size), counts.ravel())) == 0]
    steps = np.rint(span / gaps.min(initial=span))
    if steps >= _SPARSEST * longest:
        steps = longest - 1
    return np.round(times * (steps / span), 9)
