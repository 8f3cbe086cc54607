"""One graph in graph6 or sparse6. networkx parses them, but reads any other character as something too."""

import re

import networkx as nx

from bench_graphs.settings import WORD_BITS


def from_graph6(text: str) -> nx.Graph:
    """Raises `ValueError`, with a cause that can follow the name of the text."""
    text = re.sub(r"^>>(graph|sparse)6<<", "", text)
    if stray := re.search("[^?-~]", text.removeprefix(":")):
        raise ValueError(f"is not graph6, which has no character {stray[0]!r}")
    if re.match(r":?~([^?]|.[A-~]|.@[^?])", text):  # The vertex count, in its long form.
        raise ValueError(f"is past the limit of {WORD_BITS} vertices")
    try:
        graph = (nx.from_sparse6_bytes if text.startswith(":") else nx.from_graph6_bytes)(text.encode())
    except nx.NetworkXError, IndexError:
        raise ValueError("is not graph6: its length does not fit the vertex count that it starts with") from None
    if graph.is_multigraph() or (text.startswith(":") and nx.number_of_selfloops(graph)):
        raise ValueError("has a repeated edge or a self-loop")
    return graph
