"""The search on arrays of bit rows: the entry that queries and datasets share."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bench_core import InputError
from bench_graphs.bit_rows import BitRows
from bench_graphs.minors.interruption import Allowance, new_allowance, run_interruptibly
from bench_graphs.minors.search import UNDECIDED, YES, new_workspace, search_pairs
from bench_graphs.minors.settings import MOST_VERTICES
from bench_graphs.minors.witness import witness_length

_QUICK_STEPS = 100_000
"""What the calling thread does by itself, some milliseconds, before it pays for threads and large memos."""
_QUICK_MEMO_WORDS = 2**13
MEMO_WORDS = 2**23
_CHUNKS_PER_WORKER = 32


class Answers(NamedTuple):
    verdicts: NDArray[np.uint8]
    """`NO`, `YES` or `UNDECIDED` for each pair."""
    witnesses: NDArray[np.uint8]


def decide_pairs(
    parents: ArrayLike,
    parent_sizes: ArrayLike,
    children: ArrayLike,
    child_sizes: ArrayLike,
    *,
    labelled: bool = False,
    workers: int | None = 1,
) -> NDArray[np.bool_]:
    """Whether each child is a vertex-minor of its parent.

    Graphs are (pairs, width) bit rows of simple graphs, with one size for each or one for all. If `labelled`, a child's
    vertex v is its parent's vertex v. `workers=None` uses all cores.
    """
    parent_rows, parent_counts = _checked(parents, parent_sizes)
    child_rows, child_counts = _checked(children, child_sizes)
    if len(parent_rows) != len(child_rows):
        raise InputError(f"{len(parent_rows)} parents cannot be paired with {len(child_rows)} children")
    return solve(parent_rows, parent_counts, child_rows, child_counts, labelled, workers=workers).verdicts == YES


def solve(
    parents: BitRows,
    parent_sizes: NDArray[np.int64],
    children: BitRows,
    child_sizes: NDArray[np.int64],
    labelled: bool,
    *,
    witnessed: bool = False,
    workers: int | None = 1,
    timeout: float | None = None,
    quick_only: bool = False,
) -> Answers:
    """Run the search on checked arrays. The timeout is for the whole batch, and starts once the code is compiled."""
    if timeout is not None and not timeout > 0:
        raise InputError(f"the timeout must be a positive number of seconds, not {timeout}")
    if workers is not None and workers < 1:
        raise InputError(f"workers must be at least 1, not {workers}")
    pairs = len(parents)
    verdicts = np.full(pairs, UNDECIDED, np.uint8)
    witnesses = np.empty((pairs if witnessed else 0, witness_length(parents.shape[1])), np.uint8)
    problem = (parents, parent_sizes, children, child_sizes, bool(labelled), verdicts, witnesses)
    reached = search_pairs(
        *problem, 0, pairs, new_workspace(children.shape[1], _QUICK_MEMO_WORDS), new_allowance(_QUICK_STEPS)
    )
    if reached < pairs and not quick_only:
        from joblib import cpu_count  # slow to import, and most callers never need it

        threads = min(workers or cpu_count(), pairs - reached)
        chunk = -((reached - pairs) // (threads * _CHUNKS_PER_WORKER))
        starts = iter(range(reached, pairs, chunk))

        def work(allowance: Allowance) -> None:
            workspace = new_workspace(children.shape[1], MEMO_WORDS)
            for start in starts:
                stop = min(start + chunk, pairs)
                if search_pairs(*problem, start, stop, workspace, allowance) < stop:
                    return

        run_interruptibly([work] * threads, timeout)
    return Answers(verdicts, witnesses)


def _checked(rows: ArrayLike, sizes: ArrayLike) -> tuple[BitRows, NDArray[np.int64]]:
    """Fresh arrays of the one type that the search is compiled for. It reads them without bounds checks."""
    words = np.array(rows, dtype=np.uint64, order="C")
    if words.ndim != 2:
        raise InputError(f"bit rows must have the shape (pairs, width), not {words.shape}")
    counts = np.empty(len(words), np.int64)
    counts[:] = sizes
    most = min(words.shape[1], MOST_VERTICES)
    if counts.min(initial=0) < 0 or counts.max(initial=0) > most:
        raise InputError(f"these bit rows hold graphs of 0 to {most} vertices")
    if (np.bitwise_or.reduce(words, axis=1) >> counts.astype(np.uint64)).any():
        raise InputError("a bit row names a vertex beyond its graph's size")
    return words, counts
