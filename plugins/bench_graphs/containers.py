"""Batches of graphs, and of pairs of graphs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from bench_core import InputError, compiled, unknown
from bench_graphs.arrays import coded, finite, offsets_of, ranges, sorted_rows
from bench_graphs.hashing import combine
from bench_graphs.interchange import listing_of, values_of
from bench_graphs.settings import WORD_BITS

if TYPE_CHECKING:
    import networkx as nx

OF_VERTICES = {"labels": "label", "attributes": "attributes"}
OF_EDGES = {"weights": "weight", "edge_labels": "label", "edge_attributes": "attributes"}
"""What a batch may carry, each with its name in networkx."""
_TYPES = {"vertex_offsets": np.int64, "row_offsets": np.int64, "neighbours": np.int32} | {
    name: np.int64 if name.endswith("labels") else np.float64 for name in (*OF_VERTICES, *OF_EDGES)
}


@dataclass(frozen=True, eq=False, repr=False)
class Graphs:
    """An immutable batch of simple undirected graphs in compressed sparse rows: the inputs of kind "graph".

    Graph g owns the batch's vertices `vertex_offsets[g]:vertex_offsets[g + 1]`. The batch's vertex v has the
    neighbours `neighbours[row_offsets[v]:row_offsets[v + 1]]`, ascending, and numbered from 0 within their graph.
    """

    vertex_offsets: NDArray[np.int64]
    row_offsets: NDArray[np.int64]
    neighbours: NDArray[np.int32]
    labels: NDArray[np.int64] | None = None
    """One for each vertex of the batch."""
    attributes: NDArray[np.float64] | None = None
    """A row for each vertex."""
    weights: NDArray[np.float64] | None = None
    """One for each entry of `neighbours`, as the next two have."""
    edge_labels: NDArray[np.int64] | None = None
    edge_attributes: NDArray[np.float64] | None = None
    names: Mapping[int, str] = field(default_factory=dict)
    """The text that a label stands for, if it does."""

    def __post_init__(self) -> None:
        for name, dtype in _TYPES.items():
            if (given := getattr(self, name)) is not None:
                frozen = np.ascontiguousarray(given, dtype=dtype).view()
                frozen.flags.writeable = False
                object.__setattr__(self, name, frozen)

    def __reduce__(self) -> tuple[Any, ...]:
        # Through the constructor, so that a copy is read-only too and numba compiles one signature.
        return Graphs, (*(getattr(self, name) for name in _TYPES), dict(sorted(self.names.items())))

    @classmethod
    def from_edges(cls, vertex_counts: ArrayLike, edges: ArrayLike, labels: Any = None, **carried: Any) -> Graphs:
        """From (edges, 2) vertex numbers that run through the batch. Direction, repeats and loops are dropped.

        `labels` and `attributes` have an entry for each vertex; `weights`, `edge_labels` and `edge_attributes` one for
        each row of `edges`. Labels are whole numbers or text.
        """
        counts = np.asarray(vertex_counts, dtype=np.int64)
        offsets = offsets_of(counts)
        total = int(offsets[-1])
        first = np.repeat(offsets[:-1], counts)
        tails, heads = np.asarray(edges, dtype=np.int64).reshape(-1, 2).T
        if len(tails) and (min(tails.min(), heads.min()) < 0 or max(tails.max(), heads.max()) >= total):
            raise InputError(f"an edge names a vertex outside 0 to {total - 1}")
        if (first[tails] != first[heads]).any():
            raise InputError("an edge joins two different graphs")
        carried = {name: each for name, each in (carried | {"labels": labels}).items() if each is not None}
        for name, each in carried.items():
            if name not in (*OF_VERTICES, *OF_EDGES):
                raise unknown("argument", name, (*OF_VERTICES, *OF_EDGES))
            count, things = (total, "vertices") if name in OF_VERTICES else (len(tails), "edges")
            if np.shape(each)[:1] != (count,) or (name.endswith("labels") and np.ndim(each) > 1):
                raise InputError(f"{count} {things} need {count} {name}, not an array of shape {np.shape(each)}")
        carried |= {name: np.concatenate([carried[name]] * 2) for name in OF_EDGES if name in carried}
        both_ways = np.concatenate([tails, heads]), np.concatenate([heads, tails]) - np.tile(first[tails], 2)
        return cls._from_arcs(counts, *both_ways, carried)

    @classmethod
    def from_networkx(
        cls,
        graphs: Iterable[nx.Graph],
        label: str | None = "label",
        *,
        attributes: str | None = "attributes",
        weight: str | None = "weight",
        edge_label: str | None = "label",
        edge_attributes: str | None = "attributes",
    ) -> Graphs:
        """Vertices keep each graph's own order. The arguments name the attributes to keep, where there are any."""
        sizes, tails, heads, vertices, arcs = listing_of(graphs)
        carried = {
            "labels": values_of(vertices, label, "vertex"),
            "attributes": values_of(vertices, attributes, "vertex"),
            "weights": values_of(arcs, weight, "edge", default=1.0),
            "edge_labels": values_of(arcs, edge_label, "edge"),
            "edge_attributes": values_of(arcs, edge_attributes, "edge"),
        }
        return cls._from_arcs(sizes, tails, heads, {name: each for name, each in carried.items() if each is not None})

    @classmethod
    def _from_arcs(cls, sizes: NDArray, tails: NDArray, heads: NDArray, carried: dict[str, Any]) -> Graphs:
        names: dict[int, str] = {}
        parts: dict[str, Any] = {
            name: coded(each, names) if name.endswith("labels") else finite(each, name, columns=name != "weights")
            for name, each in carried.items()
        }
        of_edges = {name: parts.pop(name) for name in OF_EDGES if name in parts}
        parts |= sorted_rows(ranges(0 * sizes, sizes), tails, heads, of_edges)
        if "weights" in parts and (parts["weights"] == 1).all():
            del parts["weights"]
        return cls(offsets_of(sizes), **parts, names=names)

    @classmethod
    def from_bit_rows(cls, rows: ArrayLike, vertex_counts: ArrayLike) -> Graphs:
        """The inverse of `bit_rows`. One vertex count may stand for all."""
        words = np.asarray(rows, dtype="<u8")
        counts = np.broadcast_to(np.asarray(vertex_counts, dtype=np.int64), len(words))
        used = words[np.arange(words.shape[1]) < counts[:, None]]
        bits = np.unpackbits(used.view(np.uint8).reshape(-1, 8), axis=1, count=words.shape[1], bitorder="little")
        return cls(offsets_of(counts), offsets_of(np.bitwise_count(used)), np.nonzero(bits)[1].astype(np.int32))

    @classmethod
    def concatenate(cls, batches: Sequence[Graphs]) -> Graphs:
        """One batch after another. Labels and attributes are kept if all have them; an absent weight is 1."""
        if any(batch.weights is not None for batch in batches):
            batches = [replace(batch, weights=batch.arc_weights()) for batch in batches]
        shared = set.intersection(*(set(batch.carried()) for batch in batches))
        return cls(
            offsets_of(np.concatenate([batch.vertex_counts for batch in batches])),
            offsets_of(np.concatenate([batch.degrees for batch in batches])),
            np.concatenate([batch.neighbours for batch in batches]),
            **{name: np.concatenate([getattr(batch, name) for batch in batches]) for name in shared},
            names={code: text for batch in batches for code, text in batch.names.items()},
        )

    def __len__(self) -> int:
        return len(self.vertex_offsets) - 1

    def __repr__(self) -> str:
        return f"<{len(self)} graphs of up to {self.max_vertices} vertices>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Graphs):
            return NotImplemented
        return all(np.array_equal(getattr(self, name), getattr(other, name)) for name in _TYPES)

    def __getitem__(self, indices: Any) -> Graphs:
        """The batch at an index array, a mask or a slice; one index gives a batch of one."""
        starts = np.atleast_1d(self.vertex_offsets[:-1][indices])
        stops = np.atleast_1d(self.vertex_offsets[1:][indices])
        vertices, arcs = ranges(starts, stops), ranges(self.row_offsets[starts], self.row_offsets[stops])
        return Graphs(
            offsets_of(stops - starts),
            offsets_of(self.row_offsets[vertices + 1] - self.row_offsets[vertices]),
            self.neighbours[arcs],
            **{name: each[vertices if name in OF_VERTICES else arcs] for name, each in self.carried().items()},
            names=self.names,
        )

    @property
    def csr(self) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int32]]:
        """`vertex_offsets, row_offsets, neighbours`, to pass to compiled code."""
        return self.vertex_offsets, self.row_offsets, self.neighbours

    @property
    def vertex_counts(self) -> NDArray[np.int64]:
        return self.vertex_offsets[1:] - self.vertex_offsets[:-1]

    @property
    def edge_counts(self) -> NDArray[np.int64]:
        return np.diff(self.row_offsets[self.vertex_offsets]) // 2

    @property
    def degrees(self) -> NDArray[np.int64]:
        """One for each vertex of the batch."""
        return self.row_offsets[1:] - self.row_offsets[:-1]

    @property
    def max_vertices(self) -> int:
        return int(self.vertex_counts.max(initial=0))

    def carried(self) -> dict[str, NDArray]:
        """By name, the labels, attributes and weights that the batch has."""
        return {name: each for name in (*OF_VERTICES, *OF_EDGES) if (each := getattr(self, name)) is not None}

    def without(self, *names: str) -> Graphs:
        """The same graphs, less some of what they carry."""
        if strange := [name for name in names if name not in OF_VERTICES | OF_EDGES]:
            raise unknown("part of a batch", strange[0], OF_VERTICES | OF_EDGES)
        dropped: dict[str, Any] = dict.fromkeys(self.carried().keys() & names)
        return replace(self, **dropped) if dropped else self

    def arc_weights(self) -> NDArray[np.float64]:
        """All 1 if there are none."""
        return np.ones(len(self.neighbours)) if self.weights is None else self.weights

    def colours(self) -> NDArray[np.int64]:
        """A new array of the vertex labels; all 0 if there are none."""
        return np.zeros(self.vertex_offsets[-1], dtype=np.int64) if self.labels is None else self.labels.copy()

    def arcs(self) -> tuple[NDArray[np.integer], NDArray[np.integer]]:
        """The tail and the head of each entry of `neighbours`, numbered through the batch."""
        tails = np.repeat(np.arange(len(self.degrees)), self.degrees)
        return tails, self.neighbours + np.repeat(self.vertex_offsets[:-1], 2 * self.edge_counts)

    def edges(self) -> NDArray[np.integer]:
        """Each edge once, as `from_edges` takes them."""
        tails, heads = self.arcs()
        return np.column_stack([tails, heads])[tails < heads]

    def renumbered(self, order: NDArray[np.integer]) -> Graphs:
        """Vertex i of the new batch is vertex `order[i]` of this one, which must be in the same graph."""
        tails, heads = (np.argsort(order)[ends] for ends in self.arcs())
        carried = {name: each[order] if name in OF_VERTICES else each for name, each in self.carried().items()}
        firsts = np.repeat(self.vertex_offsets[:-1], 2 * self.edge_counts)
        return replace(self._from_arcs(self.vertex_counts, tails, heads - firsts, carried), names=self.names)

    def to_networkx(self) -> list[nx.Graph]:
        """New graphs on the vertices 0, 1, ..., with the attributes that `from_networkx` reads by default."""
        import networkx as nx

        tails, heads = self.arcs()
        once = np.flatnonzero(tails < heads)
        ends = np.column_stack([tails - heads + self.neighbours, self.neighbours])[once].tolist()
        vertices, edges = self._records(OF_VERTICES, np.arange(len(self.degrees))), self._records(OF_EDGES, once)
        graphs = []
        for (start, stop), (first, last) in zip(
            pairwise(self.vertex_offsets.tolist()), pairwise(offsets_of(self.edge_counts).tolist()), strict=True
        ):
            graph = nx.Graph()
            graph.add_nodes_from(enumerate(vertices[start:stop]))
            graph.add_edges_from((*pair, own) for pair, own in zip(ends[first:last], edges[first:last], strict=True))
            graphs.append(graph)
        return graphs

    def _records(self, keys: Mapping[str, str], rows: NDArray[np.integer]) -> list[dict[str, Any]]:
        records: list[dict[str, Any]] = [{} for _ in rows]
        for name in keys.keys() & self.carried().keys():
            values = getattr(self, name)[rows]
            is_text = bool(self.names) and name.endswith("labels")
            for record, value in zip(records, values if values.ndim > 1 else values.tolist(), strict=True):
                record[keys[name]] = self.names.get(value, value) if is_text else value
        return records

    def bit_rows(self, width: int | None = None) -> NDArray[np.uint64]:
        """New (graphs, width) words, zero-padded: bit u of `[g, v]` says whether u and v are adjacent in graph g."""
        if self.max_vertices > WORD_BITS:
            raise InputError(f"bit rows hold up to {WORD_BITS} vertices, but a graph has {self.max_vertices}")
        rows = np.zeros((len(self), self._width(width)), dtype=np.uint64)
        _fill_bit_rows(*self.csr, rows)
        return rows

    def adjacency(self, width: int | None = None, dtype: DTypeLike = np.float64) -> NDArray[Any]:
        """New (graphs, width, width) adjacency matrices, zero-padded, with any weights."""
        width = self._width(width)
        matrices = np.zeros((len(self), width, width), dtype=np.uint8)
        _fill_adjacency(*self.csr, matrices)
        converted = matrices.astype(dtype, copy=False)
        if self.weights is not None:
            converted[matrices.view(bool)] = self.weights  # Both are in the order of graph, row and column.
        return converted

    def laplacians(self) -> NDArray[np.float64]:
        """New Laplacian matrices, shaped and weighted as `adjacency()` is."""
        matrices = self.adjacency()
        np.einsum("gvv->gv", matrices)[:] = -matrices.sum(axis=2)
        return np.negative(matrices, out=matrices)

    def hashes(self, seed: int = 0) -> NDArray[np.uint64]:
        """A word for each graph that depends on its numbered edges and `seed` alone, to seed random choices."""
        digests = np.full(len(self), seed % 2**WORD_BITS, dtype=np.uint64)
        _absorb(*self.csr, digests)
        return digests

    def _width(self, width: int | None) -> int:
        if width is not None and width < self.max_vertices:
            raise InputError(f"a graph of {self.max_vertices} vertices does not fit in a width of {width}")
        return self.max_vertices if width is None else width


