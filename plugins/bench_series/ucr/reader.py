"""From files in any spelling to series on one grid."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench_core import InputError, plain_name, read_text
from bench_series.series import Floats, Series
from bench_series.settings import Columns, TimeOrigin
from bench_series.ucr.declared import read_arff, read_ts
from bench_series.ucr.files import PART, SUFFIXES, find_files
from bench_series.ucr.rows import Rows
from bench_series.ucr.tabular import read_tabular

_SPARSEST = 4
"""Regular stamps keep their own grid while it has at most this many points for each one of the longest series."""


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
    path: str | PathLike[str], name: str | None = None, time_origin: TimeOrigin = "auto", **columns: str | None
) -> UcrSet:
    """Read a folder, a zip file or a file. `name` picks one set from a folder of several.

    For a table, `label`, `id`, `time`, `channel` and `value` each name a column: a heading, "first", "last" or "none".
    """
    name, files = find_files(Path(path).expanduser(), name)
    parts = [_read_file(file, Columns(**columns)) for file in files]
    labels = np.concatenate([part.labels for part in parts])
    _check_together(parts, labels)
    counts = np.concatenate([part.counts for part in parts])
    values = np.concatenate([part.values for part in parts])
    if stamps := [part.stamps for part in parts if part.stamps is not None]:
        origin = "own" if time_origin == "auto" and parts[0].clock == "dates" else time_origin
        times = _grid_times(np.concatenate(stamps), counts, origin, files[0])
    elif counts.min() == counts.max():
        times = np.tile(np.arange(counts[0], dtype=np.float64), len(counts))
    else:
        places = np.arange(counts.max(), dtype=np.float64)
        times = np.concatenate([places[:count] for count in counts.tolist()])
    if (missing := np.isnan(values)).any():
        counts = counts - np.add.reduceat(missing, counts.cumsum() - counts)
        times, values = times[~missing], values[~missing]
    series = Series.from_counts(counts, times, values, int(np.ceil(times.max())) + 1)
    reading, ids = (
        "; ".join(dict.fromkeys(part.reading for part in parts)),
        [each for part in parts for each in part.ids],
    )
    are_named = len(set(ids) - {""}) == len(labels)
    return UcrSet(name, files, series, labels, len(parts[0].labels), reading, ids if are_named else None)


def _read_file(path: Path, columns: Columns) -> Rows:
    suffix = plain_name(path).suffix.lower()
    if suffix not in (*SUFFIXES, ".dat", ".data", ".tab"):
        raise InputError(f"{path}: {suffix} files are not read. Save the series as .csv, .tsv, .txt, .ts or .arff.")
    if reader := {".ts": read_ts, ".arff": read_arff}.get(suffix):
        return reader(path, read_text(path))
    return read_tabular(path, read_text(path), columns, bool(PART.fullmatch(path.name)))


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


def _grid_times(stamps: Floats, counts: NDArray[np.int64], origin: TimeOrigin, path: Path) -> Floats:
    """Stamps in steps of one even grid, with their spacing kept."""
    firsts = np.repeat(stamps[counts.cumsum() - counts], counts)
    elapsed = stamps - firsts
    times = elapsed if origin == "own" else stamps - stamps.min()
    span = times.max()
    if origin == "auto" and _SPARSEST * elapsed.max() < span:
        raise InputError(
            f"{path}: no series covers a quarter of the range of the time stamps. Set dataset.time_origin=own to count "
            "from each series' first stamp, or dataset.time_origin=shared to keep one time axis."
        )
    if span == 0:
        return times
    steps = np.rint(span / np.diff(times)[elapsed[1:] > 0].min(initial=span))
    if steps >= _SPARSEST * counts.max():
        steps = counts.max() - 1
    return np.round(times * (steps / span), 9)
