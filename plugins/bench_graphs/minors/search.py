"""The exact search: depth first over the fates of the parent's vertices, with a memo and restarts.

In a labelled query the child's vertex v is the parent's vertex v. A search starts again from time to time with the
moves in another order, so that one barren branch cannot hide an easy yes. The memo carries what was refuted across.
"""

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_graphs.bit_rows import (
    EMPTY,
    BitRows,
    VertexSet,
    bit,
    complement_locally,
    count,
    delete_vertex,
    first,
    lowest,
    pivot,
    relabel,
    scratch,
    scratch_integers,
    without,
)
from bench_graphs.hashing import combine
from bench_graphs.minors.branching import COMPLEMENT, KEEP, PIVOT, REJECT, choose, outline_of, pivot_partner, plan_order
from bench_graphs.minors.equivalence import find_local_clifford
from bench_graphs.minors.interruption import Allowance, renew, spend
from bench_graphs.minors.memo import Memo, forget_all, is_full, new_memo, recall, remember
from bench_graphs.minors.relabelling import Work, find_relabelling, new_work
from bench_graphs.minors.settings import MOST_VERTICES
from bench_graphs.minors.supports import Tally, check_kept, new_tally, tally_child
from bench_graphs.minors.witness import Trail, write_witness

NO, YES, UNDECIDED = 0, 1, 2

_LEVELS = 2 * MOST_VERTICES + 1
"""Each vertex is kept or removed, and may be rejected first."""
_RESTART_NODES = 256
_MEMO_FROM_SPARE = 2

Workspace = tuple[BitRows, Tally, Work, Memo]


def new_workspace(largest_child: int, memo_words: int) -> Workspace:
    """All the memory that one thread's search uses."""
    graphs = np.empty((_LEVELS, MOST_VERTICES), np.uint64)
    return graphs, new_tally(largest_child), new_work(), new_memo(memo_words)


@compiled
def search_pairs(
    parents: BitRows,
    parent_sizes: NDArray[np.int64],
    children: BitRows,
    child_sizes: NDArray[np.int64],
    labelled: bool,
    verdicts: NDArray[np.uint8],
    witnesses: NDArray[np.uint8],
    start: int,
    stop: int,
    workspace: Workspace,
    allowance: Allowance,
) -> int:
    """Decide the pairs from `start` to `stop`, and return the first for which the allowance did not last.

    `verdicts` arrives full of `UNDECIDED`. Each yes gets its row of `witnesses`, unless that array is empty. With an
    allowance for each pair, one that runs out stays undecided, and the search goes on to the next.
    """
    graphs, tally, work, memo = workspace
    position, image = scratch_integers(), scratch_integers()
    # One entry for each depth.
    kept_at, free_at, groups = scratch(), scratch(), scratch()
    sizes, dimensions = scratch_integers(), scratch_integers()
    untried, memorable = scratch_integers(), scratch_integers()
    trail = Trail(scratch_integers(), scratch_integers(), scratch_integers())

    for pair in range(start, stop):
        parent, parent_size, child, child_size = parents[pair], parent_sizes[pair], children[pair], child_sizes[pair]
        node_steps = 1 + parent_size // 16 + child_size**2 // 8
        elements = tally_child(tally, child, child_size, labelled)
        goes_on = renew(allowance)
        if not spend(allowance, node_steps + elements // 32):
            if goes_on:
                continue
            return pair
        verdicts[pair] = NO
        if child_size > parent_size:
            continue
        outline = outline_of(child, child_size, labelled)
        forget_all(memo, parent, parent_size)
        for vertex in range(parent_size):
            graphs[0, vertex] = parent[vertex]
            position[vertex] = image[vertex] = vertex
        sizes[0], kept_at[0] = parent_size, first(child_size) if labelled else EMPTY
        free_at[0] = EMPTY if labelled else first(parent_size)
        depth = nodes = 0
        patience = _RESTART_NODES
        shuffle = EMPTY

        while depth >= 0:
            rows, size = graphs[depth], sizes[depth]
            kept, free = kept_at[depth], free_at[depth]
            if count(kept | free) == child_size:
                kept |= free
            if count(kept) == child_size:
                free = EMPTY
            kept_at[depth], free_at[depth] = kept, free
            dimensions[depth] = check_kept(tally, rows, kept, dimensions[depth - 1] if depth else 0, labelled)
            untried[depth] = memorable[depth] = 0
            if dimensions[depth] >= 0 and size == child_size:
                if labelled:
                    found, x_part, z_part = find_local_clifford(rows, child, kept)
                else:
                    found, x_part, z_part = find_relabelling(rows, child, size, image, work, allowance)
                if found:
                    verdicts[pair] = YES
                    if len(witnesses):
                        write_witness(
                            witnesses[pair], position, parent_size, trail, depth, rows, x_part, z_part, image, size
                        )
                    break
            elif dimensions[depth] >= 0:
                trail.vertices[depth], moves, groups[depth] = choose(rows, size, kept, free, child, outline)
                worth_a_record = (moves & (moves - 1)) != 0 and size - child_size >= _MEMO_FROM_SPARE
                if not (worth_a_record and recall(memo, rows, size, kept, free)):
                    untried[depth], memorable[depth] = moves, worth_a_record
            # An interrupted test looks like a failed one, so this comes before anything is concluded from it.
            if not spend(allowance, node_steps):
                verdicts[pair] = UNDECIDED
                if goes_on:
                    break
                return pair

            while depth >= 0 and not untried[depth]:
                if memorable[depth]:
                    remember(memo, graphs[depth], sizes[depth], kept_at[depth], free_at[depth])
                depth -= 1
            if depth < 0:
                break

            nodes += 1
            if nodes > patience:
                if not shuffle:
                    plan_order(parent, parent_size, kept_at[0], position)
                    relabel(parent, first(parent_size), position, graphs[0])
                shuffle = combine(shuffle, np.uint64(patience))
                patience += patience if is_full(memo) else _RESTART_NODES
                depth = nodes = 0
                continue

            move = _pick(untried[depth], combine(shuffle, np.uint64(depth)) if shuffle else EMPTY)
            untried[depth] ^= move
            trail.moves[depth] = move
            for vertex in range(sizes[depth]):
                graphs[depth + 1, vertex] = graphs[depth, vertex]
            sizes[depth + 1], kept_at[depth + 1], free_at[depth + 1] = _make_move(
                graphs[depth + 1], sizes[depth], kept_at[depth], free_at[depth], groups[depth], trail, depth
            )
            depth += 1
    return stop


@compiled
def _make_move(
    rows: BitRows, size: int, kept: VertexSet, free: VertexSet, group: VertexSet, trail: Trail, depth: int
) -> tuple[int, VertexSet, VertexSet]:
    """Carry out the trail's move at this depth, in place, and return the new size and sets."""
    move, vertex = trail.moves[depth], trail.vertices[depth]
    if move == KEEP:
        return size, kept | group, free ^ group
    if move == REJECT:
        return size, kept, free ^ bit(vertex)
    if move == COMPLEMENT:
        complement_locally(rows, vertex)
    elif move == PIVOT:
        trail.partners[depth] = pivot_partner(rows, vertex, kept)
        pivot(rows, vertex, trail.partners[depth])
    delete_vertex(rows, size, vertex)
    return size - 1, without(kept, vertex), without(free, vertex)


@compiled
def _pick(moves: int, dice: VertexSet) -> int:
    """One of the flags in `moves`; the lowest if `dice` is 0."""
    for _ in range(np.int64(dice >> np.uint64(40)) % count(np.uint64(moves))):
        moves &= moves - 1
    return 1 << lowest(np.uint64(moves))
