"""The shots of a batch of inputs, in blocks that fit the cache, so that memory does not grow with the budget."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bench_core import derive_seed
from bench_graphs import GraphPairs, Graphs, sides
from bench_photonics.sampling.encoding import squeezing_for
from bench_photonics.sampling.matrices import SymmetricRows
from bench_photonics.sampling.walks import WalkSampler, block_shots
from bench_photonics.sampling.walrus import WalrusSampler
from bench_photonics.settings import ShotSettings, check_modes


class Block(NamedTuple):
    """Consecutive shots of some inputs."""

    members: NDArray[np.intp]
    """The inputs' places in the batch."""
    start: int
    """The number of the first shot."""
    counts: list[NDArray[np.int32]]
    """For each graph of an input, photon counts of shape (members, shots, modes)."""


def shot_blocks(inputs: Graphs | GraphPairs, shots: int, settings: ShotSettings, seed: int) -> Iterator[Block]:
    """Every input's shots, in order. They depend on the input and the seed, and not on the rest of the batch."""
    batches = sides(inputs)
    states = [inputs.hashes(derive_seed(seed, side)) for side in range(len(batches))]
    for members in same_sizes(*batches):
        groups = [graphs if len(members) == len(graphs) else graphs[members] for graphs in batches]
        samplers = [_sampler(group, settings, state[members]) for group, state in zip(groups, states, strict=True)]
        modes = [group.max_vertices for group in groups]
        most = block_shots(sum(modes))
        together = max(1, most // shots)
        for first in range(0, len(members), together):
            chosen = members[first : first + together]
            for start in range(0, shots, most):
                counts = [np.empty((len(chosen), min(most, shots - start), width), np.int32) for width in modes]
                for sampler, patterns in zip(samplers, counts, strict=True):
                    if sampler:
                        sampler.fill(first, patterns)
                    if settings.detection == "threshold":
                        np.minimum(patterns, 1, out=patterns)
                yield Block(chosen, start, counts)


def same_sizes(*batches: Graphs) -> list[NDArray[np.intp]]:
    """The inputs' places, grouped so that within a group each batch has one vertex count."""
    sizes = [graphs.vertex_counts for graphs in batches]
    order = np.lexsort(sizes)
    changes = np.any([size[order][1:] != size[order][:-1] for size in sizes], axis=0)
    return np.split(order, np.flatnonzero(changes) + 1) if len(order) else []


class _OneByOne:
    """A sampler for each graph."""

    def __init__(self, samplers: list[Any]) -> None:
        self._samplers = samplers

    def fill(self, first: int, counts: NDArray[np.int32]) -> None:
        for place in range(len(counts)):
            self._samplers[first + place].fill(0, counts[place : place + 1])


def _sampler(graphs: Graphs, settings: ShotSettings, states: NDArray[np.uint64]) -> Any:
    modes = graphs.max_vertices
    check_modes(modes, settings.sampler)
    if modes == 0:
        return None
    graphs = graphs if settings.weights else graphs.without("weights")
    kept = np.full(modes, settings.transmissivity(modes))
    if graphs.weights is None and settings.mean_photons is None and settings.sampler != "thewalrus":
        # A writable copy, as `sample_graph` passes, saves a second compilation.
        return WalkSampler(
            modes, graphs.row_offsets.copy(), graphs.neighbours, 1.0, settings.squeezing_db, kept, states
        )
    matrices, squeezings = graphs.adjacency(), np.full(len(graphs), settings.squeezing_db)
    if settings.mean_photons is not None:
        squeezings = squeezing_for(np.abs(np.linalg.eigvalsh(matrices)), settings.mean_photons)
    samplers: list[Any] = []
    for matrix, squeezing, state in zip(matrices, squeezings.tolist(), states[:, None], strict=True):
        if matrix.min() < 0 or settings.sampler == "thewalrus":
            samplers.append(WalrusSampler(matrix[None], squeezing, kept, state))
        else:
            samplers.append(WalkSampler(modes, *SymmetricRows.of(matrix), squeezing, kept, state))
    return _OneByOne(samplers)
