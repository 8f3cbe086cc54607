"""The shots of a batch of inputs, in blocks that fit the cache, so that memory does not grow with the budget."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bench_core import derive_seed
from bench_graphs import GraphPairs, Graphs, sides
from bench_photonics.sampling.choice import Light, Source, source_of
from bench_photonics.sampling.cost import check_cost
from bench_photonics.sampling.detectors import DARK_STREAM, Detectors
from bench_photonics.sampling.encoding import squeezing_for
from bench_photonics.sampling.matrices import SymmetricRows
from bench_photonics.sampling.walks import UNUSUAL, WalkSampler, block_shots
from bench_photonics.settings import ShotSettings, check_modes

ENTRIES_AT_ONCE = 2**20
JUDGED_GRAPHS = 8
"""The cost of a whole batch is estimated from so many, before any is sampled."""
FEW_SHOTS = 100_000
"""For fewer in all, that estimate would be much of the time, and each graph is only judged alone."""


class Block(NamedTuple):
    """Consecutive shots of some inputs."""

    members: NDArray[np.intp]
    """The inputs' places in the batch."""
    start: int
    """The number of the first shot."""
    counts: list[NDArray[np.int32]]
    """For each graph of an input, photon counts of shape (members, shots, modes)."""
    marks: Sequence[NDArray[np.uint8] | None] = (None, None)
    """For each graph, the walk sampler's marks, if they hold."""

    def marked(self) -> Iterator[tuple[NDArray[np.int32], NDArray[np.uint8]]]:
        """Each graph's counts, and marks of shape (members, shots), which save reading most of them."""
        for patterns, marks in zip(self.counts, self.marks, strict=False):
            yield patterns, np.full(patterns.shape[:2], UNUSUAL, np.uint8) if marks is None else marks


def shot_blocks(inputs: Graphs | GraphPairs, shots: int, settings: ShotSettings, seed: int) -> Iterator[Block]:
    """Every input's shots, in order. They depend on the input and the seed, and not on the rest of the batch."""
    batches, detectors = sides(inputs), Detectors.of(settings.detection, settings.dark_counts, settings.saturation)
    batches = tuple(graphs if settings.weights else graphs.without("weights") for graphs in batches)
    for graphs in batches:
        _check_batch(graphs, settings, shots)
    streams = [inputs.hashes(derive_seed(seed, side)) for side in range(len(batches))]
    for members in same_sizes(*batches):
        groups = [graphs if len(members) == len(graphs) else graphs[members] for graphs in batches]
        own = [each[members] for each in streams]
        dark_streams = [each ^ DARK_STREAM for each in own]
        sources = [_source(group, settings, each, shots) for group, each in zip(groups, own, strict=True)]
        modes = [group.max_vertices for group in groups]
        most = block_shots(sum(modes))
        together = max(1, most // shots)
        for first in range(0, len(members), together):
            chosen = members[first : first + together]
            for start in range(0, shots, most):
                counts = [np.empty((len(chosen), min(most, shots - start), width), np.int32) for width in modes]
                marks = []
                for source, patterns, dark in zip(sources, counts, dark_streams, strict=True):
                    found = source.fill(first, patterns) if source else None
                    marks.append(None if detectors.dark_counts else found)
                    if source:
                        detectors.apply(patterns, dark[first : first + together])
                yield Block(chosen, start, counts, marks)


def same_sizes(*batches: Graphs) -> Iterator[NDArray[np.intp]]:
    """The inputs' places, in groups in which each batch has one vertex count, and whose matrices fit in memory."""
    sizes = [graphs.vertex_counts for graphs in batches]
    order = np.lexsort(sizes)
    changes = np.any([size[order][1:] != size[order][:-1] for size in sizes], axis=0)
    for members in np.split(order, np.flatnonzero(changes) + 1) if len(order) else []:
        together = max(1, ENTRIES_AT_ONCE // max(1, *(size[members[0]] for size in sizes)) ** 2)
        for first in range(0, len(members), together):
            yield members[first : first + together]


class _Lights:
    """The light of each of some graphs of one size."""

    def __init__(self, graphs: Graphs, settings: ShotSettings) -> None:
        modes = graphs.max_vertices
        self._matrices = matrices = graphs.laplacians() if settings.encoding == "laplacian" else graphs.adjacency()
        np.einsum("gvv->gv", matrices)[:] += settings.shift
        self._squeezings = np.full(len(graphs), settings.squeezing_db)
        if settings.mean_photons is not None:
            self._squeezings = squeezing_for(np.abs(np.linalg.eigvalsh(matrices)), settings.mean_photons)
        self._kept = np.full(modes, settings.transmissivity(modes))
        self._field = np.full(modes, settings.displacement) if settings.displacement else None

    def __getitem__(self, graph: int) -> Light:
        return Light(SymmetricRows.of(self._matrices[graph]), float(self._squeezings[graph]), self._kept, self._field)


class _OneByOne:
    """A source for each graph, made when its turn comes."""

    def __init__(self, graphs: Graphs, settings: ShotSettings, streams: NDArray[np.uint64], shots: int) -> None:
        self._lights = _Lights(graphs, settings)
        self._sampler, self._streams, self._shots = settings.sampler, streams, shots
        self._latest: dict[int, Source] = {}

    def fill(self, first: int, counts: NDArray[np.int32]) -> None:
        for place, graph in enumerate(range(first, first + len(counts))):
            if graph not in self._latest:
                self._latest = {graph: self._made(graph)}
            self._latest[graph].fill(0, counts[place : place + 1])

    def _made(self, graph: int) -> Source:
        light, stream = self._lights[graph], self._streams[graph : graph + 1]
        if (sampler := light.chosen(self._sampler)) == "walks":
            return light.walks(stream)
        check_cost([state := light.state()], self._shots)
        return source_of(state, sampler, stream)


def _is_plain(graphs: Graphs, settings: ShotSettings) -> bool:
    """Whether closed walks can sample the whole batch as it is stored."""
    is_changed = settings.encoding != "adjacency" or settings.shift or settings.displacement or settings.mean_photons
    return not is_changed and graphs.weights is None and settings.sampler in ("auto", "walks")


def _check_batch(graphs: Graphs, settings: ShotSettings, shots: int) -> None:
    """Refuse what would take too long, judged from a few graphs that range over the sizes."""
    if _is_plain(graphs, settings) or len(graphs) <= JUDGED_GRAPHS or len(graphs) * shots <= FEW_SHOTS:
        return
    check_modes(graphs.max_vertices, settings.sampler)
    by_size = np.argsort(graphs.vertex_counts, kind="stable")
    judged = [part[len(part) // 2] for part in np.array_split(by_size, JUDGED_GRAPHS)]
    lights = [_Lights(graph, settings)[0] for graph in map(graphs.__getitem__, judged) if graph.max_vertices]
    if chained := [light.state() for light in lights if light.chosen(settings.sampler) != "walks"]:
        check_cost(chained, shots, len(graphs) * len(chained) // JUDGED_GRAPHS)


def _source(graphs: Graphs, settings: ShotSettings, streams: NDArray[np.uint64], shots: int) -> Source | None:
    modes = graphs.max_vertices
    check_modes(modes, settings.sampler)
    if modes == 0:
        return None
    if not _is_plain(graphs, settings):
        return _OneByOne(graphs, settings, streams, shots)
    kept = np.full(modes, settings.transmissivity(modes))
    # A writable copy, as `sample_graph` passes, saves a second compilation.
    return WalkSampler(modes, graphs.row_offsets.copy(), graphs.neighbours, 1.0, settings.squeezing_db, kept, streams)
