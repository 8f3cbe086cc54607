"""Vertex-minors straight from the definition, sharing no code with the solver. A graph is a tuple of integer rows."""

from functools import cache
from itertools import permutations

import networkx as nx


def rows_of(graph):
    number = {vertex: index for index, vertex in enumerate(graph)}
    return tuple(sum(1 << number[other] for other in graph[vertex]) for vertex in graph)


def graph_of(rows):
    return nx.Graph({vertex: [u for u in range(len(rows)) if row >> u & 1] for vertex, row in enumerate(rows)})


def complemented(rows, centre):
    around = rows[centre]
    return tuple(row ^ around ^ (1 << vertex) if around >> vertex & 1 else row for vertex, row in enumerate(rows))


def induced(rows, vertices):
    return tuple(sum((rows[v] >> u & 1) << place for place, u in enumerate(vertices)) for v in vertices)


def orbit(rows):
    seen, queue = {rows}, [rows]
    for graph in queue:
        for centre in range(len(rows)):
            if (image := complemented(graph, centre)) not in seen:
                seen.add(image)
                queue.append(image)
    return seen


def labelled_minors(rows, size):
    """Every vertex-minor on the first `size` vertices: deletions can wait until after all complementations."""
    return {tuple(row & ((1 << size) - 1) for row in graph[:size]) for graph in orbit(rows)}


@cache
def isomorphs(rows):
    return {induced(rows, order) for order in permutations(range(len(rows)))}


def replay(parent, steps):
    """Apply a certificate's steps with plain networkx."""
    graph = nx.Graph(parent)
    for action, vertex in steps:
        if action == "delete":
            graph.remove_node(vertex)
        else:
            assert action == "lc"
            around = graph.subgraph(graph[vertex]).copy()
            graph.remove_edges_from(around.edges)
            graph.add_edges_from(nx.complement(around).edges)
    return graph


def scrambled(graph, rng, relabel=True):
    """A random member of the LC class, on shuffled vertices if asked."""
    rows = rows_of(graph)
    for centre in rng.integers(len(rows), size=4 * len(rows)):
        rows = complemented(rows, int(centre))
    return graph_of(induced(rows, rng.permutation(len(rows)).tolist()) if relabel else rows)


def awkward_graph(size, rng):
    """A random graph that sets off the pruning rules: often sparse, disconnected, or rich in leaves and twins."""
    core = int(rng.integers(1, size + 1)) if rng.random() < 0.6 else size
    graph = nx.gnp_random_graph(core, rng.choice([1.5 / size, 3 / size, 0.5]), seed=int(rng.integers(2**31)))
    for vertex in range(core, size):
        model = int(rng.integers(vertex))
        neighbours = [[model], list(graph[model]), [model, *graph[model]]][rng.integers(3)]
        graph.add_node(vertex)
        graph.add_edges_from((vertex, neighbour) for neighbour in neighbours)
    return (
        scrambled(graph, rng)
        if rng.random() < 0.5
        else graph_of(induced(rows_of(graph), rng.permutation(size).tolist()))
    )


def assert_replays(parent, child, certificate):
    assert set(certificate.mapping) == set(child)
    result = replay(parent, certificate.steps)
    assert len(result) == len(child)
    expected = nx.relabel_nodes(child, certificate.mapping)
    assert set(result) == set(expected)
    assert set(map(frozenset, result.edges)) == set(map(frozenset, expected.edges))
