"""The assignment problem for compiled callers, from which SciPy's solver is out of reach."""

from numpy.typing import NDArray

from bench_core import compiled

SPARE_ROWS = 6
_INFINITE = 2**62


@compiled
def cheapest_assignment(work: NDArray, size: int) -> int:
    """The least sum of one integer from each row and column of `work[:size, :size]`, by the Hungarian method.

    `work` has `SPARE_ROWS` more rows and one more column, which are overwritten.
    """
    row_price, column_price, owner, previous, slack, visited = (
        work[size], work[size + 1], work[size + 2], work[size + 3], work[size + 4], work[size + 5]
    )  # fmt: skip
    for column in range(size + 1):
        row_price[column], column_price[column], owner[column] = 0, 0, -1
    for row in range(size):
        # The spare column holds the new row, and starts the shortest path to a free column.
        owner[size], current = row, size
        for column in range(size + 1):
            slack[column], visited[column] = _INFINITE, 0
        while owner[current] >= 0:
            visited[current] = 1
            step, nearest = _INFINITE, size
            for column in range(size):
                if not visited[column]:
                    reduced = work[owner[current], column] - row_price[owner[current]] - column_price[column]
                    if reduced < slack[column]:
                        slack[column], previous[column] = reduced, current
                    if slack[column] < step:
                        step, nearest = slack[column], column
            for column in range(size + 1):
                if visited[column]:
                    row_price[owner[column]] += step
                    column_price[column] -= step
                else:
                    slack[column] -= step
            current = nearest
        while current != size:
            owner[current] = owner[previous[current]]
            current = previous[current]
    return -column_price[size]
