"""The dataset `series`."""

from dataclasses import fields, replace

import numpy as np

from bench_core import Data, InputError, Split, derive_seed
from bench_core.learning import deal_folds
from bench_series.conversion import copies
from bench_series.data.archive import download
from bench_series.data.control_charts import control_charts
from bench_series.data.sampling import resample, subsample
from bench_series.series import Series
from bench_series.settings import MAX_LENGTH, Columns, SeriesSettings
from bench_series.ucr.files import set_names
from bench_series.ucr.reader import read_ucr


def build(settings: SeriesSettings, seed: int) -> Data:
    """The seed draws the masks: one for the training series and another for the test series."""
    data = _generated(settings, seed) if settings.path is None and settings.name is None else _read(settings, seed)
    series: Series = data.inputs
    if settings.max_length is not None and series.length > settings.max_length:
        series = resample(series, settings.max_length)
    if series.length > MAX_LENGTH:
        raise InputError(
            f"{settings.path or settings.name}: the series have {series.length:,} points, and the limit is "
            f"{MAX_LENGTH:,}.\nResample them with dataset.max_length={MAX_LENGTH} or less."
        )
    tested = np.isin(np.arange(len(series)), data.splits[0].test)
    rng = np.random.default_rng(derive_seed(seed, "masks", float(settings.fraction)))
    thinned = subsample(series, settings.fraction, tested.astype(np.int64), rng)
    return replace(data, inputs=thinned)


def _generated(settings: SeriesSettings, seed: int) -> Data:
    charts, patterns = control_charts(2 * settings.per_class, np.random.default_rng(derive_seed(seed, "charts")))
    return Data(
        Series.from_rows(charts),
        patterns,
        [Split(np.arange(0, len(charts), 2), np.arange(1, len(charts), 2))],
        name="generated control charts",
        note="Generated from the formulas of Alcock and Manolopoulos. These are not the UCR set SyntheticControl.",
    )


def _read(settings: SeriesSettings, seed: int) -> Data:
    columns = {each.name: getattr(settings, each.name) for each in fields(Columns)}
    if settings.path is None:
        folder = download(name := settings.name or "", settings.url)
        found = read_ucr(folder, name if len(set_names(folder)) > 1 else None, settings.time_origin, **columns)
    else:
        found = read_ucr(settings.path, settings.name, settings.time_origin, **columns)
    counts, reading = found.series.counts, f" ({found.reading})" if found.reading else ""
    lengths = " to ".join(dict.fromkeys(f"{count:,}" for count in (counts.min(), counts.max())))
    note = f"Series of {lengths} observations, from {' and '.join(file.name for file in found.files)}{reading}."
    if len(found.files) == 2:
        split = Split(np.arange(found.first_count), np.arange(found.first_count, len(found.series)))
    else:
        halves = deal_folds(
            np.unique(found.labels, return_inverse=True)[1], copies(found.series), 2, derive_seed(seed, "split")
        )
        split = Split(np.flatnonzero(halves == 0), np.flatnonzero(halves == 1))
        note += " It has no partner, so each class is split in half at random."
    if len(set(found.labels[split.train])) < 2 or len(split.test) == 0:
        raise InputError(
            f"{found.files[0]}: too few distinct series. Training needs two classes, and testing one series."
        )
    if settings.path is None:
        note += " From the UCR Time Series Archive (Dau et al.) and its donors."
    return Data(found.series, found.labels, [split], name=settings.name or found.name, note=note, ids=found.ids)
