"""`python -m suites.peers.solver_reach`: what `extract` costs, and where the solver stops being practical."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from time import process_time

import networkx as nx
import numpy as np

from bench_graphs import Undecided, extract, find_vertex_minor

TIMEOUT_SECONDS = 5.0

Family = tuple[str, bool, list[tuple[nx.Graph, nx.Graph]]]


def families(rng: np.random.Generator) -> Iterator[Family]:
    """A description, whether the queries are labelled, and the queries."""

    def dense(size: int) -> nx.Graph:
        return nx.gnp_random_graph(size, 0.5, seed=rng)

    def tree(size: int) -> nx.Graph:
        return nx.random_labeled_tree(size, seed=int(rng.integers(2**31)))

    def with_ghz(parent: nx.Graph, qubits: int) -> tuple[nx.Graph, nx.Graph]:
        vertices = list(parent)
        return parent, nx.star_graph([vertices[at] for at in rng.choice(len(vertices), qubits, replace=False)])

    def with_shuffle(graph: nx.Graph) -> tuple[nx.Graph, nx.Graph]:
        order = rng.permutation(len(graph))
        return graph, nx.from_numpy_array(nx.to_numpy_array(graph)[np.ix_(order, order)])

    grid, large_grid = nx.grid_2d_graph(5, 5), nx.grid_2d_graph(8, 8)
    yield "GHZ on every 4 vertices of a 5 × 5 grid", True, [(grid, nx.star_graph(at)) for at in combinations(grid, 4)]
    yield "GHZ on 4 vertices of a ring of 40", True, [with_ghz(nx.cycle_graph(40), 4) for _ in range(1000)]
    yield "GHZ on 4 vertices of a tree of 40", True, [with_ghz(tree(40), 4) for _ in range(1000)]
    for qubits in (12, 20):
        yield f"GHZ on {qubits} vertices of an 8 × 8 grid", True, [with_ghz(large_grid, qubits) for _ in range(5)]
    for labelled, sizes in ((True, [(64, 8), (32, 16), (64, 24)]), (False, [(64, 8), (16, 12), (30, 16)])):
        for size, kept in sizes:
            pairs = [(dense(size), dense(kept)) for _ in range(3)]
            yield f"Dense child of {kept}, dense parent of {size}", labelled, pairs
    for size, kept in ((24, 10), (40, 20)):
        yield f"Tree of {kept} in a tree of {size}", False, [(tree(size), tree(kept)) for _ in range(3)]
    yield "Equivalence of a shuffled 8 × 8 grid", False, [with_shuffle(large_grid)]
    for size in (30, 44):
        yield f"Equivalence of a shuffled dense graph of {size}", False, [with_shuffle(dense(size))]


def print_extractions(rng: np.random.Generator) -> None:
    grid = nx.grid_2d_graph(8, 8)
    vertices = list(grid)
    extract(grid, nx.path_graph(vertices[:2]))
    print("| `extract` on an 8 × 8 grid | Possible | Mean measurements | Slowest, CPU ms |\n|---|--:|--:|--:|")
    for name, qubits in (("A Bell pair", 2), ("A GHZ state of 4", 4)):
        counts, slowest = [], 0.0
        for _ in range(100):
            target, start = nx.star_graph([vertices[at] for at in rng.permutation(64)[:qubits]]), process_time()
            if pattern := extract(grid, target):
                counts.append(len(pattern.bases))
            slowest = max(slowest, process_time() - start)
        print(f"| {name} | {len(counts)} of 100 | {np.mean(counts):.1f} | {1000 * slowest:,.0f} |", flush=True)
    print()


def main() -> None:
    print_extractions(np.random.default_rng(1))
    find_vertex_minor(nx.path_graph(2), nx.path_graph(2))
    print("| Queries | Labelled | Yes | No | Undecided | Slowest, CPU ms |\n|---|---|--:|--:|--:|--:|")
    for name, labelled, queries in families(np.random.default_rng(0)):
        answers: Counter[str] = Counter()
        slowest = 0.0
        for parent, child in queries:
            start = process_time()
            try:
                answer = "yes" if find_vertex_minor(parent, child, labelled=labelled, timeout=TIMEOUT_SECONDS) else "no"
            except Undecided:
                answer = "undecided"
            answers[answer] += 1
            slowest = max(slowest, process_time() - start)
        counts = " | ".join(str(answers[answer]) for answer in ("yes", "no", "undecided"))
        print(f"| {name} | {'yes' if labelled else 'no'} | {counts} | {1000 * slowest:,.1f} |", flush=True)


if __name__ == "__main__":
    main()
