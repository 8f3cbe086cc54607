"""Sparse feature vectors whose columns are named by keys, and the compiled table that tallies them."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from bench_core import compiled
from bench_core.learning import InnerProducts, squared_norms
from bench_graphs.arrays import offsets_of, ranges
from bench_graphs.hashing import GOLDEN


@dataclass(frozen=True)
class Counts:
    """A row for each graph. A key means the same thing in every batch; a column number does not."""

    matrix: sparse.csr_array
    keys: pd.Index

    @classmethod
    def from_dicts(cls, dicts: Sequence[Mapping[Any, float]]) -> Counts:
        column: dict[Hashable, int] = {}
        columns = np.array([column.setdefault(key, len(column)) for row in dicts for key in row], dtype=np.int32)
        values = np.array([value for row in dicts for value in row.values()], dtype=np.float64)
        starts = np.cumsum([0, *map(len, dicts)], dtype=np.int32)
        matrix = sparse.csr_array((values, columns, starts), shape=(len(dicts), len(column)))
        return cls(matrix, pd.Index(list(column), dtype=object, tupleize_cols=False))

    def normalised(self) -> Counts:
        """Rows of unit length. An empty row stays empty."""
        matrix = self.matrix
        lengths = np.sqrt(squared_norms(matrix))
        values = matrix.data / np.repeat(np.where(lengths > 0, lengths, 1), np.diff(matrix.indptr))
        return Counts(sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape), self.keys)

    def in_unary(self) -> Counts:
        """A count of n as n ones, so that an inner product is the sum of the smaller counts: histogram intersection."""
        matrix, counts = self.matrix, self.matrix.data.astype(np.int64)
        widths = np.zeros(len(self.keys), dtype=np.int64)
        np.maximum.at(widths, matrix.indices, counts)
        firsts = offsets_of(widths)[matrix.indices]
        columns, starts = ranges(firsts, firsts + counts).astype(np.int32), offsets_of(counts)[matrix.indptr]
        keys = np.repeat(self.keys.to_numpy(), widths) + ranges(0 * widths, widths).astype(np.uint64) * GOLDEN
        ones = sparse.csr_array((np.ones(len(columns)), columns, starts.astype(np.int32)), (matrix.shape[0], len(keys)))
        return Counts(ones, pd.Index(keys))

    def on(self, keys: pd.Index) -> sparse.csr_array:
        """The matrix with a column for each of `keys`. Other keys are dropped."""
        if keys is self.keys:
            return self.matrix
        columns = keys.get_indexer(self.keys).astype(np.int32)[self.matrix.indices]
        known = np.flatnonzero(columns >= 0)
        starts = np.searchsorted(known, self.matrix.indptr).astype(np.int32)
        return sparse.csr_array((self.matrix.data[known], columns[known], starts), shape=(len(starts) - 1, len(keys)))


def kernel_matrix(rows: Counts, columns: Counts | None = None, *, normalise: bool = False) -> NDArray[np.float64]:
    """Inner products of `rows` with `columns`, or with themselves; cosines if `normalise`, and 0 for an empty row."""
    if normalise:
        rows = rows.normalised()
        columns = None if columns is None else columns.normalised()
    if columns is None:
        columns = rows
    return InnerProducts(columns.matrix)(rows.on(columns.keys))


class Tally(NamedTuple):
    """A hash table from keys to columns, and the sparse rows being written."""

    slots: NDArray[np.int32]  # one more than the column; 0 where free
    keys: NDArray[np.uint64]  # by column
    latest: NDArray[np.int32]  # by column: its latest entry
    columns: NDArray[np.int32]  # by entry
    values: NDArray[np.float64]  # by entry
    starts: NDArray[np.int32]  # by row: its first entry


def tally(fill: Callable[[Tally], tuple[int, int]], rows: int, capacity: int) -> Counts:
    """Run `fill`, which returns its numbers of entries and keys. If it stops with -1, run it again with more room."""
    while True:
        table = Tally(
            slots=np.zeros(2 << int(capacity).bit_length(), dtype=np.int32),
            keys=np.empty(capacity, dtype=np.uint64),
            latest=np.empty(capacity, dtype=np.int32),
            columns=np.empty(capacity, dtype=np.int32),
            values=np.empty(capacity),
            starts=np.zeros(rows + 1, dtype=np.int32),
        )
        entries, keys = fill(table)
        if entries >= 0:
            parts = (table.values[:entries], table.columns[:entries], table.starts)
            return Counts(sparse.csr_array(parts, shape=(rows, keys)), pd.Index(table.keys[:keys]))
        capacity = 4 * capacity + 64


@compiled
def add_row(table: Tally, row: int, keys: NDArray, values: NDArray, count: int, entries: int, known: int) -> tuple:
    """Add the first `count` keys and values to the row being written; return the new numbers of entries and keys.

    Keys are well mixed already. The entries are -1 once the table is full.
    """
    slots, column_keys, latest, columns, sums, starts = table
    if entries < 0 or entries + count > len(sums):
        return -1, known
    mask = len(slots) - 1
    for index in range(count):
        key = keys[index]
        slot = np.int64(key) & mask
        while slots[slot] and column_keys[slots[slot] - 1] != key:
            slot = (slot + 1) & mask
        if not slots[slot]:
            column_keys[known] = key
            latest[known] = -1
            known += 1
            slots[slot] = known
        column = slots[slot] - 1
        if latest[column] < starts[row]:
            latest[column] = entries
            columns[entries] = column
            sums[entries] = 0.0
            entries += 1
        sums[latest[column]] += values[index]
    starts[row + 1] = entries
    return entries, known
