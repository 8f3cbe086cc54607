"""A small generated set, so that the suite runs without any file."""

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from bench_graphs.containers import Graphs
from bench_graphs.invariance import shuffle_vertices

GRAPHS_PER_CLASS = 50
VERTICES = (12, 24)
REWIRED_SHARE = 0.3
CLASSES = ("preferential", "small_world", "uniform")
NOTE = (
    "Generated graphs of three random models: preferential attachment, small world and uniform. "
    "In all three, n vertices have 2n edges, so counts alone say nothing."
)


def generate(seed: int) -> tuple[Graphs, NDArray]:
    rng = np.random.default_rng(seed)
    graphs = []
    for _ in range(GRAPHS_PER_CLASS):
        sizes = rng.integers(*VERTICES, size=len(CLASSES), endpoint=True).tolist()
        seeds = rng.integers(2**32, size=len(CLASSES)).tolist()
        graphs += [
            nx.barabasi_albert_graph(sizes[0], 2, seeds[0], initial_graph=nx.complete_graph(5)),
            nx.watts_strogatz_graph(sizes[1], 4, REWIRED_SHARE, seeds[1]),
            nx.gnm_random_graph(sizes[2], 2 * sizes[2], seeds[2]),
        ]
    # The generators number vertices in the order of growth, which would give the model away.
    return shuffle_vertices(Graphs.from_networkx(graphs), rng), np.tile(CLASSES, GRAPHS_PER_CLASS)
