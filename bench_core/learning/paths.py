"""A C-SVM for every C and every validation fold, from one kernel matrix.

libsvm starts each from nothing, on a copy of the matrix. Here the same method (sequential minimal optimisation with the
second-order choice of Fan, Chen and Lin 2005) starts each C from the one before, on vectors that the
processor takes several at a time. `duals` are the multipliers with their examples' signs, `outputs` the kernel times
those, and `slopes` the signs less the outputs.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bench_core.code.compilation import compiled

TOLERANCE = 1e-3
"""libsvm's."""
STEPS_PER_ROW = 200
"""A huge C on classes that overlap could run for minutes."""
TIE = 1e-9
"""A margin this near 0 goes to the lower class, since its rounding error depends on the batch."""
FAR = 1e30
FLAT = 1e-12
ROUND_GAIN, ROUND_STEPS_PER_ROW = 0.03, 20
"""A round ends when the violation has shrunk by this factor, or after so many steps."""
PLACES = 2**16 - 1
"""The most examples."""


class Ballots(NamedTuple):
    """For each C that could be solved, each example and each class, from the machines that held the example out."""

    wins: NDArray[np.int32]
    margins: NDArray[np.float64]
    """Summed over the class's duels."""


def ballots(gram: NDArray, labels: NDArray, folds: NDArray, weights: NDArray, c_grid: tuple[float, ...]) -> Ballots:
    """`folds` number the fold that holds each example out, or are -1. `weights`, by fold and class, multiply C."""
    classes, grid = weights.shape[1], np.array(c_grid)
    found = Ballots(*(np.zeros((len(grid), len(labels), classes), dtype) for dtype in (np.int32, np.float64)))
    kernel = np.ascontiguousarray(gram, dtype=np.float32)
    members = [np.flatnonzero(labels == each) for each in range(classes)]
    held = [np.flatnonzero(folds == fold) for fold in range(len(weights))]
    room = _Room(np.empty(kernel.size, np.float32), np.empty((8, len(labels))), np.empty(len(labels), np.uint32))
    for low, high in zip(*np.triu_indices(classes, 1), strict=True):
        rows = np.union1d(members[low], members[high])
        signs = np.where(labels[rows] == high, 1.0, -1.0)
        for fold in np.flatnonzero((weights[:, low] > 0) & (weights[:, high] > 0)):
            is_known = folds[rows] != fold
            duel = _Duel(rows[is_known].astype(np.uint32), signs[is_known], weights[fold, low], weights[fold, high])
            grid = grid[: _follow(kernel, duel, grid, room, held[fold], low, high, *found)]
    return Ballots(found.wins[: len(grid)], found.margins[: len(grid)])


class _Duel(NamedTuple):
    """Two classes' training examples."""

    rows: NDArray[np.uint32]
    signs: NDArray[np.float64]
    low_weight: float
    high_weight: float


class _Room(NamedTuple):
    """For the examples that are still in play: their kernel, their vectors, and their places in the duel."""

    kernel: NDArray[np.float32]
    vectors: NDArray[np.float64]
    places: NDArray[np.uint32]


@compiled
def _follow(
    kernel: NDArray,
    duel: _Duel,
    grid: NDArray,
    room: _Room,
    held: NDArray,
    low: int,
    high: int,
    wins: NDArray,
    margins: NDArray,
) -> int:
    """One duel in one fold, for each C in turn. Returns how many were solved."""
    count = len(duel.rows)
    duals, limits, outputs = np.empty(count), np.empty(count), np.empty(len(kernel))
    for place in range(count):
        duals[place] = 0.0
    for row in range(len(kernel)):
        outputs[row] = 0.0
    for at in range(len(grid)):
        for place in range(count):
            limits[place] = grid[at] * (duel.high_weight if duel.signs[place] > 0 else -duel.low_weight)
        _stretch(duel, duals, outputs, grid[at] / grid[max(at - 1, 0)])
        bias = _solve(kernel, duel, limits, duals, outputs, room)
        if np.isnan(bias):
            return at
        for row in held:
            margin = outputs[row] + bias
            wins[at, row, high if margin > TIE else low] += 1
            margins[at, row, high] += margin
            margins[at, row, low] -= margin
    return len(grid)


@compiled
def _stretch(duel: _Duel, duals: NDArray, outputs: NDArray, factor: float) -> None:
    """Scale the multipliers with C, if that is a better start than leaving them."""
    linear = square = 0.0
    for place in range(len(duals)):
        linear += duel.signs[place] * duals[place]
        square += outputs[duel.rows[place]] * duals[place]
    if linear > square * (1 + factor) / 2:
        for place in range(len(duals)):
            duals[place] *= factor
        for row in range(len(outputs)):
            outputs[row] *= factor


