"""Laplacian eigenvalues.

LAPACK takes small matrices one by one and spends its time on branches. Here `LANES` graphs go through the same
arithmetic together, innermost, so that it compiles to vector instructions.
"""

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_graphs.bit_rows import bit, count
from bench_graphs.containers import WORD_BITS, Graphs

LANES = 32
DECIMALS = 9
"""Rounding removes the noise by which isomorphic graphs, or the same graph in two batches, would differ."""
CONVERGED = 1e-24
"""For the square of an off-diagonal entry."""
TINY = 1e-60
MOST_SWEEPS = 60
ENTRIES_AT_ONCE = 2**22


def laplacian_spectra(graphs: Graphs, width: int | None = None) -> NDArray[np.float64]:
    """(graphs, width) eigenvalues, the largest first, padded with zeros or cut off. Weights count."""
    sizes = graphs.vertex_counts
    spectra = np.zeros((len(graphs), graphs.max_vertices if width is None else width))
    if graphs.weights is not None:
        for size in np.unique(sizes):
            members = np.flatnonzero(sizes == size)
            for some in np.array_split(members, min(len(members), 1 + len(members) * size**2 // ENTRIES_AT_ONCE)):
                _store(spectra, some, _by_lapack(graphs[some]))
        return spectra
    if sizes.min(initial=WORD_BITS) == graphs.max_vertices <= WORD_BITS:
        _store(spectra, slice(None), spectra_of_bit_rows(graphs.bit_rows()))
        return spectra
    small = np.argsort(sizes)[: np.count_nonzero(sizes <= WORD_BITS)]
    _store(spectra, small, spectra_of_bit_rows(graphs[small].bit_rows()))
    for index in np.flatnonzero(sizes > WORD_BITS):
        _store(spectra, [index], _by_lapack(graphs[index]).round(DECIMALS))
    return spectra


def _by_lapack(graphs: Graphs) -> NDArray[np.float64]:
    """Of graphs of one size."""
    values = np.linalg.eigvalsh(graphs.laplacians())[:, ::-1]
    return values * (np.abs(values) > 10.0**-DECIMALS * np.abs(values).max(axis=1, keepdims=True, initial=0))


def spectra_of_bit_rows(rows: NDArray[np.uint64]) -> NDArray[np.float64]:
    """As `laplacian_spectra`. It is quickest where neighbouring graphs are of one size."""
    width = rows.shape[1]
    spectra = np.zeros(rows.shape)
    matrix = np.empty((width, width, LANES))
    diagonal, squares, reflector, image = np.empty((4, width + 1, LANES))
    _solve(rows, matrix, diagonal, squares, reflector, image, np.empty((4, LANES)), spectra)
    spectra.sort(axis=1)
    return spectra[:, ::-1].round(DECIMALS)


def _store(spectra: NDArray, graphs: slice | NDArray | list, values: NDArray) -> None:
    spectra[graphs, : values.shape[1]] = values[:, : spectra.shape[1]]


@compiled
def _solve(
    rows: NDArray,
    matrix: NDArray,
    diagonal: NDArray,
    squares: NDArray,
    reflector: NDArray,
    image: NDArray,
    scalars: NDArray,
    spectra: NDArray,
) -> None:
    for start in range(0, len(rows), LANES):
        lanes = LANES if start + LANES <= len(rows) else len(rows) - start
        size = 0  # Isolated vertices at the end, such as padding, only add zeros.
        for lane in range(lanes):
            for vertex in range(size, rows.shape[1]):
                if rows[start + lane, vertex]:
                    size = vertex + 1
        for vertex in range(size):
            for lane in range(lanes):
                matrix[vertex, vertex, lane] = count(rows[start + lane, vertex])
            for other in range(vertex):
                for lane in range(lanes):
                    matrix[vertex, other, lane] = -1.0 if rows[start + lane, vertex] & bit(other) else 0.0
        _tridiagonalise(matrix, size, lanes, diagonal, squares, reflector, image, scalars)
        _diagonalise(size, lanes, diagonal, squares, scalars)
        for lane in range(lanes):
            for vertex in range(size):
                spectra[start + lane, vertex] = diagonal[vertex, lane]


@compiled(error_model="numpy")
def _tridiagonalise(
    matrix: NDArray,
    size: int,
    lanes: int,
    diagonal: NDArray,
    squares: NDArray,
    reflector: NDArray,
    image: NDArray,
    scalars: NDArray,
) -> None:
    """Householder reflections on the lower triangle. `squares[i]` becomes the square of the entry at (i + 1, i)."""
    scale, overlap = scalars[0], scalars[1]
    for last in range(size - 1, 0, -1):
        for lane in range(lanes):
            diagonal[last, lane] = matrix[last, last, lane]
            squares[last - 1, lane] = overlap[lane] = 0.0
        for row in range(last):
            for lane in range(lanes):
                reflector[row, lane] = matrix[last, row, lane]
                squares[last - 1, lane] += matrix[last, row, lane] * matrix[last, row, lane]
        for lane in range(lanes):
            head = reflector[last - 1, lane]
            length = np.copysign(np.sqrt(squares[last - 1, lane]), head)
            reflector[last - 1, lane] = head + length
            scale[lane] = 1.0 / (length * (head + length)) if length * length > TINY else 0.0
        for row in range(last):
            for lane in range(lanes):
                image[row, lane] = matrix[row, row, lane] * reflector[row, lane]
            for column in range(row):
                for lane in range(lanes):
                    image[row, lane] += matrix[row, column, lane] * reflector[column, lane]
                for lane in range(lanes):
                    image[column, lane] += matrix[row, column, lane] * reflector[row, lane]
        for row in range(last):
            for lane in range(lanes):
                overlap[lane] += 0.5 * scale[lane] * image[row, lane] * reflector[row, lane]
        for row in range(last):
            for lane in range(lanes):
                image[row, lane] = scale[lane] * (image[row, lane] - overlap[lane] * reflector[row, lane])
            for column in range(row + 1):
                for lane in range(lanes):
                    change = reflector[row, lane] * image[column, lane] + image[row, lane] * reflector[column, lane]
                    matrix[row, column, lane] -= change
    for lane in range(lanes if size else 0):
        diagonal[0, lane] = matrix[0, 0, lane]


@compiled(error_model="numpy")
def _diagonalise(size: int, lanes: int, diagonal: NDArray, squares: NDArray, scalars: NDArray) -> None:
    """Root-free QR sweeps with Wilkinson's shift (Pal, Walker and Kahan), until every lane has converged.

    The shift is explicit, so a lane whose matrix splits in the middle needs no branch of its own.
    """
    shift, gamma, pivot, cosine = scalars[0], scalars[1], scalars[2], scalars[3]
    for last in range(size - 1, 0, -1):
        for sweep in range(MOST_SWEEPS + 1):
            unsettled = 0
            for lane in range(lanes):
                unsettled += squares[last - 1, lane] > CONVERGED
            if not unsettled:
                break
            if sweep == MOST_SWEEPS:
                raise ArithmeticError("the Laplacian eigenvalues did not converge")
            for lane in range(lanes):
                half_gap = 0.5 * (diagonal[last - 1, lane] - diagonal[last, lane])
                square = squares[last - 1, lane] + TINY
                root = np.copysign(np.sqrt(half_gap * half_gap + square), half_gap)
                shift[lane] = diagonal[last, lane] - square / (half_gap + root)
            for lane in range(lanes):
                gamma[lane] = diagonal[0, lane] - shift[lane]
                pivot[lane] = gamma[lane] * gamma[lane]
                cosine[lane] = 1.0
            for row in range(last):
                _rotate(lanes, row, last, diagonal, squares, scalars)
            for lane in range(lanes):
                diagonal[last, lane] = shift[lane] + gamma[lane]


@compiled(error_model="numpy", inline="always")
def _rotate(lanes: int, row: int, last: int, diagonal: NDArray, squares: NDArray, scalars: NDArray) -> None:
    for lane in range(lanes):
        square = squares[row, lane] + TINY
        inverse = 1.0 / (scalars[2, lane] + square)
        cosine, sine = scalars[2, lane] * inverse, square * inverse
        below = diagonal[row + 1, lane]
        gamma = cosine * (below - scalars[0, lane]) - sine * scalars[1, lane]
        diagonal[row, lane] = scalars[1, lane] + (below - gamma)
        pivot = gamma * gamma / cosine if cosine > TINY * TINY else scalars[3, lane] * square
        squares[row, lane] = sine * (pivot + (squares[row + 1, lane] if row + 1 < last else 0.0))
        scalars[1, lane], scalars[2, lane], scalars[3, lane] = gamma, pivot, cosine
