"""The solver, the samplers and `extract`, through their public functions."""

import random
from typing import Any, ClassVar

import networkx as nx


class _Engine:
    # Rounds are separate processes, and `asv continuous` interleaves them between its two commits.
    rounds = 2
    repeat = 5
    number = 1
    warmup_time = 0.0
    timeout = 600
    version = "1"


class Solver(_Engine):
    """Forty queries for a 6-vertex child. A ring is no vertex-minor of a tree; a dense parent nearly always has one."""

    params: ClassVar[list[list[Any]]] = [["tree", "dense"], [12, 16]]
    param_names: ClassVar[list[str]] = ["parent", "nodes"]

    def setup(self, parent: str, nodes: int) -> None:
        from bench_graphs import find_vertex_minor

        self._find = find_vertex_minor
        self._child = nx.cycle_graph(6)
        self._parents = [
            nx.random_labeled_tree(nodes, seed=seed) if parent == "tree" else nx.gnp_random_graph(nodes, 0.5, seed)
            for seed in range(40)
        ]
        self.time_queries(parent, nodes)

    def time_queries(self, parent: str, nodes: int) -> None:
        for graph in self._parents:
            self._find(graph, self._child)


class Sampler(_Engine):
    """100,000 lossy shots from each of ten graphs."""

    params: ClassVar[list[list[Any]]] = [[12, 24], [5.0, 10.0]]
    param_names: ClassVar[list[str]] = ["modes", "squeezing_db"]

    def setup(self, modes: int, squeezing_db: float) -> None:
        from bench_photonics import sample_graph

        self._sample = sample_graph
        self._graphs = [nx.gnp_random_graph(modes, 0.5, seed) for seed in range(10)]
        self.time_shots(modes, squeezing_db)

    def time_shots(self, modes: int, squeezing_db: float) -> None:
        for graph in self._graphs:
            self._sample(graph, 100_000, squeezing_db=squeezing_db, transmissivity=0.76, seed=0)


class SignedSampler(_Engine):
    """The chain rule, on dim light and on bright."""

    params: ClassVar[list[list[Any]]] = [[1, 10]]
    param_names: ClassVar[list[str]] = ["mean_photons"]

    def setup(self, mean_photons: int) -> None:
        from bench_photonics import sample_graph

        self._sample, self._graph, rng = sample_graph, nx.complete_graph(12), random.Random(0)
        nx.set_edge_attributes(self._graph, {edge: rng.choice([-1, 1]) for edge in self._graph.edges}, "weight")
        self.time_shots(mean_photons)

    def time_shots(self, mean_photons: int) -> None:
        self._sample(self._graph, 50_000 // mean_photons**2, mean_photons=mean_photons, transmissivity=0.76, seed=0)


class Extraction(_Engine):
    """One request on random vertices of an 8 × 8 grid, to its pattern. Each should take under a second."""

    params: ClassVar[list[list[Any]]] = [["bell", "ghz4"], [0, 1, 2]]
    param_names: ClassVar[list[str]] = ["request", "seed"]

    def setup(self, request: str, seed: int) -> None:
        from bench_graphs import extract

        self._extract, self._grid = extract, nx.grid_2d_graph(8, 8)
        self._target = nx.star_graph(random.Random(seed).sample(list(self._grid), 2 if request == "bell" else 4))
        self.time_request(request, seed)

    def time_request(self, request: str, seed: int) -> None:
        self._extract(self._grid, self._target)
