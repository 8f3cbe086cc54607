"""Graph kernels, graphlet counts, a spectral trial and the TU reader, beside GraKeL, ORCA and networkx."""

from collections.abc import Iterator
from contextlib import chdir
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import orbit_count
from grakel import GraphletSampling, ShortestPath, WeisfeilerLehman, WeisfeilerLehmanOptimalAssignment
from grakel.datasets.base import read_data
from numpy.typing import NDArray

from bench_graphs import (
    Counts,
    GraphPairs,
    Graphs,
    graphlet_counts,
    kernel_matrix,
    path_counts,
    read_tu,
    subtree_counts,
)
from bench_graphs.classifiers.spectral import SpectralLc
from bench_graphs.features.graphlet_shapes import shape_matrices
from bench_graphs.settings import WL_ITERATIONS, SpectralLcSettings
from suites.peers.comparison import Comparison
from suites.peers.tu_sets import available

TU_SETS = ("MUTAG", "ENZYMES", "IMDB-BINARY")


def comparisons(seed: int) -> Iterator[Comparison]:
    rng = np.random.default_rng(seed)
    small = _random_graphs(1000, 12, rng)
    yield from _kernels("1,000 graphs of 12 vertices", small, labelled=False, target=20)
    for stem in available(*TU_SETS):
        name, (graphs, _) = stem.name, read_tu(stem.parent)
        yield from _kernels(
            name, graphs.without("edge_labels").to_networkx(), labelled=graphs.labels is not None, target=5
        )
        ours, theirs = partial(read_tu, stem.parent), partial(_grakel_read, stem)
        yield Comparison(f"Reading {name}", "GraKeL", 2, ours, theirs, _same_set)
    yield _graphlets_beside_grakel(small)
    yield _graphlets_beside_orca("1,000 graphs of 12 vertices", small)
    yield _graphlets_beside_orca("a sparse graph of 5,000 vertices", [nx.powerlaw_cluster_graph(5000, 3, 0.3, seed)])
    yield _graphlets_beside_orca("a dense graph of 60 vertices", [nx.gnp_random_graph(60, 0.5, seed)])
    for vertices in (6, 12):
        yield _spectral_trial(vertices, rng)


def _random_graphs(count: int, vertices: int, rng: np.random.Generator) -> list[nx.Graph]:
    return [nx.gnp_random_graph(vertices, rng.uniform(0.15, 0.9), int(rng.integers(2**32))) for _ in range(count)]


def _grakel_input(graphs: list[nx.Graph]) -> list[list[Any]]:
    return [
        [
            {vertex: dict.fromkeys(row, 1.0) for vertex, row in graph.adjacency()},
            dict(graph.nodes(data="label", default=0)),
        ]
        for graph in graphs
    ]


def _kernels(name: str, graphs: list[nx.Graph], labelled: bool, target: float) -> Iterator[Comparison]:
    """From networkx graphs to the Gram matrix, on both sides."""
    for work, counts, kernel in (
        ("WL", partial(subtree_counts, iterations=WL_ITERATIONS), partial(WeisfeilerLehman, n_iter=WL_ITERATIONS)),
        ("WL-OA", _subtrees_in_unary, partial(WeisfeilerLehmanOptimalAssignment, n_iter=WL_ITERATIONS)),
        ("Shortest-path", path_counts, partial(ShortestPath, with_labels=labelled)),
    ):
        ours, theirs = partial(_our_gram, counts, graphs), partial(_grakel_gram, kernel, graphs)
        warm = partial(_grakel_gram, kernel, graphs[:5])
        goal = 20 if work == "WL-OA" else target
        yield Comparison(f"{work} kernel, {name}", "GraKeL", goal, ours, theirs, np.allclose, warm_peer=warm)


def _subtrees_in_unary(graphs: Graphs) -> Counts:
    return subtree_counts(graphs, WL_ITERATIONS).in_unary()


