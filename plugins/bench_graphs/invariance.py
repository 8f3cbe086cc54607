"""Changes of the inputs that a classifier may declare itself blind to."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from bench_graphs.containers import GraphPairs, Graphs

Inputs = TypeVar("Inputs", Graphs, GraphPairs)


def shuffle_vertices(inputs: Inputs, rng: np.random.Generator) -> Inputs:
    """The same graphs up to isomorphism, each with its vertices in a random order."""
    if isinstance(inputs, GraphPairs):
        parents, children = shuffle_vertices(inputs.parents, rng), shuffle_vertices(inputs.children, rng)
        return replace(inputs, parents=parents, children=children)
    owners = np.repeat(np.arange(len(inputs)), inputs.vertex_counts)
    return inputs.renumbered(np.lexsort((rng.random(len(owners)), owners)))