@dataclass(frozen=True)
class GraphPairs:
    """A batch of (parent, child) pairs: the inputs of kind "graph_pair"."""

    parents: Graphs
    children: Graphs

    def __post_init__(self) -> None:
        if len(self.parents) != len(self.children):
            raise InputError(f"{len(self.parents)} parents cannot be paired with {len(self.children)} children")

    def __len__(self) -> int:
        return len(self.parents)

    def __getitem__(self, indices: Any) -> GraphPairs:
        return GraphPairs(self.parents[indices], self.children[indices])

    @property
    def max_vertices(self) -> int:
        return max(self.parents.max_vertices, self.children.max_vertices)

    def hashes(self, seed: int = 0) -> NDArray[np.uint64]:
        """A word for each pair; see `Graphs.hashes`."""
        digests = self.parents.hashes(seed)
        _absorb(*self.children.csr, digests)
        return digests


def sides(inputs: Graphs | GraphPairs) -> tuple[Graphs, ...]:
    """`(graphs,)` or `(parents, children)`, so that one piece of code serves both kinds."""
    return (inputs.parents, inputs.children) if isinstance(inputs, GraphPairs) else (inputs,)


@compiled
def _fill_bit_rows(offsets: NDArray, row_offsets: NDArray, neighbours: NDArray, rows: NDArray) -> None:
    for graph in range(len(rows)):
        for vertex in range(offsets[graph], offsets[graph + 1]):
            row = np.uint64(0)
            for arc in range(row_offsets[vertex], row_offsets[vertex + 1]):
                row |= np.uint64(1) << np.uint64(neighbours[arc])
            rows[graph, vertex - offsets[graph]] = row


@compiled
def _fill_adjacency(offsets: NDArray, row_offsets: NDArray, neighbours: NDArray, matrices: NDArray) -> None:
    for graph in range(len(matrices)):
        for vertex in range(offsets[graph], offsets[graph + 1]):
            for arc in range(row_offsets[vertex], row_offsets[vertex + 1]):
                matrices[graph, vertex - offsets[graph], neighbours[arc]] = 1


@compiled
def _absorb(offsets: NDArray, row_offsets: NDArray, neighbours: NDArray, digests: NDArray) -> None:
    for graph in range(len(digests)):
        digest = combine(digests[graph], offsets[graph + 1] - offsets[graph])
        for vertex in range(offsets[graph], offsets[graph + 1]):
            row = np.uint64(0)
            for arc in range(row_offsets[vertex], row_offsets[vertex + 1]):
                row += combine(np.uint64(0), neighbours[arc])
            digest = combine(digest, row)
        digests[graph] = digest