def _our_gram(counts: Any, graphs: list[nx.Graph]) -> NDArray:
    return kernel_matrix(counts(Graphs.from_networkx(graphs)))


def _grakel_gram(kernel: Any, graphs: list[nx.Graph]) -> NDArray:
    return kernel().fit_transform(_grakel_input(graphs))


def _grakel_read(stem: Path) -> Any:
    with chdir(stem.parent.parent):  # It reads ./NAME/NAME_*.txt only.
        return read_data(stem.name, with_classes=True)


def _same_set(ours: tuple[Graphs, NDArray], theirs: Any) -> bool:
    graphs, classes = ours
    edges = sorted([tail - 1, head - 1] for arcs, *_ in theirs.data for tail, head in arcs if tail < head)
    return np.array_equal(classes, theirs.target) and graphs.edges().tolist() == edges


def _our_graphlets(graphs: list[nx.Graph]) -> NDArray:
    return graphlet_counts(Graphs.from_networkx(graphs))


def _graphlets_beside_grakel(graphs: list[nx.Graph], shown: int = 40) -> Comparison:
    def theirs(count: int = shown) -> list[list[int]]:
        """Sorted counts for each graph and size. Given several graphs at once, GraKeL counts one too many."""
        kernels = [
            GraphletSampling(k=size, sampling=None).fit([[nx.to_numpy_array(graph)]])
            for graph in graphs[:count]
            for size in (3, 4, 5)
        ]
        return [sorted(kernel.X.values()) for kernel in kernels]

    def agree(counts: NDArray, found: list[list[int]]) -> bool:
        """GraKeL's enumeration misses a few vertex sets in some graphs; where it misses none, the counts are equal."""
        exact = [sorted(part[part > 0]) for row in counts[:shown] for part in np.split(row, [2, 8])]
        both = list(zip(exact, found, strict=True))
        return any(a == b != [] for a, b in both) and all(a == b or sum(a) > sum(b) for a, b in both)

    return Comparison(
        "Exact graphlet counts, 1,000 graphs of 12 vertices",
        "GraKeL",
        1000,
        partial(_our_graphlets, graphs),
        theirs,
        agree,
        peer_share=shown / len(graphs),
        warm_peer=partial(theirs, 2),
    )


def _graphlets_beside_orca(name: str, graphs: list[nx.Graph]) -> Comparison:
    def orbit_totals(some: list[nx.Graph]) -> NDArray:
        return np.array([orbit_count.node_orbit_counts(graph, 5).sum(axis=0) for graph in some])

    # Each graphlet has orbits of its own size that no other has; the last orbit that it holds is one of them.
    own = orbit_totals([nx.from_numpy_array(matrix) for matrix in shape_matrices()])
    orbits = [np.flatnonzero(totals)[-1] for totals in own]
    members = own[np.arange(len(own)), orbits]
    return Comparison(
        f"Exact graphlet counts, {name}",
        "ORCA, which counts for each vertex",
        2,
        partial(_our_graphlets, graphs),
        partial(orbit_totals, graphs),
        lambda counts, totals: np.array_equal(counts * members, totals[:, orbits]),
        warm_peer=partial(orbit_totals, [nx.path_graph(5)]),
    )


def _spectral_trial(vertices: int, rng: np.random.Generator, trials: int = 11) -> Comparison:
    pairs = GraphPairs(*(Graphs.from_networkx(_random_graphs(100, size, rng)) for size in (vertices, 6)))
    labels = (pairs.parents.edge_counts > np.median(pairs.parents.edge_counts)).astype(int)
    settings = SpectralLcSettings(training_images=2)
    ours, theirs = (
        partial(SpectralLc(each, seed=0).fit(pairs, labels).count_votes, pairs, trials)
        for each in (settings, replace(settings, engine="library"))
    )
    work = f"Spectral trials, {trials} for each of {len(pairs)} pairs, {vertices} vertices"
    return Comparison(work, "networkx with scikit-learn", 50, ours, theirs, np.array_equal)
