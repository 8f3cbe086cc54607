"""Inner products of many vectors with a fixed set, dense or sparse."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from bench_core.code.compilation import compiled

Features = Any
"""An (examples, features) array, or a SciPy CSR array."""

COMMON_SHARE = 0.12
"""A sparse column that is fuller than this is multiplied faster as a dense one."""


class InnerProducts:
    """`InnerProducts(fixed)(rows)` is `rows @ fixed.T`, as a dense array.

    Subtree and path counts have a few columns that most graphs share, which go to BLAS, and a long tail of rare ones.
    """

    def __init__(self, fixed: Features) -> None:
        if not sparse.issparse(fixed):
            self.common = np.ascontiguousarray(fixed.T)
            return
        columns = fixed.tocsc()
        is_common = np.diff(columns.indptr) > COMMON_SHARE * fixed.shape[0]
        self.place = np.where(is_common, np.cumsum(is_common) - 1, -1)
        self.postings = _parts(columns)
        self.common = np.ascontiguousarray(self._common_part(fixed, int(is_common.sum())).T)

    def __call__(self, rows: Features) -> NDArray[np.float64]:
        if not sparse.issparse(rows):
            return rows @ self.common
        products = self._common_part(rows, len(self.common)) @ self.common
        _add_rare(_parts(rows), self.postings, self.place, products)
        return products

    def _common_part(self, rows: Features, width: int) -> NDArray[np.float64]:
        dense = np.zeros((rows.shape[0], width))
        _copy_common(_parts(rows), self.place, dense)
        return dense


def squared_norms(rows: Features) -> NDArray[np.float64]:
    """The squared length of each row. A sparse row must hold no column twice."""
    if not sparse.issparse(rows):
        return np.einsum("ij,ij->i", rows, rows)
    sums = np.add.reduceat(np.append(rows.data**2, 0.0), rows.indptr[:-1])
    return np.where(np.diff(rows.indptr) > 0, sums, 0.0)


def _parts(matrix: Features) -> tuple[NDArray, NDArray, NDArray]:
    return *sparse.safely_cast_index_arrays(matrix), matrix.data.astype(np.float64, copy=False)


@compiled
def _copy_common(rows: tuple, place: NDArray, dense: NDArray) -> None:
    columns, starts, values = rows
    for row in range(len(dense)):
        for entry in range(starts[row], starts[row + 1]):
            if place[columns[entry]] >= 0:
                dense[row, place[columns[entry]]] += values[entry]


@compiled
def _add_rare(rows: tuple, postings: tuple, place: NDArray, products: NDArray) -> None:
    columns, starts, values = rows
    holders, first_holder, held = postings
    for row in range(len(products)):
        for entry in range(starts[row], starts[row + 1]):
            column, value = columns[entry], values[entry]
            if place[column] < 0:
                for posting in range(first_holder[column], first_holder[column + 1]):
                    products[row, holders[posting]] += value * held[posting]
