"""The proof of a yes, and its check. The check works on networkx graphs and shares no code with the search."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import networkx as nx

Step = tuple[Literal["lc", "delete"], Hashable]


@dataclass(frozen=True)
class Certificate:
    """How a parent becomes a child."""

    steps: tuple[Step, ...]
    """("lc", vertex) complements the edges among a parent vertex's neighbours, and ("delete", vertex) deletes it."""
    mapping: Mapping[Hashable, Hashable]
    """For each child vertex, the parent vertex that plays it after the steps."""


def apply_step(graph: nx.Graph, step: Step) -> None:
    """Carry out one step, in place."""
    action, vertex = step
    if action == "delete":
        graph.remove_node(vertex)
        return
    for one, other in combinations(list(graph[vertex]), 2):
        if graph.has_edge(one, other):
            graph.remove_edge(one, other)
        else:
            graph.add_edge(one, other)


def verify(parent: nx.Graph, child: nx.Graph, certificate: Certificate, *, labelled: bool = False) -> bool:
    """Whether the steps turn `parent` into exactly `child`, as mapped. If `labelled`, each vertex must play itself."""
    graph = nx.Graph(parent)
    for action, vertex in certificate.steps:
        if action not in ("lc", "delete") or vertex not in graph:
            return False
        apply_step(graph, (action, vertex))
    mapping = certificate.mapping
    return (
        set(mapping) == set(child)
        and len(graph) == len(child)
        and set(mapping.values()) == set(graph)
        and not (labelled and any(vertex != player for vertex, player in mapping.items()))
        and {frozenset(edge) for edge in graph.edges()}
        == {frozenset((mapping[u], mapping[v])) for u, v in child.edges()}
    )
