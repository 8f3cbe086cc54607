"""The dataset `matched`: each parent has a minor and a non-minor with the same degrees."""

import numpy as np
from numpy.typing import NDArray

from bench_core import Data, compiled
from bench_graphs.bit_rows import BitRows, bit, complement_locally, component, count, delete_vertex
from bench_graphs.containers import Graphs
from bench_graphs.hashing import combine
from bench_graphs.invariance import shuffle_vertices
from bench_graphs.minors.batch import decide_pairs
from bench_graphs.pairs.balancing import Candidates, fill_splits
from bench_graphs.pairs.settings import MatchedSettings

COMPLEMENTATIONS_A_VERTEX = 4
SWAP_ATTEMPTS_A_VERTEX_PAIR = 40


def build(settings: MatchedSettings, seed: int) -> Data:
    def propose(parents: NDArray[np.uint64], wanted: NDArray[np.bool_], rng: np.random.Generator) -> Candidates:
        sizes = settings.nodes - rng.choice(settings.removed, len(parents))
        streams = rng.integers(2**64, size=len(parents), dtype=np.uint64)
        couples = np.stack([parents, parents], axis=1)
        connected = _plant_and_rewire(couples, sizes, streams)
        children = shuffle_vertices(Graphs.from_bit_rows(couples.reshape(-1, settings.nodes), sizes.repeat(2)), rng)
        owners = np.flatnonzero(wanted & connected)
        owners = owners[~decide_pairs(parents[owners], settings.nodes, couples[owners, 1], sizes[owners])]
        labels = np.tile([True, False], (len(owners), 1))
        return Candidates(owners, children[(2 * owners[:, None] + [0, 1]).ravel()], labels)

    note = (
        f"Generated: each connected parent from the '{settings.distribution}' distribution has a planted minor, and a "
        "rewiring of it with the same degrees that the exact solver proves is no minor."
    )
    return fill_splits(settings, seed, propose, note)


@compiled
def _plant_and_rewire(couples: NDArray[np.uint64], sizes: NDArray, streams: NDArray) -> NDArray[np.bool_]:
    """Turn two copies of each parent into a minor and its rewiring; says where both are connected."""
    connected = np.empty(len(couples), dtype=np.bool_)
    for index in range(len(couples)):
        planted, rewired, size = couples[index, 0], couples[index, 1], sizes[index]
        _plant(planted, size, combine(streams[index], np.uint64(0)))
        for vertex in range(len(planted)):
            rewired[vertex] = planted[vertex]
        _rewire(rewired, size, combine(streams[index], np.uint64(1)))
        connected[index] = count(component(planted, 0) & component(rewired, 0)) == size
    return connected


@compiled
def _plant(rows: BitRows, size: int, stream: np.uint64) -> None:
    """Complement at random vertices, then delete random vertices until `size` are left."""
    complementations = COMPLEMENTATIONS_A_VERTEX * len(rows)
    for step in range(complementations):
        complement_locally(rows, _choose(stream, step, len(rows)))
    for left in range(len(rows), size, -1):
        delete_vertex(rows, left, _choose(stream, complementations + left, left))


@compiled
def _rewire(rows: BitRows, size: int, stream: np.uint64) -> None:
    """Swap edges ab and cd for ad and cb at random, which tends to a uniform graph with these degrees."""
    for step in range(SWAP_ATTEMPTS_A_VERTEX_PAIR * size * (size - 1) // 2):
        a, b = _choose(stream, 4 * step, size), _choose(stream, 4 * step + 1, size)
        c, d = _choose(stream, 4 * step + 2, size), _choose(stream, 4 * step + 3, size)
        left, right = bit(a) | bit(c), bit(b) | bit(d)
        if count(left | right) == 4 and rows[a] & right == bit(b) and rows[c] & right == bit(d):
            rows[a] ^= right
            rows[c] ^= right
            rows[b] ^= left
            rows[d] ^= left


@compiled
def _choose(stream: np.uint64, step: int, choices: int) -> int:
    """A number below `choices`, at one step of a random stream."""
    return int(((combine(stream, np.uint64(step)) >> np.uint64(32)) * np.uint64(choices)) >> np.uint64(32))
