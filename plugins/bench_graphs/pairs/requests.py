"""A labelled pair as a request: the child is the state that the parent's first vertices ask for."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from bench_graphs.arrays import ranges
from bench_graphs.containers import GraphPairs, Graphs
from bench_graphs.settings import WORD_BITS


def with_request_labels(pairs: GraphPairs) -> GraphPairs:
    """Both graphs with vertex labels that tell learners the request: 0 for a vertex that it does not name.

    The qubits of one Bell pair or GHZ state are interchangeable, and share a label. Any other has its own.
    """
    parents, children = pairs.parents, pairs.children
    labels, named = np.zeros(len(parents.degrees), dtype=np.int64), _child_labels(children)
    labels[ranges(parents.vertex_offsets[:-1], parents.vertex_offsets[:-1] + children.vertex_counts)] = named
    return GraphPairs(replace(parents, labels=labels), replace(children, labels=named))


def _child_labels(children: Graphs) -> NDArray[np.int64]:
    numbers, degrees = ranges(0 * children.vertex_counts, children.vertex_counts), children.degrees
    adjacency = sparse.coo_array((np.ones(len(children.neighbours)), children.arcs()), shape=(len(numbers),) * 2)
    _, firsts, state, sizes = np.unique(
        connected_components(adjacency)[1], return_index=True, return_inverse=True, return_counts=True
    )
    hubs, leaves = np.bincount(state, degrees == sizes[state] - 1), np.bincount(state, degrees == 1)
    is_ghz = (hubs == sizes) | (leaves == sizes - 1)  # A complete graph, or a star.
    return 1 + np.where(is_ghz[state], (WORD_BITS * sizes + numbers[firsts])[state], numbers)
