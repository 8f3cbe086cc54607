"""The exact solver beside graphstate-opt's integer program, and beside plain compiled enumeration."""

from collections.abc import Iterator
from contextlib import redirect_stdout
from io import StringIO

import networkx as nx
import numpy as np
from graphstate_opt import ILP_VMinor, has_VM

from bench_graphs import find_vertex_minor
from bench_graphs.minors.batch import decide_pairs
from bench_graphs.minors.certificate import apply_step
from bench_graphs.pairs.distributions import draw_connected
from suites.peers.comparison import Comparison
from suites.peers.enumeration import enumerate_pairs

Pairs = list[tuple[nx.Graph, nx.Graph]]

# After a yes, it reads the graph from its solution in a way that NumPy 2.5 refuses. Only the verdict is needed.
ILP_VMinor.reconstruct_thetap = lambda *_: (None, None)


def comparisons(seed: int) -> Iterator[Comparison]:
    rng = np.random.default_rng(seed)
    yield _beside_integer_program("5 to 7 vertices", _labelled_pairs([(5, 3), (6, 6), (7, 4)], 4, rng))
    yield _beside_integer_program("8 and 9 vertices", _labelled_pairs([(8, 8), (9, 5)], 4, rng))
    yield _beside_enumeration("no", 12, *_refused_pairs(12, 300, rng), target=10)
    # The solver's worst case: a dense parent has no twins to merge.
    parents = draw_connected("uniform", "parent", 4000, 12, rng)
    stars = np.tile(np.array([62, 1, 1, 1, 1, 1], np.uint64), (len(parents), 1))
    refused = ~decide_pairs(parents, 12, stars, 6)
    yield _beside_enumeration("no, GHZ child of a dense parent", 12, parents[refused], stars[refused], target=None)


def _labelled_pairs(sizes: list[tuple[int, int]], each: int, rng: np.random.Generator) -> Pairs:
    """For each size, `each` pairs with a planted child, and as many with a random one, which is mostly no minor."""

    def draw(size: int) -> nx.Graph:
        return nx.gnp_random_graph(size, rng.uniform(0.2, 0.8), seed=rng)

    pairs: Pairs = []
    for parent_size, child_size in sizes * each:
        parent = draw(parent_size)
        pairs += [(parent, _planted(parent, child_size, rng)), (draw(parent_size), draw(child_size))]
    return pairs


def _planted(parent: nx.Graph, size: int, rng: np.random.Generator) -> nx.Graph:
    graph = parent.copy()
    for vertex in rng.integers(len(parent), size=2 * len(parent)).tolist():
        apply_step(graph, ("lc", vertex))
    graph.remove_nodes_from(range(size, len(parent)))
    return graph


def _beside_integer_program(sizes: str, pairs: Pairs) -> Comparison:
    def theirs(some: Pairs = pairs) -> list[bool]:
        with redirect_stdout(StringIO()):  # It prints the status of every no.
            return [has_VM(parent, child)[0] for parent, child in some]

    return Comparison(
        f"Labelled vertex-minors, {len(pairs)} queries, {sizes}",
        "graphstate-opt",
        1000,
        ours=lambda: [find_vertex_minor(parent, child, labelled=True) is not None for parent, child in pairs],
        theirs=theirs,
        agree=np.array_equal,
        warm_peer=lambda: theirs(pairs[:1]),
    )


def _refused_pairs(size: int, pairs: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The first pairs of the `random` dataset's distribution whose answer is no."""
    parents, children = np.empty((0, size), np.uint64), np.empty((0, 6), np.uint64)
    while len(parents) < pairs:
        drawn = draw_connected("mixed", "parent", 5000, size, rng), draw_connected("mixed", "child", 5000, 6, rng)
        refused = ~decide_pairs(drawn[0], size, drawn[1], 6)
        parents, children = np.vstack([parents, drawn[0][refused]]), np.vstack([children, drawn[1][refused]])
    return parents[:pairs], children[:pairs]


def _beside_enumeration(
    answer: str, size: int, parents: np.ndarray, children: np.ndarray, target: float | None
) -> Comparison:
    return Comparison(
        f"Vertex-minors, {len(parents)} pairs of {size} and 6 vertices, {answer}",
        "plain compiled enumeration",
        target,
        ours=lambda: decide_pairs(parents, size, children, 6),
        theirs=lambda: enumerate_pairs(parents, children, False),
        agree=np.array_equal,
        warm_peer=lambda: enumerate_pairs(parents[:1], children[:1], False),
    )
