"""The classifier `gram`: the shared SVM on a kernel matrix from a file."""

import io
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench_core.elsewhere.plugin import FileSettings
from bench_core.errors import InputError
from bench_core.files.ids import rows_by_id, texts_of
from bench_core.files.layout import as_number
from bench_core.files.tables import read_table
from bench_core.files.text import plain_name, read_bytes
from bench_core.learning.svm import Svm
from bench_core.metrics import Floats, Integers, Metric
from bench_core.plugin.data import Examples

TOLERANCE = 1e-5
"""Of symmetry, relative to the largest entry. Single precision is within it."""

Listed = tuple[NDArray, list[Any] | None]
"""A matrix, and the ids of its rows if the file has them."""


@dataclass(frozen=True)
class KernelRows:
    """Some examples' kernel values against all, and their own places among those."""

    values: Floats
    places: Integers

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, indices: Integers) -> KernelRows:
        return KernelRows(self.values[indices], self.places[indices])


class GramSvm:
    def __init__(self, settings: FileSettings, seed: int) -> None:
        self.svm = Svm("precomputed", seed)

    def fit(
        self, rows: KernelRows, labels: Integers, groups: NDArray | None = None, metric: Metric = "accuracy"
    ) -> None:
        self.training = rows.places
        self.svm.fit(rows.values[:, self.training], labels, groups, metric)

    def predict(self, rows: KernelRows) -> Integers:
        return self.svm.predict(rows.values[:, self.training])

    def decision_function(self, rows: KernelRows) -> Floats:
        return self.svm.decision_function(rows.values[:, self.training])

    def details(self) -> dict[str, Any]:
        return self.svm.details()


def read(settings: FileSettings, examples: Examples) -> KernelRows:
    path, ids = examples.file(settings.required_path("gram")), examples.ids.tolist()
    matrix, listed = _from_numpy(path) if plain_name(path).suffix.lower() in (".npy", ".npz") else _from_table(path)
    side = len(ids if listed is None else listed)
    if matrix.shape != (side, side) or matrix.dtype.kind not in "biuf":
        things = f"examples of {examples.name}" if listed is None else "ids that it lists"
        found = f"{matrix.dtype} of shape {matrix.shape}"
        raise InputError(f"{path}: the {side:,} {things} need {side} by {side} real numbers, not {found}.")
    if listed is not None:
        order = rows_by_id(listed, ids, lambda row: f"row {row + 1}", path)
        matrix = matrix[np.ix_(order, order)]
    matrix = matrix.astype(np.float64, copy=False)
    for row, column in np.argwhere(~np.isfinite(matrix))[:1]:
        raise InputError(f"{path}: the entry for the ids {ids[row]} and {ids[column]} is {matrix[row, column]}.")
    for row, column in np.argwhere(np.abs(matrix - matrix.T) > TOLERANCE * np.abs(matrix).max())[:1]:
        raise InputError(
            f"{path}: the matrix is not symmetric. For the ids {ids[row]} and {ids[column]} it has "
            f"{matrix[row, column]:.6g} one way and {matrix[column, row]:.6g} the other."
        )
    return KernelRows(matrix, np.arange(len(ids)))


def _from_numpy(path: Path) -> Listed:
    content = io.BytesIO(read_bytes(path))
    try:
        loaded = np.load(content, allow_pickle=False)
        arrays = {"": loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
    except ValueError, EOFError, zipfile.BadZipFile:
        raise InputError(f"{path}: this is no NumPy file of numbers and text. Pickled objects are not read.") from None
    ids = arrays.pop("ids", None)
    if len(arrays) != 1:
        raise InputError(f"{path}: it must hold one matrix, and perhaps 'ids', but has {', '.join(arrays) or 'none'}.")
    return arrays.popitem()[1], None if ids is None else ids.ravel().tolist()


def _from_table(path: Path) -> Listed:
    """Numbers alone; or with the ids down the left and, in any order, across the top, as pandas writes them."""
    table = read_table(path)
    headings = table.headings or table.layout.rows[0].cells
    if not table.headings and not np.isnan(as_number(headings[0])):
        frame = table.parse()
        return table.numbers(frame, range(frame.shape[1])), None
    frame = table.parse([0]).iloc[0 if table.headings else 1 :]
    ids = texts_of(table, frame[0]).tolist()
    if frame.shape[1] != len(frame) + 1:
        raise InputError(f"{path}: with a header, it needs a column of ids, and then a column for each of its rows.")
    columns = 1 + rows_by_id(
        headings[1 : frame.shape[1]], ids, lambda place: f"heading {place + 2}", f"the header of {path}"
    )
    return table.numbers(frame, columns.tolist()), ids
