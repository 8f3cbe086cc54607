"""A bounded store of refuted sub-problems. Keys are compared in full, so a hash collision costs time, never truth.

Records go round a ring, and a direct-mapped index points at them. The index grows with the records, so a short search
touches little memory.
"""

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_graphs.bit_rows import EMPTY, ONE, BitRows, VertexSet, first
from bench_graphs.hashing import combine
from bench_graphs.minors.settings import MOST_VERTICES

_WIDTH, _STORED, _SLOTS, _CAPACITY = range(4)
_HASH, _SIZE, _KEPT, _FREE, _EDGES = range(5)
_FIRST_SLOTS = 64
_SLOTS_PER_RECORD = 4

Memo = tuple[NDArray[np.uint64], NDArray[np.uint32], NDArray[np.int64]]
"""The records, of which the first is the key in hand; the slots, each the start of a record or 0; and a header."""


def new_memo(words: int) -> Memo:
    """A memo of `12 * words` bytes. `words` is a power of two."""
    return np.empty(words, np.uint64), np.empty(words, np.uint32), np.empty(4, np.int64)


@compiled
def _load_key(key: NDArray[np.uint64], rows: BitRows, size: int, kept: VertexSet, free: VertexSet) -> int:
    """Pack the lower triangle of the adjacency matrix, and return the key's length, which grows with `size`."""
    key[_SIZE], key[_KEPT], key[_FREE] = size, kept, free
    digest = combine(combine(np.uint64(size), kept), free)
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
    width = _load_key(records, rows, size, EMPTY, EMPTY)
    header[_WIDTH], header[_STORED], header[_SLOTS] = width, 0, _FIRST_SLOTS
    header[_CAPACITY] = len(records) // width - 1
    for slot in range(_FIRST_SLOTS):
        slots[slot] = 0


@compiled
def is_full(memo: Memo) -> bool:
    _, _, header = memo
    return header[_STORED] >= header[_CAPACITY]


@compiled
def recall(memo: Memo, rows: BitRows, size: int, kept: VertexSet, free: VertexSet) -> bool:
    records, slots, header = memo
    length = _load_key(records, rows, size, kept, free)
    start = np.int64(slots[records[_HASH] & (np.uint64(header[_SLOTS]) - ONE)])
    word = 0
    while start and word < length and records[start + word] == records[word]:
        word += 1
    return word == length


@compiled
def remember(memo: Memo, rows: BitRows, size: int, kept: VertexSet, free: VertexSet) -> None:
    records, slots, header = memo
    width, place = header[_WIDTH], header[_STORED] % header[_CAPACITY] + 1
    for word in range(_load_key(records, rows, size, kept, free)):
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
