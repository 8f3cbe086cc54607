"""Exact counts of the connected induced graphlets, without listing them.

A count of homomorphisms from a connected pattern of up to five vertices is a fixed linear combination of the numbers
of induced graphlets and of edges. We take 30 such counts, each a cheap sum over degrees and common neighbours, and
invert the combination, which is read off the graphlets themselves. Most of the work is a pass over paths of length 2.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_graphs.bit_rows import EMPTY, ONE, bit, count, lowest
from bench_graphs.containers import Graphs
from bench_graphs.features.graphlet_sampling import estimate_graphlets
from bench_graphs.features.graphlet_shapes import SHAPES, count_by_definition, shape_matrices

PATTERNS = len(SHAPES) + 1
DENOMINATOR = 120
"""The order of every graphlet's symmetry group divides it."""
MOST_STARS = 7e16
"""Σ degree⁴ bounds every count. Below this, `DENOMINATOR` times a count fits in 63 bits."""


def graphlet_counts(graphs: Graphs, exact_steps: float = 1e9, samples: int = 100_000, seed: int = 0) -> NDArray:
    """(graphs, 29) counts, in the order of `GRAPHLETS`. A graph that needs more than `exact_steps` is sampled."""
    patterns, is_exact = _pattern_counts(graphs, exact_steps)
    # The pattern counts may have wrapped around, which integer arithmetic undoes.
    counts = (patterns @ _inversion() // DENOMINATOR).astype(np.float64)
    for index in np.flatnonzero(~is_exact):
        counts[index] = estimate_graphlets(graphs[index], samples, seed)
    return counts


@cache
def _inversion() -> NDArray[np.int64]:
    matrices = [1 - np.eye(2, dtype=np.int64), *shape_matrices()]
    sizes = [len(matrix) for matrix in matrices]
    edges = [np.argwhere(matrix) + first for matrix, first in zip(matrices, np.cumsum([0, *sizes]), strict=False)]
    patterns, _ = _pattern_counts(Graphs.from_edges(sizes, np.concatenate(edges)), np.inf)
    induced = np.array([count_by_definition(matrix) for matrix in matrices])
    return np.rint(DENOMINATOR * np.linalg.solve(patterns, induced)).astype(np.int64)


def _pattern_counts(graphs: Graphs, exact_steps: float) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    degrees, width = graphs.degrees, graphs.max_vertices
    patterns = np.zeros((len(graphs), PATTERNS), dtype=np.int64)
    is_exact = np.zeros(len(graphs), dtype=np.bool_)
    words = 1 + min(int(degrees.max(initial=0)), int(MOST_STARS**0.25)) // 64
    scratch = np.zeros(width, dtype=np.int64), np.zeros(width + 1, dtype=np.int64), np.zeros(width * words, np.uint64)
    _count_batch(*graphs.csr, degrees, float(exact_steps), scratch, patterns, is_exact)
    return patterns, is_exact


@compiled
def _count_batch(
    offsets: NDArray,
    all_rows: NDArray,
    neighbours: NDArray,
    all_degrees: NDArray,
    exact_steps: float,
    scratch: tuple,
    patterns: NDArray,
    is_exact: NDArray,
) -> None:
    for graph in range(len(patterns)):
        rows = all_rows[offsets[graph] : offsets[graph + 1] + 1]
        degrees = all_degrees[offsets[graph] : offsets[graph + 1]]
        if _steps(rows, neighbours, degrees) <= exact_steps or rows[-1] == rows[0]:
            is_exact[graph] = True
            _count_patterns(rows, neighbours, degrees, scratch, patterns[graph])


@compiled
def _steps(rows: NDArray, neighbours: NDArray, degrees: NDArray) -> float:
    """Roughly the work of `_count_patterns`. It depends on the degrees alone, so renumbering cannot change it."""
    steps = walks = stars = 0.0
    for vertex in range(len(degrees)):
        degree = float(degrees[vertex])
        stars += degree * degree * degree * degree
        for arc in range(rows[vertex], rows[vertex + 1]):
            other = float(degrees[neighbours[arc]])
            fewer = other if other < degree else degree
            walks += degree * other
            steps += (other + fewer * fewer * fewer / (24 * len(degrees))) * (1 + fewer / 64)
    everything = float(len(degrees)) * (rows[-1] - rows[0])
    return steps + (walks if walks < everything else everything) if stars < MOST_STARS else np.nan


@compiled
def _count_patterns(rows: NDArray, neighbours: NDArray, degrees: NDArray, scratch: tuple, totals: NDArray) -> None:
    """Add each root's share of the 30 counts to `totals`.

    For the current root, `shared[v]` is the number of neighbours that v has in common with it, `masks` holds them as
    bits, and `ball` lists the vertices that have any. All three are left clear.
    """
    shared, ball, masks = scratch
    for root in range(len(degrees)):
        first, degree = rows[root], degrees[root]
        words = (degree + 63) >> 6
        reached = walks = 0
        for position in range(degree):
            middle = neighbours[first + position]
            walks += degrees[middle]
            for arc in range(rows[middle], rows[middle + 1]):
                far = ball[reached] = neighbours[arc]
                reached += shared[far] == 0
                shared[far] += 1
                masks[far * words + (position >> 6)] |= bit(position & 63)

        triangles = cliques = 0
        for position in range(degree):
            middle = neighbours[first + position]
            common = shared[middle]
            if common == 0:
                continue
            triangles += common
            totals[0] += common * common  # diamond
            totals[1] += common * common * common  # book
            totals[2] += common * common * degree  # dart
            totals[3] += common * degree * degrees[middle]  # bull
            squares = 0
            for arc in range(rows[middle], rows[middle + 1]):
                squares += shared[neighbours[arc]]
            totals[4] += common * squares  # house
            for word in range(position >> 6, words):
                rest = masks[middle * words + word]
                if word == position >> 6:
                    rest &= ~(bit(position & 63) - ONE)
                while rest:  # Each triangle at the root, once.
                    later = 64 * word + lowest(rest)
                    third = neighbours[first + later]
                    rest &= rest - ONE
                    apexes = 0
                    for part in range(words):
                        apexes += count(masks[middle * words + part] & masks[third * words + part])
                    cliques += apexes
                    totals[5] += common * degrees[third] + shared[third] * degrees[middle]  # kite
                    totals[6] += common * shared[third]  # gem
                    totals[7] += apexes * (common + shared[third])  # clique_5_less_path
                    if middle < root:
                        continue
                    totals[8] += apexes * apexes  # clique_5_less_edge
                    for part in range(later >> 6, words if apexes > 1 else 0):
                        fourths = masks[middle * words + part] & masks[third * words + part]
                        if part == later >> 6:
                            fourths &= ~(bit(later & 63) - ONE)
                        while fourths:
                            fourth = neighbours[first + 64 * part + lowest(fourths)]
                            fourths &= fourths - ONE
                            for last in range(words):
                                both = masks[middle * words + last] & masks[third * words + last]
                                totals[9] += count(both & masks[fourth * words + last])  # clique_5

        cycles = 0
        for index in range(reached):
            far = ball[index]
            common = shared[far]
            cycles += common * common
            totals[10] += common * common * common  # bipartite_2_3
            onward = 0
            for arc in range(rows[far], rows[far + 1]):
                onward += shared[neighbours[arc]]
            totals[11] += common * onward  # cycle_5
            # Each pair once, from the end whose masks are shorter.
            if common < 2 or triangles == 0 or degrees[far] < degree or (degrees[far] == degree and far <= root):
                continue
            for word in range(words):
                rest = masks[far * words + word]
                while rest:
                    middle = neighbours[first + 64 * word + lowest(rest)]
                    rest &= rest - ONE
                    apexes = 0
                    for part in range(words):
                        apexes += count(masks[far * words + part] & masks[middle * words + part])
                    totals[12] += apexes * common  # bipartite_2_3_plus_edge
                    totals[13] += apexes * apexes  # wheel
        for index in range(reached):
            shared[ball[index]] = 0
            for word in range(words):
                masks[ball[index] * words + word] = EMPTY

        totals[14] += degree  # one edge
        totals[15] += degree * degree  # path_3
        totals[16] += degree * degree * degree  # star_4
        totals[17] += degree * degree * degree * degree  # star_5
        totals[18] += degree * walks  # path_4
        totals[19] += degree * degree * walks  # fork
        totals[20] += walks * walks  # path_5
        totals[21] += triangles  # triangle
        totals[22] += triangles * degree  # paw
        totals[23] += triangles * degree * degree  # cricket
        totals[24] += triangles * walks  # tadpole
        totals[25] += triangles * triangles  # bowtie
        totals[26] += cycles  # cycle_4
        totals[27] += cycles * degree  # banner
        totals[28] += cliques  # clique_4
        totals[29] += cliques * degree  # lollipop
