"""Reading networkx graphs. We use its own dicts: making the public views costs as much as all the rest."""

from array import array
from collections.abc import Iterable, Mapping
from itertools import chain, count
from operator import methodcaller
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bench_core import InputError

if TYPE_CHECKING:
    import networkx as nx


class Listing(NamedTuple):
    """Each edge stands in both directions. Tails count through the batch, and heads within their graph."""

    sizes: NDArray[np.int64]
    tails: NDArray[np.int64]
    heads: NDArray[np.integer]
    vertex_data: list[Mapping[Any, Any]]
    arc_data: list[Mapping[Any, Any]]
    """Empty if no edge has any."""


def listing_of(graphs: Iterable[nx.Graph]) -> Listing:
    counts: list[int] = []
    rows: list[Any] = []
    data_rows: list[Mapping[Any, Mapping[Any, Any]]] = []
    vertex_data: list[Mapping[Any, Any]] = []
    for graph in graphs:
        adjacency = graph._adj
        if graph.is_directed() or graph.is_multigraph():
            ends, data = _both_ways(graph)
            rows += ends
            data_rows += (dict(enumerate(row)) for row in data)
        elif list(adjacency) == list(range(len(adjacency))):
            rows += adjacency.values()
            data_rows += adjacency.values()
        else:
            number = dict(zip(adjacency, count()))
            rows += [[number[vertex] for vertex in row] for row in adjacency.values()]
            data_rows += adjacency.values()
        counts.append(len(adjacency))
        vertex_data += map(graph._node.__getitem__, adjacency)
    tails = np.repeat(np.arange(len(rows)), np.fromiter(map(len, rows), np.int64, len(rows)))
    flat = list(chain.from_iterable(rows))
    try:
        heads = np.asarray(array("I", flat))
    except TypeError:  # Vertices such as 0.0 and 1.0 equal their numbers, but are not integers.
        heads = np.array(flat, dtype=np.uint32)
    values = dict.values if set(map(type, data_rows)) == {dict} else methodcaller("values")  # A view has no dicts.
    has_data = any(chain.from_iterable(map(values, data_rows)))  # type: ignore[arg-type]
    arc_data = [data for row in data_rows for data in row.values()] if has_data else []
    return Listing(np.array(counts, dtype=np.int64), tails, heads, vertex_data, arc_data)


def _both_ways(graph: nx.Graph) -> tuple[list[list[int]], list[list[Mapping[Any, Any]]]]:
    number = dict(zip(graph._adj, count()))
    ends: list[list[int]] = [[] for _ in number]
    data: list[list[Mapping[Any, Any]]] = [[] for _ in number]
    for tail, head, own in graph.edges(data=True):
        for here, there in ((tail, head), (head, tail)):
            ends[number[here]].append(number[there])
            data[number[here]].append(own)
    return ends, data


def values_of(data: list[Mapping[Any, Any]], key: str | None, owner: str, default: Any = None) -> list[Any] | None:
    """The attribute of every vertex or edge; None if none has it."""
    if key is None or not any(data) or not any(key in each for each in data):
        return None
    values = [each.get(key, default) for each in data]
    if any(value is None for value in values):
        raise InputError(f"the attribute '{key}' must be on every {owner} or on none. Pass None for it to ignore it")
    return values
