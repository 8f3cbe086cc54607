"""Adjacency matrices as images, with the vertices in the order of Sureka and Guha's Appendix B-D."""

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_graphs.containers import Graphs


def ordered_images(graphs: Graphs, side: int) -> NDArray[np.float32]:
    """(graphs, side, side) images, padded with zeros or cut off.

    The first vertex has the highest degree; on a tie, the most vertices within 2 steps, then within 3, and so on.
    Each next one is the nearest to the first; on a tie, to the second, and so on; then it has the highest degree.
    The lowest number wins a last tie.
    """
    images = np.zeros((len(graphs), side, side), dtype=np.float32)
    width = graphs.max_vertices
    distances = np.empty((side, width), dtype=np.int32)
    queue, order, shells, best_shells = np.empty((4, width + 1), dtype=np.int64)
    _draw(*graphs.csr, distances, queue, order, shells, best_shells, images)
    return images


@compiled
def _draw(
    offsets: NDArray,
    all_rows: NDArray,
    neighbours: NDArray,
    distances: NDArray,
    queue: NDArray,
    order: NDArray,
    shells: NDArray,
    best_shells: NDArray,
    images: NDArray,
) -> None:
    for graph in range(len(images)):
        rows = all_rows[offsets[graph] : offsets[graph + 1] + 1]
        size = len(rows) - 1
        for vertex in range(size):
            order[vertex] = vertex
        for place in range(size if size < len(distances) else len(distances)):
            best = place
            if place == 0:
                best = _root(rows, neighbours, distances[0], queue, shells, best_shells)
            else:
                for candidate in range(place + 1, size):
                    one, other = order[candidate], order[best]
                    earlier = 0
                    while earlier < place - 1 and distances[earlier, one] == distances[earlier, other]:
                        earlier += 1
                    nearer = distances[earlier, other] - distances[earlier, one]
                    busier = (rows[one + 1] - rows[one]) - (rows[other + 1] - rows[other])
                    if (nearer, busier, other - one) > (0, 0, 0):
                        best = candidate
            order[place], order[best] = order[best], order[place]
            _measure(rows, neighbours, order[place], distances[place], queue)
            for earlier in range(place):
                images[graph, place, earlier] = images[graph, earlier, place] = distances[place, order[earlier]] == 1


@compiled
def _root(
    rows: NDArray, neighbours: NDArray, distances: NDArray, queue: NDArray, shells: NDArray, best: NDArray
) -> int:
    size = len(rows) - 1
    root = highest = -1
    for vertex in range(size):
        if rows[vertex + 1] - rows[vertex] > highest:
            highest = rows[vertex + 1] - rows[vertex]
    for vertex in range(size):
        if rows[vertex + 1] - rows[vertex] < highest:
            continue
        _measure(rows, neighbours, vertex, distances, queue)
        for distance in range(size + 1):
            shells[distance] = 0
        for other in range(size):
            shells[distances[other]] += 1
        distance = 0
        while distance < size - 1 and shells[distance] == best[distance]:
            distance += 1
        if root < 0 or shells[distance] > best[distance]:
            root = vertex
            shells, best = best, shells
    return root


@compiled
def _measure(rows: NDArray, neighbours: NDArray, source: int, distances: NDArray, queue: NDArray) -> None:
    """Distances from `source`; the number of vertices where there is no path."""
    size = len(rows) - 1
    for vertex in range(size):
        distances[vertex] = size
    distances[source], queue[0] = 0, source
    done, found = 0, 1
    while done < found < size:
        vertex = queue[done]
        done += 1
        for arc in range(rows[vertex], rows[vertex + 1]):
            if distances[neighbours[arc]] == size:
                distances[neighbours[arc]] = distances[vertex] + 1
                queue[found] = neighbours[arc]
                found += 1
