"""Vertex-minor and LC-equivalence queries on networkx graphs."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from bench_core import InputError
from bench_graphs.bit_rows import BitRows
from bench_graphs.minors.batch import solve
from bench_graphs.minors.certificate import Certificate, Step
from bench_graphs.minors.interruption import Undecided
from bench_graphs.minors.search import UNDECIDED, YES
from bench_graphs.minors.settings import MOST_VERTICES
from bench_graphs.minors.witness import DELETION, END


class _Numbered(NamedTuple):
    names: list[Hashable]
    rows: list[int]


def find_vertex_minor(
    parent: nx.Graph, child: nx.Graph, *, labelled: bool = False, timeout: float | None = None
) -> Certificate | None:
    """The steps that turn `parent` into `child`, or None if there are none.

    If `labelled`, each child vertex must be played by the parent vertex of the same name; otherwise by any.
    Raises `Undecided` after `timeout` seconds, and `InputError` unless both are simple graphs of up to 64 vertices.
    """
    return _answer([number_pair(parent, child, labelled)], labelled, timeout, 1)[0]


def find_vertex_minors(
    pairs: Iterable[tuple[nx.Graph, nx.Graph]],
    *,
    labelled: bool = False,
    timeout: float | None = None,
    workers: int | None = None,
) -> list[Certificate | None]:
    """`find_vertex_minor` for each (parent, child), by default on all cores.

    `timeout` is for the whole batch. If it runs out, `Undecided.decided` holds the answers that were reached.
    """
    numbered = []
    for index, (parent, child) in enumerate(pairs):
        try:
            numbered.append(number_pair(parent, child, labelled))
        except InputError as error:
            raise InputError(f"pair {index}: {error}") from None
    return _answer(numbered, labelled, timeout, workers)


def find_quickly(parent: nx.Graph, child: nx.Graph) -> Certificate | None:
    """A labelled certificate, if the first milliseconds' worth of steps find one."""
    pair = number_pair(parent, child, labelled=True)
    verdicts, witnesses = solve(*_stack([pair[0]]), *_stack([pair[1]]), True, witnessed=True, quick_only=True)
    return _certificate(witnesses[0].tobytes(), *pair) if verdicts[0] == YES else None


def lc_equivalent(first: nx.Graph, second: nx.Graph, *, labelled: bool = False, timeout: float | None = None) -> bool:
    """Whether local complementations turn one graph into the other: up to isomorphism, or exactly if `labelled`.

    The labelled test takes polynomial time. `find_vertex_minor` gives the steps.
    """
    roles = ("first graph", "second graph")
    pair = number_pair(first, second, labelled, roles)
    if len(first) != len(second):
        if labelled:
            _require_vertices(second, first, roles[1], roles[0])
        return False
    return _answer([pair], labelled, timeout, 1)[0] is not None


def require_simple(graph: nx.Graph, role: str) -> None:
    """Refuse what is not the graph of a graph state, or is too large."""
    if not isinstance(graph, nx.Graph):
        raise InputError(f"the {role} must be a networkx graph, not {type(graph).__name__}")
    if graph.is_directed():
        raise InputError(f"the {role} is directed, but vertex-minors are defined for undirected graphs")
    if len(graph) > MOST_VERTICES:
        raise InputError(f"the {role} has {len(graph)} vertices, but the solver takes at most {MOST_VERTICES}")
    multigraph = graph.is_multigraph()
    for vertex, neighbours in graph.adjacency():
        if vertex in neighbours:
            raise InputError(f"the {role} has a self-loop at vertex {vertex!r}; remove it")
        if not multigraph and not any(neighbours.values()):
            continue
        for neighbour, attributes in neighbours.items():
            edges = list(attributes.values()) if multigraph else [attributes]
            if len(edges) > 1:
                raise InputError(f"the {role} has {len(edges)} edges between {vertex!r} and {neighbour!r}; keep one")
            if (weight := edges[0].get("weight", 1)) != 1:
                raise InputError(
                    f"the {role} has the weight {weight!r} between {vertex!r} and {neighbour!r}, "
                    "but vertex-minors are defined for unweighted graphs; remove the weights"
                )


def _require_vertices(holder: nx.Graph, graph: nx.Graph, holder_role: str, role: str) -> None:
    for vertex in graph:
        if vertex not in holder:
            raise InputError(
                f"the {role} has the vertex {vertex!r}, which the {holder_role} lacks; a labelled query matches by name"
            )


def number_pair(
    parent: nx.Graph, child: nx.Graph, labelled: bool, roles: tuple[str, str] = ("parent", "child")
) -> tuple[_Numbered, _Numbered]:
    """Both graphs, checked, as the search takes them."""
    require_simple(parent, roles[0])
    require_simple(child, roles[1])
    if labelled:
        _require_vertices(parent, child, *roles)
    # Shared names come first and in the same order: a labelled search needs that, and another tries that map first.
    child_names = list(child)
    parent_names = dict.fromkeys([*filter(parent.has_node, child_names), *parent])
    return _number(parent, list(parent_names)), _number(child, child_names)


def _number(graph: nx.Graph, names: list[Hashable]) -> _Numbered:
    bit_of = {name: 1 << number for number, name in enumerate(names)}.__getitem__
    adjacency = dict(graph.adjacency())
    return _Numbered(names, [sum(map(bit_of, adjacency[name])) for name in names])


def _stack(graphs: list[_Numbered]) -> tuple[BitRows, NDArray[np.int64]]:
    sizes = [len(graph.rows) for graph in graphs]
    width = max(sizes)
    rows = [graph.rows + [0] * (width - len(graph.rows)) for graph in graphs]
    return np.array(rows, np.uint64), np.array(sizes, np.int64)


def _answer(
    pairs: list[tuple[_Numbered, _Numbered]], labelled: bool, timeout: float | None, workers: int | None
) -> list[Certificate | None]:
    if not pairs:
        return []
    parents, children = _stack([pair[0] for pair in pairs]), _stack([pair[1] for pair in pairs])
    verdicts, witnesses = solve(*parents, *children, labelled, witnessed=True, workers=workers, timeout=timeout)
    decided = {
        index: _certificate(witnesses[index].tobytes(), *pairs[index]) if verdict == YES else None
        for index, verdict in enumerate(verdicts.tolist())
        if verdict != UNDECIDED
    }
    if len(decided) < len(pairs):
        share = f"{len(pairs) - len(decided)} of {len(pairs)} pairs " if len(pairs) > 1 else ""
        raise Undecided(f"{share}undecided after {timeout} s", decided)
    return list(decided.values())


def _certificate(witness: bytes, parent: _Numbered, child: _Numbered) -> Certificate:
    names, kept = parent.names, len(child.names)
    steps: list[Step] = [
        ("lc", names[code]) if code < DELETION else ("delete", names[code - DELETION])
        for code in witness[kept : witness.index(END)]
    ]
    return Certificate(tuple(steps), {name: names[code] for name, code in zip(child.names, witness, strict=False)})
