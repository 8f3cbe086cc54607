"""The dataset `series`."""

from dataclasses import fields, replace

import numpy as np

from bench_core import Data, InputError, Split, derive_seed
from bench_series.data.archive import download
from bench_series.data.control_charts import control_charts
from bench_series.data.sampling import resample, subsample
from bench_series.series import Series
from bench_series.settings import MAX_LENGTH, Columns, SeriesSettings
from bench_series.ucr.files import set_names
from bench_series.ucr.reader import UcrSet, read_ucr


def build(settings: SeriesSettings, seed: int) -> Data:
    """The seed draws the masks, which say what is kept."""
    data = _generated(settings, seed) if settings.path is None and settings.name is None else _read(settings)
    series: Series = data.inputs
    if settings.max_length is not None and series.length > settings.max_length:
        series = resample(series, settings.max_length)
    if series.length > MAX_LENGTH:
        raise InputError(
            f"{settings.path or settings.name}: the series have {series.length:,} points, and the limit is "
            f"{MAX_LENGTH:,}.\nResample them with dataset.max_length={MAX_LENGTH} or less."
        )
    tested = np.isin(np.arange(len(series)), data.splits[0].test) if data.splits else None
    rng = np.random.default_rng(derive_seed(seed, "masks", float(settings.fraction)))
    thinned = subsample(series, settings.fraction, tested, rng)
    return replace(data, inputs=thinned)


def _generated(settings: SeriesSettings, seed: int) -> Data:
    if set(settings.channels) - {"1"}:
        raise InputError("the generated charts have one channel. dataset.channels needs dataset.path or dataset.name.")
    charts, patterns = control_charts(2 * settings.per_class, np.random.default_rng(derive_seed(seed, "charts")))
    return Data(
        Series.from_rows(charts),
        patterns,
        [Split(np.arange(0, len(charts), 2), np.arange(1, len(charts), 2))],
        name="generated control charts",
        note="Generated from the formulas of Alcock and Manolopoulos. These are not the UCR set SyntheticControl.",
    )


def _read(settings: SeriesSettings) -> Data:
    columns = {each.name: getattr(settings, each.name) for each in fields(Columns)}
    path, name = settings.path, settings.name
    if path is None:
        folder = download(name or "", settings.url)
        path, name = str(folder), name if len(set_names(folder)) > 1 else None
    found = read_ucr(path, name, settings.time_origin, settings.channels, **columns)
    note, splits = _description(found), []
    if len(found.files) == 2:
        splits = [Split(np.arange(found.first_count), np.arange(found.first_count, len(found.series)))]
    if len(set(found.labels[: found.first_count])) < 2:
        raise InputError(f"{found.files[0]}: all its series are of one class, but training needs two.")
    if settings.path is None:
        note += " From the UCR Time Series Archive (Dau et al.) and its donors."
    return Data(found.series, found.labels, splits, name=settings.name or found.name, note=note, ids=found.ids)


def _description(found: UcrSet) -> str:
    channels = len(found.series.channels)
    counts = found.series.counts.reshape(-1, channels).sum(axis=1)
    lengths = " to ".join(dict.fromkeys(f"{count:,}" for count in (counts.min(), counts.max())))
    spread = f" in {channels} channels" if channels > 1 else ""
    reading = f" ({found.reading})" if found.reading else ""
    return f"Series of {lengths} observations{spread}, from {' and '.join(file.name for file in found.files)}{reading}."
