"""Batches of graphs, and of pairs of graphs."""

from array import array
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from bench_core import InputError, compiled
from bench_graphs.hashing import combine
from bench_graphs.settings import WORD_BITS

if TYPE_CHECKING:
    import networkx as nx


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

    def __post_init__(self) -> None:
        types = {"vertex_offsets": np.int64, "row_offsets": np.int64, "neighbours": np.int32, "labels": np.int64}
        for name, dtype in types.items():
            if (given := getattr(self, name)) is not None:
                frozen = np.ascontiguousarray(given, dtype=dtype).view()
                frozen.flags.writeable = False
                object.__setattr__(self, name, frozen)

    def __reduce__(self) -> tuple[Any, ...]:
        # Through the constructor, so that a copy is read-only too and numba compiles one signature.
        return Graphs, (*self.csr, self.labels)

    @classmethod
    def from_edges(cls, vertex_counts: ArrayLike, edges: ArrayLike, labels: ArrayLike | None = None) -> "Graphs":
        """From (edges, 2) vertex numbers that run through the batch. Direction, repeats and loops are dropped."""
        counts = np.asarray(vertex_counts, dtype=np.int64)
        offsets = _offsets(counts)
        total = int(offsets[-1])
        first = np.repeat(offsets[:-1], counts)
        tails, heads = np.asarray(edges, dtype=np.int64).reshape(-1, 2).T
        if len(tails) and (min(tails.min(), heads.min()) < 0 or max(tails.max(), heads.max()) >= total):
            raise InputError(f"an edge names a vertex outside 0 to {total - 1}")
        if (first[tails] != first[heads]).any():
            raise InputError("an edge joins two different graphs")
        if labels is not None and np.shape(labels) != (total,):
            raise InputError(f"{total} vertices need {total} labels, not an array of shape {np.shape(labels)}")
        both_ways = np.concatenate([tails, heads]), np.concatenate([heads, tails]) - np.tile(first[tails], 2)
        return cls(
            offsets, *_sorted_rows(np.arange(total) - first, *both_ways), None if labels is None else np.asarray(labels)
        )

    @classmethod
    def from_networkx(cls, graphs: Iterable["nx.Graph"], label: str | None = "label") -> "Graphs":
        """Vertices keep each graph's own order. The integer attribute `label` is kept, if the vertices have it."""
        counts: list[int] = []
        rows: list[Collection[int]] = []
        attributes: list[Mapping[Any, Any]] = []
        for given in graphs:
            graph = given.to_undirected() if given.is_directed() else given
            # networkx's own dicts, as its algorithms use them: making the public views costs as much as all the rest.
            adjacency = graph._adj
            if list(adjacency) == list(range(len(adjacency))):
                rows += adjacency.values()
            else:
                number = dict(zip(adjacency, count()))
                rows += [[number[vertex] for vertex in row] for row in adjacency.values()]
            counts.append(len(adjacency))
            attributes += map(graph._node.__getitem__, adjacency)
        labels = [each.get(label) for each in attributes] if any(attributes) else []
        types = set(map(type, labels))
        is_labelled = not types <= {type(None)}
        if is_labelled and not all(issubclass(kind, int | np.integer) for kind in types):
            raise InputError(f"the attribute '{label}' must be an integer on every vertex; label=None ignores it")
        sizes = np.array(counts, dtype=np.int64)
        tails = np.repeat(np.arange(len(rows)), np.fromiter(map(len, rows), np.int64, len(rows)))
        ends = list(chain.from_iterable(rows))
        try:
            heads = np.asarray(array("I", ends))
        except TypeError:  # Vertices such as 0.0 and 1.0 equal their numbers, but are not integers.
            heads = np.array(ends, dtype=np.uint32)
        csr = _offsets(sizes), *_sorted_rows(_ranges(0 * sizes, sizes), tails, heads)
        return cls(*csr, np.array(labels) if is_labelled else None)

    @classmethod
    def from_bit_rows(cls, rows: ArrayLike, vertex_counts: ArrayLike) -> "Graphs":
        """The inverse of `bit_rows`. One vertex count may stand for all."""
        words = np.asarray(rows, dtype="<u8")
        counts = np.broadcast_to(np.asarray(vertex_counts, dtype=np.int64), len(words))
        used = words[np.arange(words.shape[1]) < counts[:, None]]
        bits = np.unpackbits(used.view(np.uint8).reshape(-1, 8), axis=1, count=words.shape[1], bitorder="little")
        return cls(_offsets(counts), _offsets(np.bitwise_count(used)), np.nonzero(bits)[1].astype(np.int32))

    @classmethod
    def concatenate(cls, batches: Sequence["Graphs"]) -> "Graphs":
        """One batch after another. Labels are kept if all have them."""
        labels = [batch.labels for batch in batches if batch.labels is not None]
        return cls(
            _offsets(np.concatenate([batch.vertex_counts for batch in batches])),
            _offsets(np.concatenate([batch.degrees for batch in batches])),
            np.concatenate([batch.neighbours for batch in batches]),
            np.concatenate(labels) if len(labels) == len(batches) else None,
        )

    def __len__(self) -> int:
        return len(self.vertex_offsets) - 1

    def __repr__(self) -> str:
        return f"<{len(self)} graphs of up to {self.max_vertices} vertices>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Graphs):
            return NotImplemented
        pairs: Iterable[tuple[Any, Any]] = zip((*self.csr, self.labels), (*other.csr, other.labels), strict=True)
        return all(np.array_equal(ours, theirs) for ours, theirs in pairs)

    def __getitem__(self, indices: Any) -> "Graphs":
        """The batch at an index array, a mask or a slice; one index gives a batch of one."""
        starts = np.atleast_1d(self.vertex_offsets[:-1][indices])
        stops = np.atleast_1d(self.vertex_offsets[1:][indices])
        vertices = _ranges(starts, stops)
        return Graphs(
            _offsets(stops - starts),
            _offsets(self.row_offsets[vertices + 1] - self.row_offsets[vertices]),
            self.neighbours[_ranges(self.row_offsets[starts], self.row_offsets[stops])],
            None if self.labels is None else self.labels[vertices],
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

    def colours(self) -> NDArray[np.int64]:
        """A new array of the vertex labels; all 0 if there are none."""
        return np.zeros(self.vertex_offsets[-1], dtype=np.int64) if self.labels is None else self.labels.copy()

    def edges(self) -> NDArray[np.int64]:
        """Each edge once, as `from_edges` takes them."""
        tails = np.repeat(np.arange(len(self.degrees)), self.degrees)
        heads = self.neighbours + np.repeat(self.vertex_offsets[:-1], 2 * self.edge_counts)
        return np.column_stack([tails, heads])[tails < heads]

    def to_networkx(self) -> list["nx.Graph"]:
        """New graphs on the vertices 0, 1, ..., with labels as the attribute "label"."""
        import networkx as nx

        graphs = []
        edges = np.split(self.edges(), np.cumsum(self.edge_counts)[:-1])
        for start, stop, ends in zip(self.vertex_offsets[:-1], self.vertex_offsets[1:], edges, strict=False):
            graph = nx.empty_graph(int(stop - start))
            graph.add_edges_from((ends - start).tolist())
            if self.labels is not None:
                nx.set_node_attributes(graph, dict(enumerate(self.labels[start:stop].tolist())), "label")
            graphs.append(graph)
        return graphs

    def bit_rows(self, width: int | None = None) -> NDArray[np.uint64]:
        """New (graphs, width) words, zero-padded: bit u of `[g, v]` says whether u and v are adjacent in graph g."""
        if self.max_vertices > WORD_BITS:
            raise InputError(f"bit rows hold up to {WORD_BITS} vertices, but a graph has {self.max_vertices}")
        rows = np.zeros((len(self), self._width(width)), dtype=np.uint64)
        _fill_bit_rows(*self.csr, rows)
        return rows

    def adjacency(self, width: int | None = None, dtype: DTypeLike = np.float64) -> NDArray[Any]:
        """New (graphs, width, width) adjacency matrices, zero-padded."""
        width = self._width(width)
        matrices = np.zeros((len(self), width, width), dtype=np.uint8)
        _fill_adjacency(*self.csr, matrices)
        return matrices.astype(dtype, copy=False)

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

    def __getitem__(self, indices: Any) -> "GraphPairs":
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


def _offsets(counts: NDArray[np.integer]) -> NDArray[np.int64]:
    offsets = np.zeros(len(counts) + 1, dtype=np.int64)
    np.cumsum(counts, dtype=np.int64, out=offsets[1:])
    return offsets


def _ranges(starts: NDArray[np.int64], stops: NDArray[np.int64]) -> NDArray[np.int64]:
    """`start:stop` for each, end to end."""
    offsets = _offsets(stops - starts)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], stops - starts)


def _sorted_rows(numbers: NDArray, tails: NDArray, heads: NDArray) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """Row offsets and neighbours, without loops or repeats. `numbers` and `heads` count within their graph."""
    arcs = (tails << 32 | heads)[numbers[tails] != heads]
    arcs.sort()
    if (is_repeat := arcs[1:] == arcs[:-1]).any():
        arcs = arcs[np.append(True, ~is_repeat)]
    return _offsets(np.bincount(arcs >> 32, minlength=len(numbers))), arcs.astype(np.int32)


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