@compiled
def _solve(kernel: NDArray, duel: _Duel, limits: NDArray, duals: NDArray, outputs: NDArray, room: _Room) -> float:
    """The bias; NaN if the steps run out. Each round leaves out the examples that lie firmly at a bound."""
    rows, places, vectors, steps = duel.rows, room.places, room.vectors, 0
    while True:
        top, bottom, total, free = -FAR, FAR, 0.0, 0
        for place in range(len(rows)):
            slope = duel.signs[place] - outputs[rows[place]]
            no_rise, no_fall = _barriers(duals[place], limits[place])
            top, bottom = max(top, slope - no_rise), min(bottom, slope + no_fall)
            total, free = total + slope * (no_rise + no_fall == 0), free + (no_rise + no_fall == 0)
        if top - bottom <= TOLERANCE:
            return total / free if free else (top + bottom) / 2
        if steps >= STEPS_PER_ROW * len(rows):
            return np.nan
        count = 0
        for place in range(len(rows)):
            slope = duel.signs[place] - outputs[rows[place]]
            no_rise, no_fall = _barriers(duals[place], limits[place])
            places[count], vectors[0, count], vectors[1, count], vectors[2, count] = (
                place,
                duals[place],
                slope,
                limits[place],
            )
            count += slope - no_rise >= bottom or slope + no_fall <= top
        own = room.kernel[: count * count].reshape(count, count)
        for first in range(count):
            whole = kernel[rows[places[first]]]
            for second in range(count):
                own[first, second] = whole[rows[places[second]]]
        steps += _optimise(own, vectors, max(ROUND_GAIN * (top - bottom), TOLERANCE / 2))
        for first in range(count):
            change, whole = vectors[0, first] - duals[places[first]], kernel[rows[places[first]]]
            duals[places[first]] = vectors[0, first]
            for row in range(len(outputs) if change else 0):
                outputs[row] += change * whole[row]


@compiled(fastmath={"reassoc", "nsz", "arcp", "contract"}, error_model="numpy")
def _optimise(kernel: NDArray, vectors: NDArray, tolerance: float) -> int:
    """One round. `vectors` starts with the multipliers, slopes and limits. Returns the number of steps."""
    count = len(kernel)
    duals, slopes, limits, diagonal = vectors[0], vectors[1], vectors[2], vectors[3]
    no_rise, no_fall, merits = vectors[4], vectors[5], vectors[6]
    bits = merits.view(np.int64)[:count]
    shift = 0.0  # It makes the slopes that matter positive.
    for row in range(count):
        diagonal[row], shift = kernel[row, row], max(shift, 1 + 4 * abs(slopes[row]))
        no_rise[row], no_fall[row] = _barriers(duals[row], limits[row])
    for steps in range(1, ROUND_STEPS_PER_ROW * count):
        for row in range(count):
            merits[row] = slopes[row] - no_rise[row] + shift
        up = _largest(bits)
        top, of_up, own, gaps = slopes[up], kernel[up], diagonal[up], 0
        for row in range(count):
            gap = top - slopes[row] - no_fall[row]
            gaps += gap > tolerance
            curve = diagonal[row] + own - 2 * of_up[row]
            merits[row] = gap * abs(gap) / (curve if curve > FLAT else FLAT)
        if not gaps:
            return steps
        down = _largest(bits)
        of_down = kernel[down]
        step = (top - slopes[down]) / max(own + diagonal[down] - 2 * of_up[down], FLAT)
        step = min(step, max(limits[up], 0.0) - duals[up], duals[down] - min(limits[down], 0.0))
        duals[up] += step
        duals[down] -= step
        for row in (up, down):
            no_rise[row], no_fall[row] = _barriers(duals[row], limits[row])
        for row in range(count):
            slopes[row] -= step * (np.float64(of_up[row]) - np.float64(of_down[row]))
    return ROUND_STEPS_PER_ROW * count


@compiled(inline="always")
def _barriers(dual: float, limit: float) -> tuple[float, float]:
    """`FAR` if the multiplier cannot rise, and if it cannot fall; otherwise 0."""
    rounding = 1e-12 * abs(limit)
    return FAR * (dual >= max(limit, 0.0) - rounding), FAR * (dual <= min(limit, 0.0) + rounding)


@compiled(inline="always")
def _largest(bits: NDArray) -> np.int64:
    """The place of the largest positive number, from their bits. With the place in the last ones, this vectorises."""
    largest = np.int64(0)
    for row in range(len(bits)):
        largest = max(largest, (bits[row] & ~PLACES) | row)
    return largest & PLACES
