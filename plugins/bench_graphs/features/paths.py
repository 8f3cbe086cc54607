"""Shortest-path counts (Borgwardt and Kriegel 2005)."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_graphs.bit_rows import EMPTY, bit, count
from bench_graphs.containers import WORD_BITS, Graphs
from bench_graphs.features.counts import Counts, Tally, add_row, tally
from bench_graphs.hashing import combine


def path_counts(graphs: Graphs) -> Counts:
    """How many ordered pairs of distinct, connected vertices have each (start label, distance, end label)."""
    return _search(graphs, np.zeros(len(graphs)))


def path_length_sums(graphs: Graphs) -> NDArray[np.float64]:
    """The sum of the distances over ordered pairs, as one column: the feature of the linear base kernel d·d′."""
    sums = np.zeros(len(graphs))
    _search(Graphs(*graphs.csr), sums)
    return sums[:, None]


def _search(graphs: Graphs, length_sums: NDArray[np.float64]) -> Counts:
    labels = graphs.colours()
    sources = np.arange(len(labels))
    if graphs.labels is not None:
        sources = np.lexsort((labels, np.repeat(np.arange(len(graphs)), graphs.vertex_counts)))
    fill = partial(_count_paths, *graphs.csr, labels, sources, graphs.max_vertices, length_sums)
    return tally(fill, len(graphs), (2 if graphs.labels is None else 8) * len(labels))


@compiled
def _count_paths(
    offsets: NDArray,
    rows: NDArray,
    neighbours: NDArray,
    labels: NDArray,
    sources: NDArray,
    width: int,
    length_sums: NDArray,
    table: Tally,
) -> tuple[np.int64, np.int64]:
    """Breadth-first search from up to 64 sources of one label at once, each a bit of a word."""
    seen, fresh = np.empty(width, dtype=np.uint64), np.empty(width, dtype=np.uint64)
    arriving, keys = np.empty(width, dtype=np.uint64), np.empty(width, dtype=np.uint64)
    frontier, touched = np.empty(width, dtype=np.int64), np.empty(width + 1, dtype=np.int64)
    amounts = np.empty(width, dtype=np.float64)
    entries = known = np.int64(0)
    for graph in range(len(offsets) - 1):
        first = start = offsets[graph]
        stop = offsets[graph + 1]
        table.starts[graph + 1] = entries
        length_sum = 0
        while start < stop:
            for vertex in range(stop - first):
                seen[vertex] = arriving[vertex] = EMPTY
            label = labels[sources[start]]
            active = distance = 0
            while start < stop and active < WORD_BITS and labels[sources[start]] == label:
                frontier[active] = sources[start] - first
                seen[frontier[active]] = fresh[active] = bit(active)
                active += 1
                start += 1
            while active:
                distance += 1
                reached = 0
                for index in range(active):
                    vertex, wave = first + frontier[index], fresh[index]
                    for arc in range(rows[vertex], rows[vertex + 1]):
                        touched[reached] = neighbours[arc]
                        reached += arriving[neighbours[arc]] == EMPTY
                        arriving[neighbours[arc]] |= wave
                active = distinct = 0
                prefix = combine(label, distance)
                previous = 0
                for index in range(reached):
                    vertex = touched[index]
                    wave = arriving[vertex] & ~seen[vertex]
                    arriving[vertex] = EMPTY
                    if wave:
                        seen[vertex] |= wave
                        frontier[active], fresh[active] = vertex, wave
                        active += 1
                        if distinct == 0 or labels[first + vertex] != previous:
                            previous = labels[first + vertex]
                            keys[distinct], amounts[distinct] = combine(prefix, previous), 0.0
                            distinct += 1
                        amounts[distinct - 1] += count(wave)
                        length_sum += distance * count(wave)
                entries, known = add_row(table, graph, keys, amounts, distinct, entries, known)
                if entries < 0:
                    return entries, known
        length_sums[graph] = length_sum
    return entries, known
