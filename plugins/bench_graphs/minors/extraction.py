"""Getting a target state from named qubits with few measurements."""

from collections.abc import Hashable
from typing import NamedTuple

import networkx as nx
import numpy as np

from bench_graphs.minors.certificate import Certificate, Step, apply_step
from bench_graphs.minors.lightening import lighten
from bench_graphs.minors.measurements import as_measurements, only_needed
from bench_graphs.minors.patterns import MeasurementPattern
from bench_graphs.minors.queries import find_quickly, find_vertex_minor, number_pair
from bench_graphs.minors.routes import routes

MOVES_A_VERTEX = 300

Element = set[Hashable]
"""A stabiliser element of a graph state, by the vertices whose generators it is the product of."""


class Extraction(NamedTuple):
    certificate: Certificate
    pattern: MeasurementPattern


def extract(parent: nx.Graph, target: nx.Graph, *, timeout: float | None = None) -> MeasurementPattern | None:
    """A pattern that leaves the vertices of `target`, by name, in its graph state; or None if there is none.

    It measures few qubits, none of which could be spared, and does not touch the others. It raises `Undecided` if the
    solver has no answer after `timeout` seconds.
    """
    found = find_extraction(parent, target, labelled=True, timeout=timeout)
    return found.pattern if found else None


def find_extraction(parent: nx.Graph, child: nx.Graph, *, labelled: bool, timeout: float | None) -> Extraction | None:
    """Unless it is `labelled`, the child is played by the first vertices that the solver finds."""
    if (first := find_vertex_minor(parent, child, labelled=labelled, timeout=timeout)) is None:
        return None
    parent, target = nx.Graph(parent), nx.relabel_nodes(nx.Graph(child), first.mapping)
    starts = [_elements(parent, target, first)]
    on_routes = parent.copy()
    on_routes.remove_nodes_from(set(parent) - routes(parent, target))
    if direct := find_quickly(on_routes, target):
        starts.insert(0, _elements(on_routes, target, direct))
    _, lightest = min((_lightened(parent, target, elements) for elements in starts), key=lambda found: found[0])
    certificate = Certificate(_steps(parent, target, lightest), first.mapping)
    return Extraction(certificate, only_needed(as_measurements(parent, certificate), target))


def _elements(parent: nx.Graph, target: nx.Graph, certificate: Certificate) -> list[Element]:
    """Those that the steps turn into the target's generators."""
    graph, complemented = parent.copy(), []
    for action, vertex in certificate.steps:
        if action == "lc":
            complemented.append((vertex, set(graph[vertex])))
        apply_step(graph, (action, vertex))
    elements = [{vertex} for vertex in target]
    for vertex, neighbours in reversed(complemented):
        _complement(elements, vertex, neighbours)
    return elements


def _has_z(graph: nx.Graph, element: Element, vertex: Hashable) -> bool:
    """Whether the element is Z or Y on the vertex."""
    return len(element.intersection(graph[vertex])) % 2 == 1


def _complement(elements: list[Element], vertex: Hashable, neighbours: set[Hashable]) -> None:
    """Follow a local complementation, or undo it: Y and Z change places on its vertex."""
    for element in elements:
        if len(element & neighbours) % 2:
            element ^= {vertex}


def _lightened(parent: nx.Graph, target: nx.Graph, elements: list[Element]) -> tuple[int, list[Element]]:
    """The number of measurements, and the elements that need them."""
    (names, rows), _ = number_pair(parent, target, labelled=True)
    bits = {name: 1 << number for number, name in enumerate(names)}
    words = np.array([sum(map(bits.__getitem__, element)) for element in elements], np.uint64)
    isolated = np.uint64(sum(map(bits.__getitem__, nx.isolates(target))))
    count = lighten(np.array(rows, np.uint64), words, isolated, MOVES_A_VERTEX * len(names))
    return count, [{name for name in names if word & bits[name]} for word in words.tolist()]


def _steps(parent: nx.Graph, target: nx.Graph, elements: list[Element]) -> tuple[Step, ...]:
    """Delete each vertex on which the elements act once they have Z on it, then the others, and end at the target."""
    graph, others = parent.copy(), [vertex for vertex in parent if vertex not in target]
    waiting = [vertex for vertex in others if any(vertex in each or _has_z(graph, each, vertex) for each in elements)]
    steps: list[Step] = []

    def complement(vertex: Hashable) -> None:
        _complement(elements, vertex, set(graph[vertex]))
        steps.append(("lc", vertex))
        apply_step(graph, steps[-1])

    while waiting:
        relays = set().union(*elements)
        vertex = next((each for each in waiting if each not in relays), waiting[0])
        if vertex in relays and graph[vertex]:
            if not any(_has_z(graph, element, vertex) for element in elements):  # An X, which this makes a Y.
                complement(next(iter(graph[vertex])))
            complement(vertex)
        for element in elements:
            element.discard(vertex)  # It is still there only if it is isolated.
        waiting.remove(vertex)
        steps.append(("delete", vertex))
        graph.remove_node(vertex)
    idle = [vertex for vertex in others if vertex in graph]
    steps += [("delete", vertex) for vertex in idle]
    graph.remove_nodes_from(idle)
    if all(set(graph[vertex]) == set(target[vertex]) for vertex in target):
        return tuple(steps)
    last = find_vertex_minor(graph, target, labelled=True)
    assert last is not None, "the elements give a state that is equivalent to the target"
    return (*steps, *last.steps)
