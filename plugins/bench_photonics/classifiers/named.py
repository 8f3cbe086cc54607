"""What the shots say of the modes that a labelled request names, which are the parent's first."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_graphs import GraphPairs
from bench_photonics.classifiers.shots import Block

MOST_NAMED = 16
"""Further named modes count as any other."""
QUANTILES = np.linspace(0, 1, 5)


class NamedTally:
    """How often each named mode has light, and each two of them together."""

    def __init__(self, pairs: GraphPairs) -> None:
        self.named = np.minimum(pairs.children.vertex_counts, MOST_NAMED)
        width = int(self.named.max(initial=1))
        self.counts = np.zeros((len(pairs), width, width), dtype=np.int64)
        places = np.minimum(np.arange(width), self.named[:, None] - 1)
        self.labels = pairs.parents.colours()[pairs.parents.vertex_offsets[:-1, None] + places]

    def watching(self, blocks: Iterable[Block]) -> Iterator[Block]:
        for block in blocks:
            _tally(block.counts[0], block.members, self.named, self.counts)
            yield block

    def features(self, shots: int) -> NDArray[np.float64]:
        """Quantiles of the root frequencies: of one mode, of two with the same label, and of two with different ones.

        Sorting them makes the order of interchangeable qubits count for nothing.
        """
        modes = np.arange(self.counts.shape[1])
        is_named, is_alike = modes < self.named[:, None, None], self.labels[:, :, None] == self.labels[:, None]
        are_two = is_named & (modes[:, None] < modes)
        groups = (is_named & (modes[:, None] == modes), are_two & is_alike, are_two & ~is_alike)
        return np.sqrt(np.hstack([_quantiles(self.counts, members) for members in groups]) / shots)


def _quantiles(counts: NDArray[np.int64], members: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Of each input's members, from the greatest down; 0 if it has none."""
    descending = -np.sort(-(counts * members).reshape(len(counts), counts.shape[1] ** 2))
    places = np.rint(QUANTILES * np.maximum(members.sum(axis=(1, 2)) - 1, 0)[:, None])
    return np.take_along_axis(descending, places.astype(np.intp), axis=1)


@compiled
def _tally(patterns: NDArray, members: NDArray, named: NDArray, counts: NDArray) -> None:
    for graph in range(len(patterns)):
        own, modes = counts[members[graph]], named[members[graph]]
        for shot in range(patterns.shape[1]):
            for mode in range(modes):
                if patterns[graph, shot, mode]:
                    for other in range(mode, modes):
                        own[mode, other] += patterns[graph, shot, other] > 0
