"""The Markov chain that proposes closed walks.

Let A have the largest eigenvalue 1, and let h > 0 have Ah <= stretch * h. The chain moves from v to j with probability
A[v,j] h[j] / (Ah)[v]. Around a closed walk h cancels, so the product of A along it is stretch ** length, times the
chain's probability of every step but the last, times the factors `carry` and `closing`. Those are at most 1, and
serve as chances of acceptance.
"""

import numpy as np
from numpy.typing import NDArray

from bench_core import compiled
from bench_photonics.sampling.perron import fill_potential, largest_eigenvalue

ARC = np.dtype(
    [
        ("neighbour", np.uint32),
        ("alias", np.uint32),  # the neighbour that shares this slot of the vertex's alias table
        ("threshold", np.float64),  # the share of the slot that goes to `neighbour`
        ("weight", np.float64),  # the entry of A
        ("closing", np.float64),  # for the step from `neighbour` back to this vertex, as the walk's root
    ]
)
VERTEX = np.dtype(
    [
        ("carry", np.float64),  # for each step that leaves this vertex, other than the first and the last
        ("rate", np.float64),  # of proposals from this root: the factors that `carry` and `closing` leave out
    ]
)


@compiled
def fill_chains(modes: int, rows: NDArray, arcs: NDArray, vertices: NDArray, stretch: float) -> None:
    """Complete the records of graphs of `modes` vertices each, given `neighbour` and a positive `weight` of up to 1."""
    potential, image, closing = np.empty(modes), np.empty(modes), np.empty(modes)
    for first in range(0, len(vertices), modes):
        own_rows = rows[first : first + modes + 1]
        largest = largest_eigenvalue(own_rows, arcs)
        for arc in range(own_rows[0], own_rows[modes]):
            arcs[arc].weight /= largest
        fill_potential(own_rows, arcs, stretch, potential, image)
        for vertex in range(modes):
            start, stop = own_rows[vertex], own_rows[vertex + 1]
            most = 0.0
            for arc in range(start, stop):
                weight, there = arcs[arc].weight, potential[arcs[arc].neighbour]
                arcs[arc].threshold = weight * there * (stop - start) / image[vertex]
                closing[arc - start] = weight * potential[vertex] / (stretch * there)
                most = max(most, closing[arc - start])
            for arc in range(start, stop):
                arcs[arc].closing = closing[arc - start] / most
            carry = image[vertex] / (stretch * potential[vertex])
            vertices[first + vertex].carry, vertices[first + vertex].rate = carry, carry * most
            _fill_aliases(arcs, start, stop)


@compiled
def _fill_aliases(arcs: NDArray, start: int, stop: int) -> None:
    """Walker's alias table, from thresholds that average 1. Each light slot is topped up from a heavy one."""
    for arc in range(start, stop):
        arcs[arc].alias = arcs[arc].neighbour
    heavy = start
    for arc in range(start, stop):
        light = arc
        # A heavy slot that turns light behind the scan is served at once; one ahead of it waits for its turn.
        while light <= arc and arcs[light].threshold < 1:
            while heavy < stop and arcs[heavy].threshold < 1:
                heavy += 1
            if heavy == stop:
                return
            arcs[light].alias = arcs[heavy].neighbour
            arcs[heavy].threshold -= 1 - arcs[light].threshold
            light = heavy
