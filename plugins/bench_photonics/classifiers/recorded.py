"""A laboratory's shots, in place of simulated ones."""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench_core import Examples, InputError, read_bytes, rows_by_id
from bench_graphs import sides
from bench_photonics.classifiers.shots import Block
from bench_photonics.settings import OrbitSettings

MOST_COUNT = 2**15 - 1


@dataclass(frozen=True)
class Recorded:
    """Each input's shots, of shape (shots, modes). A pair has its parent's modes, and then its child's."""

    shots: tuple[NDArray[np.int16], ...]
    widths: NDArray[np.int64]
    """Shape (inputs, graphs of an input)."""
    most_budget: int
    """The fewest shots that any input of the dataset has."""
    fit: dict[str, Any]
    """How well the whole recording fits the modelled device."""

    def __len__(self) -> int:
        return len(self.shots)

    def __getitem__(self, rows: NDArray[np.integer]) -> Recorded:
        return replace(self, shots=tuple(self.shots[row] for row in rows), widths=self.widths[rows])

    def blocks(self, shots: int) -> Iterator[Block]:
        """Each input's first shots."""
        for row, (counts, widths) in enumerate(zip(self.shots, self.widths, strict=True)):
            parts = np.split(counts[None, :shots], widths.cumsum()[:-1], axis=2)
            yield Block(np.array([row]), 0, [np.ascontiguousarray(part, dtype=np.int32) for part in parts])


def read_recorded(settings: OrbitSettings, examples: Examples) -> Recorded:
    """From a .npz file with an array of counts for each id."""
    path = examples.file(settings.samples or "")
    widths = np.column_stack([side.vertex_counts for side in sides(examples.inputs)])
    content = io.BytesIO(read_bytes(path))
    try:
        arrays = dict(np.load(content, allow_pickle=False).items())
    except ValueError, EOFError, AttributeError, zipfile.BadZipFile:
        raise InputError(
            f"{path}: this is no .npz file. Write it with numpy.savez(FILE, **{{ID: counts, ...}})."
        ) from None
    names, shots = list(arrays), []
    for row, modes in zip(
        rows_by_id(names, examples.ids.tolist(), lambda row: f"array {row + 1}", path), widths.sum(axis=1), strict=True
    ):
        counts, place = arrays.pop(names[row]), f"{path}, id {names[row]}"
        if counts.ndim != 2 or counts.shape[1] != modes or not len(counts):
            raise InputError(
                f"{place}: it has {modes} modes, so its counts need the shape (shots, {modes}), not {counts.shape}."
            )
        if counts.dtype.kind not in "biuf":
            raise InputError(f"{place}: counts are whole numbers, not {counts.dtype}.")
        numbers = counts.astype(np.float64)
        for shot, mode in np.argwhere(~((numbers >= 0) & (numbers <= MOST_COUNT) & (np.floor(numbers) == numbers)))[:1]:
            raise InputError(
                f"{place}: shot {shot}, mode {mode} has {counts[shot, mode]}, which is no count of photons."
            )
        shots.append(counts.astype(np.int16))
    return Recorded(tuple(shots), widths, min(map(len, shots)), {})
