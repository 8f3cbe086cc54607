"""The container of the kind `series`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


def numbered(count: int) -> tuple[str, ...]:
    """The names of channels that have none of their own."""
    return tuple(str(number) for number in range(1, count + 1))


@dataclass(frozen=True, eq=False)
class Series:
    """Series over one grid of `length` points. Each channel of each series is observed at its own times.

    One channel of one series is a track. Series i owns the tracks from i × `len(channels)` on, so with one channel a
    track is a series.
    """

    offsets: NDArray[np.int64]
    """Track t owns the observations from `offsets[t]` to `offsets[t + 1]`, of which there may be none."""
    times: Floats
    """In grid steps, from 0 to `length - 1`, increasing within a track. They need not be whole."""
    values: Floats
    length: int
    channels: tuple[str, ...] = ("1",)

    @classmethod
    def from_counts(
        cls, counts: ArrayLike, times: ArrayLike, values: ArrayLike, length: int, channels: Sequence[str] = ()
    ) -> Series:
        """From the observations end to end, and their `counts`, of shape (series,) or (series, channels)."""
        names = tuple(channels) or numbered(np.shape(counts)[1] if np.ndim(counts) == 2 else 1)
        offsets = np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])
        return cls(offsets, np.ascontiguousarray(times, float), np.ascontiguousarray(values, float), length, names)

    @classmethod
    def from_rows(cls, rows: ArrayLike, channels: Sequence[str] = ()) -> Series:
        """From an array of shape (series, length) or (series, channels, length), with NaN for no observation."""
        table = np.asarray(rows, dtype=np.float64)
        if table.ndim not in (2, 3):
            raise ValueError(f"the shape must be (series, length) or (series, channels, length), not {table.shape}")
        observed = ~np.isnan(table if table.ndim == 3 else table[:, None])
        if channels and len(channels) != observed.shape[1]:
            raise ValueError(f"{len(channels)} names were given for {observed.shape[1]} channels")
        if not (has_any := observed.any(axis=(1, 2))).all():
            raise ValueError(f"series {has_any.argmin()} has no observation")
        values = table[observed.reshape(table.shape)]
        return cls.from_counts(observed.sum(axis=2), observed.nonzero()[2], values, table.shape[-1], channels)

    def __len__(self) -> int:
        return (len(self.offsets) - 1) // len(self.channels)

    def __getitem__(self, indices: ArrayLike | slice) -> Series:
        return self._of_tracks(indices, self.channels)

    def __iter__(self) -> Iterator[tuple[Floats, Floats]]:
        """The times and the values of each series, if there is one channel."""
        if len(self.channels) > 1:
            raise ValueError(f"the series have {len(self.channels)} channels: iterate over series.pick([NAME])")
        return ((self.times[start:end], self.values[start:end]) for start, end in pairwise(self.offsets.tolist()))

    def pick(self, channels: Sequence[str]) -> Series:
        """The same series with only these channels, in this order."""
        places = [self.channels.index(name) for name in channels]
        return self._of_tracks(np.s_[:, places], channels)

    @property
    def tracks(self) -> Series:
        """Each track as a series of its own."""
        return replace(self, channels=numbered(1))

    @property
    def counts(self) -> NDArray[np.int64]:
        """The number of observations of each track."""
        return np.diff(self.offsets)

    @property
    def owners(self) -> NDArray[np.int64]:
        """The track of each observation."""
        return np.repeat(np.arange(len(self.offsets) - 1), self.counts)

    @property
    def ranks(self) -> NDArray[np.int64]:
        """The place of each observation in its track."""
        return np.arange(len(self.values)) - np.repeat(self.offsets[:-1], self.counts)

    @property
    def grid_shape(self) -> tuple[int, ...]:
        """(series, length) for one channel, and (series, channels, length) for several."""
        return (len(self), self.length) if len(self.channels) == 1 else (len(self), len(self.channels), self.length)

    def interpolated(self) -> Floats:
        """On the grid: straight lines between observations, level before and after them, and 0 in an empty track."""
        from bench_series.interpolation import interpolate  # Reading series needs no compiler.

        return interpolate(self.offsets, self.times, self.values, self.length).reshape(self.grid_shape)

    def packed(self) -> Floats:
        """On the grid: each track's observed values in order, then zeros. Their times are lost."""
        rows = np.zeros((len(self.counts), self.length))
        rows[self.owners, self.ranks] = self.values
        return rows.reshape(self.grid_shape)

    def _of_tracks(self, index: Any, channels: Sequence[str]) -> Series:
        """`index` picks from a table of the tracks, of shape (series, channels)."""
        starts = self.offsets[:-1].reshape(-1, len(self.channels))[index].ravel()
        counts = self.offsets[1:].reshape(-1, len(self.channels))[index].ravel() - starts
        picked = np.repeat(starts - counts.cumsum() + counts, counts) + np.arange(counts.sum())
        return Series.from_counts(counts, self.times[picked], self.values[picked], self.length, channels)
