import networkx as nx
import numpy as np

from bench_core.evaluate.content import content_hash


def test_equal_content_has_one_hash_however_it_lies_in_memory():
    grid, word = np.arange(6).reshape(2, 3), "".join(["a", "b"])
    assert content_hash(grid) == content_hash(np.asfortranarray(grid))
    assert content_hash([word, word]) == content_hash([word, "".join(["a", "b"])])
    assert content_hash({0, 8}) == content_hash({8, 0})
    graph = nx.path_graph(3)
    before = content_hash(graph)
    assert list(graph.edges) and content_hash(graph) == before


def test_other_content_has_another_hash():
    grid = np.arange(6).reshape(2, 3)
    things = [grid, grid.T, grid.reshape(3, 2), grid.astype(np.uint64), "a", b"texta", nx.path_graph(3), nx.Graph()]
    assert len(set(map(content_hash, things))) == len(things)
