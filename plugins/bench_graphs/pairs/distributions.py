"""Random connected graphs, as bit rows. Every law here treats all vertex orders alike."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_graphs.bit_rows import component, count
from bench_graphs.pairs.settings import Distribution

Role = Literal["parent", "child"]

MIXED_PROBABILITIES = {"parent": (0.15, 0.9), "child": (0.25, 0.9)}
SPARSE_MEAN_DEGREES = (2.0, 3.5)
GEOMETRIC_RANGES = (0.3, 0.8)


def draw_connected(
    distribution: Distribution, role: Role, graphs: int, vertices: int, rng: np.random.Generator
) -> NDArray[np.uint64]:
    """Graphs of the distribution, given that they are connected; a redraw starts from the parameter."""
    found = np.empty((0, vertices), dtype=np.uint64)
    while len(found) < graphs:
        rows = _draw(distribution, role, graphs + graphs // 2, vertices, rng)
        found = np.concatenate([found, rows[are_connected(rows)]])
    return found[:graphs]


@compiled
def are_connected(rows: NDArray[np.uint64]) -> NDArray[np.bool_]:
    """For (graphs, vertices) bit rows without padding."""
    connected = np.empty(len(rows), dtype=np.bool_)
    for graph in range(len(rows)):
        connected[graph] = count(component(rows[graph], 0)) == rows.shape[1]
    return connected


def _draw(distribution: Distribution, role: Role, graphs: int, vertices: int, rng: np.random.Generator) -> NDArray:
    tails, heads = np.triu_indices(vertices, 1)
    if distribution == "geometric":
        places = rng.random((graphs, vertices)) + 1j * rng.random((graphs, vertices))
        joined = np.abs(places[:, tails] - places[:, heads]) < rng.uniform(*GEOMETRIC_RANGES, (graphs, 1))
    else:
        low, high = {
            "mixed": MIXED_PROBABILITIES[role],
            "uniform": (0.5, 0.5),
            "sparse": tuple(degree / vertices for degree in SPARSE_MEAN_DEGREES),
        }[distribution]
        joined = rng.random((graphs, len(tails))) < rng.uniform(low, high, (graphs, 1))
    # What each edge adds to each row. Rows of up to 53 bits are exact in floats, whose product is the quickest.
    additions = np.zeros((len(tails), vertices))
    additions[np.arange(len(tails)), tails] = 2.0**heads
    additions[np.arange(len(tails)), heads] = 2.0**tails
    return (joined @ additions).astype(np.uint64)
