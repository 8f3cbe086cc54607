"""From files in any spelling to series on one grid."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench_core import InputError
from bench_series.series import Floats, Series
from bench_series.settings import TimeOrigin
from bench_series.ucr.arff import read_arff
from bench_series.ucr.delimited import read_delimited
from bench_series.ucr.files import find_files
from bench_series.ucr.source import Rows, read_lines
from bench_series.ucr.ts import read_ts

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


def read_ucr(path: str | PathLike[str], name: str | None = None, time_origin: TimeOrigin = "auto") -> UcrSet:
    """Read a folder, a zip file or a file. `name` picks one set from a folder of several."""
    name, files = find_files(Path(path).expanduser(), name)
    parts = [_read_file(file) for file in files]
    if parts[0].clock != parts[-1].clock:
        raise parts[-1].lines[0].error(f"times are given by {parts[-1].clock}, but in {files[0]} by {parts[0].clock}.")
    counts = np.concatenate([part.counts for part in parts])
    values = np.concatenate([part.values for part in parts])
    if stamps := [part.stamps for part in parts if part.stamps is not None]:
        origin = "own" if time_origin == "auto" and parts[0].clock == "dates" else time_origin
        times = _grid_times(np.concatenate(stamps), counts, origin, files[0])
    else:
        places = np.arange(counts.max(), dtype=np.float64)
        times = np.concatenate([places[:count] for count in counts.tolist()])
    if (missing := np.isnan(values)).any():
        counts = counts - np.add.reduceat(missing, counts.cumsum() - counts)
        times, values = times[~missing], values[~missing]
    series = Series.from_counts(counts, times, values, int(np.ceil(times.max())) + 1)
    return UcrSet(name, files, series, np.concatenate([part.labels for part in parts]), len(parts[0].labels))


def _read_file(path: Path) -> Rows:
    reader = {".ts": read_ts, ".arff": read_arff}.get(path.suffix.lower(), read_delimited)
    return reader(read_lines(path))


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
