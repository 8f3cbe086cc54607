import networkx as nx
import numpy as np
import pytest
import torch

from bench_core.code.frozen import frozen_digest
from bench_core.evaluate.content import content_hash, equal_contents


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


def defined(source):
    exec(source, names := {"__name__": "__main__"})
    return names["thing"]


def test_a_notebooks_class_keeps_its_hash_on_another_line_and_once_its_annotations_are_read():
    source = "class thing:\n    depth: int = 2\n    def fit(self, x: list): return self.depth"
    moved = defined(f"\n\n{source}")
    assert moved.__annotations__ == {"depth": int}
    assert content_hash(moved) == content_hash(defined(source)) != content_hash(defined(source.replace("2", "3")))


@pytest.mark.parametrize("digest", [content_hash, frozen_digest])
def test_a_constant_slice_is_part_of_a_function(digest):
    assert digest(defined("def thing(x): return x[1:2]")) != digest(defined("def thing(x): return x[1:3]"))


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.bool])
def test_equal_tensors_are_copies(dtype):
    grid = torch.eye(2, 3, dtype=dtype)
    numbers = equal_contents([grid, grid.T.clone().T, grid.flip(0), grid.reshape(3, 2), grid[:1, 0]]).tolist()
    assert numbers[0] == numbers[1] and len(set(numbers)) == 4


def test_a_frozen_module_is_another():
    module = torch.nn.Linear(2, 2)
    assert content_hash(module) != content_hash(module.requires_grad_(False))
