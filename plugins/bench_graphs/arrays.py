"""The arrays of a batch of graphs: offsets, sorted arcs, and labels as numbers."""

import hashlib
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench_core import InputError


def offsets_of(counts: NDArray[np.integer]) -> NDArray[np.int64]:
    offsets = np.zeros(len(counts) + 1, dtype=np.int64)
    np.cumsum(counts, dtype=np.int64, out=offsets[1:])
    return offsets


def ranges(starts: NDArray[np.int64], stops: NDArray[np.int64]) -> NDArray[np.int64]:
    """`start:stop` for each, end to end."""
    offsets = offsets_of(stops - starts)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], stops - starts)


def sorted_rows(numbers: NDArray, tails: NDArray, heads: NDArray, values: dict[str, NDArray]) -> dict[str, NDArray]:
    """`row_offsets`, `neighbours` and each arc's `values`, without loops or repeats.

    `numbers` and `heads` count within their graph.
    """
    is_kept = numbers[tails] != heads
    arcs = (tails << 32 | heads)[is_kept]
    if values:
        order = np.flatnonzero(is_kept)[arcs.argsort(kind="stable")]
        values = {name: each[order] for name, each in values.items()}
    arcs.sort()
    if (is_repeat := arcs[1:] == arcs[:-1]).any():
        for name, each in values.items():
            differs = is_repeat & (each[1:] != each[:-1]).reshape(len(is_repeat), -1).any(axis=1)
            if differs.any():
                arc = int(arcs[differs.argmax()])
                raise ConflictError(name, arc >> 32, arc & 0xFFFFFFFF, numbers)
        is_first = np.append(True, ~is_repeat)
        arcs, values = arcs[is_first], {name: each[is_first] for name, each in values.items()}
    rows = offsets_of(np.bincount(arcs >> 32, minlength=len(numbers)))
    return {"row_offsets": rows, "neighbours": arcs.astype(np.int32), **values}


class ConflictError(InputError):
    """An edge that is given twice, with two values. `ends` count through the batch."""

    def __init__(self, name: str, tail: int, head: int, numbers: NDArray) -> None:
        self.name, self.ends = name, (tail, tail - int(numbers[tail]) + head)
        super().__init__(
            f"the edge {numbers[tail]}-{head} of graph {np.sum(numbers[: tail + 1] == 0) - 1} has two different "
            f"{name.replace('_', ' ')}, but graphs are simple and undirected, so their matrices are symmetric"
        )


def coded(labels: Iterable[Any], names: dict[int, str]) -> NDArray[np.int64]:
    """Whole numbers stay. A text becomes its hash, which means the same in every batch, and is noted in `names`."""
    given = labels if isinstance(labels, np.ndarray) else np.asarray(list(labels))
    if given.ndim > 1:
        raise InputError("a label is one whole number or text. Join its parts into text, or pass them as attributes")
    if given.dtype.kind in "biu" or not given.size:
        return given.astype(np.int64)
    if given.dtype.kind not in "UO":
        raise InputError(f"labels are whole numbers or text, not {given.dtype}. Pass real numbers as attributes")
    texts, places = np.unique(given.astype(np.str_), return_inverse=True)
    digests = (hashlib.blake2b(text.encode(), digest_size=8).digest() for text in texts.tolist())
    codes = [int.from_bytes(digest, signed=True) for digest in digests]
    names.update(zip(codes, texts.tolist(), strict=True))
    return np.array(codes, dtype=np.int64)[places]


def finite(values: Any, name: str, columns: bool) -> NDArray[np.float64]:
    """A number, or with `columns` a row of numbers, for each vertex or edge."""
    try:
        numbers = np.asarray(values)
        numbers = numbers.astype(np.float64, casting="same_kind")
    except TypeError, ValueError:
        numbers = np.array(np.nan)
    if not np.isfinite(numbers).all() or numbers.ndim > 1 + columns:
        raise InputError(f"the {name.replace('_', ' ')} must be finite real numbers, equally many for each")
    return numbers[:, None] if columns and numbers.ndim == 1 else numbers
