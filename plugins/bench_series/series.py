"""The container of the kind `series`."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Series:
    """Univariate series, each observed at its own times, over one grid of `length` points."""

    offsets: NDArray[np.int64]
    """Series i owns the observations from `offsets[i]` to `offsets[i + 1]`, of which there is at least one."""
    times: Floats
    """In grid steps, from 0 to `length - 1`, increasing within a series. They need not be whole."""
    values: Floats
    length: int

    @classmethod
    def from_counts(cls, counts: ArrayLike, times: ArrayLike, values: ArrayLike, length: int) -> "Series":
        """From the number of observations of each series, and all the observations end to end."""
        offsets = np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])
        return cls(offsets, np.ascontiguousarray(times, float), np.ascontiguousarray(values, float), length)

    @classmethod
    def from_rows(cls, rows: ArrayLike) -> "Series":
        """From an array of shape (series, length), with NaN where nothing was observed."""
        table = np.asarray(rows, dtype=np.float64)
        observed = ~np.isnan(table)
        if not observed.any(axis=1).all():
            raise ValueError(f"series {observed.any(axis=1).argmin()} has no observation")
        return cls.from_counts(observed.sum(axis=1), observed.nonzero()[1], table[observed], table.shape[1])

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, indices: ArrayLike | slice) -> "Series":
        chosen = np.atleast_1d(np.arange(len(self))[indices])  # type: ignore[index]
        counts = self.counts[chosen]
        picked = np.repeat(self.offsets[chosen] - counts.cumsum() + counts, counts) + np.arange(counts.sum())
        return Series.from_counts(counts, self.times[picked], self.values[picked], self.length)

    def __iter__(self) -> Iterator[tuple[Floats, Floats]]:
        """The times and the values of each series."""
        return ((self.times[start:end], self.values[start:end]) for start, end in pairwise(self.offsets.tolist()))

    @property
    def counts(self) -> NDArray[np.int64]:
        """The number of observations of each series."""
        return np.diff(self.offsets)

    @property
    def owners(self) -> NDArray[np.int64]:
        """The series of each observation."""
        return np.repeat(np.arange(len(self)), self.counts)

    @property
    def ranks(self) -> NDArray[np.int64]:
        """The place of each observation in its series."""
        return np.arange(len(self.values)) - np.repeat(self.offsets[:-1], self.counts)

    def interpolated(self) -> Floats:
        """Shape (series, length): straight lines between observations, level before the first and after the last."""
        grid = np.arange(self.length, dtype=np.float64)
        return np.array([np.interp(grid, times, values) for times, values in self]).reshape(-1, self.length)

    def packed(self) -> Floats:
        """Shape (series, length): the observed values in order, then zeros. Their times are lost."""
        rows = np.zeros((len(self), self.length))
        rows[self.owners, self.ranks] = self.values
        return rows
