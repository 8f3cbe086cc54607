"""The exact sampler for matrices without a negative entry.

With Z = diag(z), the photon counts of the state that encodes B have the generating function
exp sum_k [tr (ZB)^2k - tr B^2k] / 2k. So a shot is a Poisson collection of rooted closed walks of even length, each
at the rate (product of B along it) / length, and every visit to a vertex is a photon. Walks of length 2 are edges, and
are drawn directly. Longer ones are proposed by the chain of `proposals.py` and thinned to that rate.
"""

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_photonics.sampling.encoding import largest_amplitude
from bench_photonics.sampling.proposals import ARC, VERTEX, fill_chains
from bench_photonics.sampling.streams import poisson, uniform

BLOCK_COUNTS = 2**17
FEWEST_BLOCK_SHOTS = 128
ABREAST = 128
"""Walks that step together, so that the processor need not wait for one walk's next vertex."""
UNUSUAL = 3
"""A shot's mark is this, or else its number of photons, which are then in separate modes. Few shots are unusual."""


def block_shots(modes: int) -> int:
    """Shots to fill at a time, so that their counts stay in the cache."""
    return max(FEWEST_BLOCK_SHOTS, BLOCK_COUNTS // max(modes, 1))


class WalkSampler:
    """Shots of graphs that have `modes` vertices each, given in compressed sparse rows with a random stream each."""

    def __init__(
        self,
        modes: int,
        rows: NDArray[np.int64],
        neighbours: NDArray[np.integer],
        weights: NDArray[np.float64] | float,
        squeezing_db: float,
        transmissivity: NDArray[np.float64],
        states: NDArray[np.uint64],
    ) -> None:
        stretch, long_rate, endings = _length_law(amplitude := largest_amplitude(squeezing_db))
        arcs, vertices = np.empty(len(neighbours), ARC), np.empty(len(rows) - 1, VERTEX)
        arcs["neighbour"], arcs["weight"] = neighbours, weights
        fill_chains(modes, rows, arcs, vertices, stretch)
        self._arguments = rows, arcs, vertices, amplitude**2, long_rate, endings, transmissivity, states

    def fill(self, first: int, counts: NDArray[np.int32]) -> NDArray[np.uint8]:
        """Returns the shots' marks."""
        marks = np.zeros(counts.shape[:2], np.uint8)
        _fill(*self._arguments, first, block_shots(counts.shape[2]), counts, marks)
        return marks


@compiled
def _length_law(amplitude: float) -> tuple[float, float, NDArray[np.float64]]:
    """From B's largest eigenvalue: the chain's stretch, the rate of all lengths from 4 on, and their hazards.

    Length L is proposed at the rate (amplitude * stretch) ** L / L. Hazard k is the chance that a proposal of length
    at least 2k has just that length. The table ends where the rest is below the rounding error of a double.
    """
    stretch = 1 + 0.1 * (1 - amplitude)
    ratio = (amplitude * stretch) ** 2
    endings = np.empty(3 + int(-40 / np.log(max(ratio, 1e-40))))
    tail = endings[0] = endings[1] = 0.0
    for half in range(len(endings) - 1, 1, -1):
        tail = 1 / (2 * half) + ratio * tail
        endings[half] = 1 / (2 * half) / tail
    return stretch, ratio**2 * tail, endings


@compiled
def _fill(
    rows: NDArray,
    arcs: NDArray,
    vertices: NDArray,
    edge_rate: float,
    long_rate: float,
    endings: NDArray,
    transmissivity: NDArray,
    states: NDArray,
    first: int,
    block: int,
    counts: NDArray,
    marks: NDArray,
) -> None:
    graphs, shots, modes = counts.shape
    paths = np.empty((2 * len(endings), ABREAST), np.uint32)
    chances, closing = np.empty(ABREAST), np.empty(modes)
    for mode in range(modes):
        closing[mode] = 0.0
    for graph in range(first, first + graphs):
        own_rows, own_vertices = rows[graph * modes :], vertices[graph * modes :]
        state = states[graph]
        for start in range(0, shots, block):
            part, part_marks = counts[graph - first, start : start + block], marks[graph - first, start : start + block]
            for shot in range(len(part)):
                for mode in range(modes):
                    part[shot, mode] = 0
            for root in range(modes):
                state = _add_edges(own_rows, arcs, root, edge_rate, transmissivity, state, part, part_marks)
                state, proposals = poisson(state, len(part) * long_rate * own_vertices[root].rate)
                if proposals == 0:
                    continue
                for arc in range(own_rows[root], own_rows[root + 1]):
                    closing[arcs[arc].neighbour] = arcs[arc].closing
                for done in range(0, proposals, ABREAST):
                    walking = min(ABREAST, proposals - done)
                    for walk in range(walking):
                        paths[0, walk], chances[walk] = root, 1.0
                    length = 1
                    while walking:
                        state = _step(own_rows, arcs, own_vertices, paths, chances, length, walking, state)
                        length += 1
                        if length % 2 == 0 and length > 2:
                            state, ending = _binomial(state, walking, endings[length // 2])
                            for walk in range(walking - ending, walking):
                                state, luck = uniform(state)
                                if luck < chances[walk] * closing[paths[length - 1, walk]]:
                                    state = _add_walk(paths, walk, length, transmissivity, state, part, part_marks)
                            walking -= ending
                for arc in range(own_rows[root], own_rows[root + 1]):
                    closing[arcs[arc].neighbour] = 0.0
        states[graph] = state


@compiled
def _add_edges(
    rows: NDArray,
    arcs: NDArray,
    root: int,
    rate: float,
    transmissivity: NDArray,
    state: np.uint64,
    counts: NDArray,
    marks: NDArray,
) -> np.uint64:
    """Add the photon pairs of the edges from `root` to itself and to later vertices."""
    shots = len(counts)
    for arc in range(rows[root], rows[root + 1]):
        here, there, weight = np.uint32(root), arcs[arc].neighbour, arcs[arc].weight
        if there < here:
            continue
        state, pairs = poisson(state, shots * rate * weight * weight * (0.5 if there == here else 1.0))
        # One number picks the shot, and its fraction decides both losses: these intervals are independent events.
        kept_here = transmissivity[here]
        kept_from = kept_here * (1 - transmissivity[there])
        kept_to = kept_from + transmissivity[there]
        for _ in range(pairs):
            state, place = uniform(state)
            shot = np.int64(place * shots)
            luck = place * shots - shot
            at_here, at_there = np.uint8(luck < kept_here), np.uint8((kept_from <= luck) & (luck < kept_to))
            counts[np.uint64(shot), here] += at_here
            counts[np.uint64(shot), there] += at_there
            is_unusual = (marks[np.uint64(shot)] != 0) | (here == there)
            marks[np.uint64(shot)] = (at_here + at_there) | np.uint8(UNUSUAL * is_unusual)
    return state


@compiled
def _step(
    rows: NDArray,
    arcs: NDArray,
    vertices: NDArray,
    paths: NDArray,
    chances: NDArray,
    length: int,
    walking: int,
    state: np.uint64,
) -> np.uint64:
    """Give each of the first `walking` paths, of `length` vertices, one more."""
    for walk in range(walking):
        vertex = paths[length - 1, walk]
        if length > 1:
            chances[walk] *= vertices[vertex].carry
        state, place = uniform(state)
        place *= rows[vertex + np.uint32(1)] - rows[vertex]
        slot = np.int64(place)
        arc = arcs[np.uint64(rows[vertex] + slot)]
        neighbour, alias = arc.neighbour, arc.alias
        paths[length, walk] = neighbour if place - slot < arc.threshold else alias
    return state


@compiled
def _binomial(state: np.uint64, tries: int, chance: float) -> tuple[np.uint64, int]:
    successes = 0
    for _ in range(tries):
        state, luck = uniform(state)
        successes += luck < chance
    return state, successes


@compiled
def _add_walk(
    paths: NDArray, walk: int, length: int, transmissivity: NDArray, state: np.uint64, counts: NDArray, marks: NDArray
) -> np.uint64:
    """Add a walk's surviving photons to a random shot."""
    state, place = uniform(state)
    shot = np.uint64(np.int64(place * len(counts)))
    marks[shot] = UNUSUAL
    for step in range(length):
        state, luck = uniform(state)
        counts[shot, paths[step, walk]] += luck < transmissivity[paths[step, walk]]
    return state
