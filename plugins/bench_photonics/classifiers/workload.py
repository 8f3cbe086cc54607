"""What a decision asks of a device, with the measured time of its classical stages."""

from collections.abc import Callable

import numpy as np

from bench_core import measure
from bench_graphs import GraphPairs, Graphs, sides
from bench_photonics.classifiers.shots import same_sizes
from bench_photonics.sampling.encoding import takagi

ENTRIES_AT_ONCE = 2**20


def gbs_workload(inputs: Graphs | GraphPairs, shots: int, tail: Callable[[], object]) -> dict[str, float]:
    """Means over the inputs. Both stages are batched and warm, as the classical methods are when they are timed.

    `tail` does the work that follows the last shot. Earlier shots are processed while the device still runs.
    """
    return {
        "shots": shots,
        "modes": float(np.max([graphs.vertex_counts for graphs in sides(inputs)], axis=0).mean()),
        "takagi_seconds": measure(lambda: _decompose(inputs)).seconds / len(inputs),
        "svm_seconds": measure(tail).seconds / len(inputs),
    }


def _decompose(inputs: Graphs | GraphPairs) -> None:
    for graphs in sides(inputs):
        for members in same_sizes(graphs):
            together = max(1, ENTRIES_AT_ONCE // max(1, graphs.vertex_counts[members[0]]) ** 2)
            for first in range(0, len(members), together):
                chosen = members[first : first + together]
                takagi((graphs if len(chosen) == len(graphs) else graphs[chosen]).adjacency())
