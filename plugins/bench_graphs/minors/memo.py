"""A bounded store of refuted sub-problems. Keys are compared in full, so a hash collision costs time, never truth.

Records go round a ring, and a direct-mapped index points at them. The index grows with the records, so a short search
touches little memory.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_graphs.hashing import combine
from bench_graphs.minors.bit_rows import EMPTY, ONE, BitRows, VertexSet, first
from bench_graphs.minors.settings import MOST_VERTICES

_WIDTH, _STORED, _SLOTS, _CAPACITY = range(4)
_HASH, _SIZE, _KEPT, _EDGES = range(4)
_FIRST_SLOTS = 64
_SLOTS_PER_RECORD = 4


class Memo(NamedTuple):
    records: NDArray[np.uint64]
    """The first record is the key in hand."""
    slots: NDArray[np.uint32]
    """Where a record starts, or 0."""
    header: NDArray[np.int64]


def new_memo(words: int) -> Memo:
    """A memo of `12 * words` bytes. `words` is a power of two."""
    return Memo(np.empty(words, np.uint64), np.empty(words, np.uint32), np.empty(4, np.int64))


@compiled
def _load_key(key: NDArray[np.uint64], rows: BitRows, size: int, kept: VertexSet) -> int:
    """Pack the lower triangle of the adjacency matrix, and return the key's length, which grows with `size`."""
    key[_SIZE], key[_KEPT] = size, kept
    digest = combine(np.uint64(size), kept)
    length, word, filled = _EDGES, EMPTY, 0
    for vertex in range(1, size):
        word = (word << np.uint64(vertex)) | (rows[vertex] & first(vertex))
        filled += vertex
        if vertex == size - 1 or filled + vertex + 1 > MOST_VERTICES:
            key[length] = word
            digest = combine(digest, word)
            length, word, filled = length + 1, EMPTY, 0
    key[_HASH] = digest
    return length


@compiled
def forget_all(memo: Memo, rows: BitRows, size: int) -> None:
    """Empty the memo, and make it ready for minors of this graph."""
    records, slots, header = memo
    width = _load_key(records, rows, size, EMPTY)
    header[_WIDTH], header[_STORED], header[_SLOTS] = width, 0, _FIRST_SLOTS
    header[_CAPACITY] = len(records) // width - 1
    for slot in range(_FIRST_SLOTS):
        slots[slot] = 0


@compiled
def is_full(memo: Memo) -> bool:
    return memo.header[_STORED] >= memo.header[_CAPACITY]


@compiled
def recall(memo: Memo, rows: BitRows, size: int, kept: VertexSet) -> bool:
    records, slots, header = memo
    length = _load_key(records, rows, size, kept)
    start = np.int64(slots[records[_HASH] & (np.uint64(header[_SLOTS]) - ONE)])
    word = 0
    while start and word < length and records[start + word] == records[word]:
        word += 1
    return word == length


@compiled
def remember(memo: Memo, rows: BitRows, size: int, kept: VertexSet) -> None:
    records, slots, header = memo
    width, place = header[_WIDTH], header[_STORED] % header[_CAPACITY] + 1
    for word in range(_load_key(records, rows, size, kept)):
        records[place * width + word] = records[word]
    header[_STORED] += 1
    unindexed = place
    if header[_SLOTS] < min(_SLOTS_PER_RECORD * place, len(slots)):
        header[_SLOTS] *= 2
        for slot in range(header[_SLOTS]):
            slots[slot] = 0
        unindexed = 1
    for start in range(unindexed * width, place * width + 1, width):
        slots[records[start + _HASH] & (np.uint64(header[_SLOTS]) - ONE)] = start
