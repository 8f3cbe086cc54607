"""Changes of the inputs that a classifier may declare itself blind to."""

from typing import Any

import numpy as np

from bench_graphs.containers import GraphPairs, Graphs


def shuffle_vertices(inputs: Any, rng: np.random.Generator) -> Any:
    """The same graphs up to isomorphism, each with its vertices in a random order.

    The inputs are a batch, or whatever `compare` hands to a scikit-learn estimator, and they keep their form.
    """
    if isinstance(inputs, GraphPairs):
        return GraphPairs(shuffle_vertices(inputs.parents, rng), shuffle_vertices(inputs.children, rng))
    if isinstance(inputs, Graphs):
        owners = np.repeat(np.arange(len(inputs)), inputs.vertex_counts)
        return inputs.renumbered(np.lexsort((rng.random(len(owners)), owners)))
    shuffled = [_shuffled(each, rng) for each in inputs]
    return np.array(shuffled) if isinstance(inputs, np.ndarray) and inputs.ndim == 3 else shuffled


def _shuffled(graph: Any, rng: np.random.Generator) -> Any:
    if isinstance(graph, tuple | list):
        return tuple(_shuffled(each, rng) for each in graph)
    if hasattr(graph, "edge_index"):
        return graph.subgraph(graph.edge_index.new_tensor(rng.permutation(graph.num_nodes)))
    if hasattr(graph, "shape"):
        order = rng.permutation(graph.shape[0])
        return (graph.tocsr() if hasattr(graph, "tocsr") else np.asarray(graph))[np.ix_(order, order)]
    names, edges = list(graph), list(graph.edges(data=True))
    renamed = {names[old]: name for name, old in zip(names, rng.permutation(len(names)), strict=True)}
    twin = type(graph)(**graph.graph)
    twin.add_nodes_from((name, graph.nodes[old]) for old, name in renamed.items())
    for tail, head, data in map(edges.__getitem__, rng.permutation(len(edges))):
        twin.add_edges_from([(renamed[tail], renamed[head], data)])
    return twin
