import networkx as nx
import numpy as np
import pytest
import torch
from scipy.sparse import csr_array
from torch.nn.functional import batch_norm
from torch_geometric.nn import GINConv, global_add_pool

from bench_graphs import Graphs
from bench_graphs.classifiers.gin import Gin
from bench_graphs.classifiers.gin_layers import Batch, Layers
from bench_graphs.settings import GinSettings


@pytest.mark.parametrize(("sizes", "training"), [([5, 1, 0, 8], True), ([5, 8], False), ([1], True)])
def test_the_sums_gradients_and_running_statistics_are_torch_geometrics(sizes, training):
    torch.manual_seed(0)
    graphs = Graphs.from_networkx([nx.gnp_random_graph(size, 0.5, size) for size in sizes])
    features, arcs, layers = torch.randn(sum(sizes), 3), np.array(graphs.arcs()), Layers(3, 9, 2).train(training)
    layers.gains_and_shifts.data += torch.randn(4, 2, 9) / 2
    layers.running += torch.rand(4, 2, 9)
    running = layers.running.clone()

    def step(values, at):
        linear = values @ [layers.first, *layers.later][at]
        return batch_norm(linear, *running[at].data, *layers.gains_and_shifts[at], training and len(values) > 1).relu()

    values = [features]
    for at in (0, 2):
        summed = GINConv(torch.nn.Identity())(values[-1], torch.tensor(arcs))
        values.append(step(step(summed, at), at + 1))
    theirs = global_add_pool(torch.cat(values, dim=1), torch.repeat_interleave(torch.tensor(sizes)))
    links = graphs.row_offsets, arcs[1].astype(np.uint32), np.ones(arcs.shape[1], np.float32)
    ours, direction = layers(Batch(features.numpy(), graphs.vertex_offsets, links)), torch.randn(theirs.shape)
    found, expected = (
        [each, *torch.autograd.grad(each, list(layers.parameters()), direction)] for each in (ours, theirs)
    )
    torch.testing.assert_close([*found, layers.running], [*expected, running], atol=1e-4, rtol=1e-4)


def test_a_batch_holds_the_adjacency_matrix_over_its_largest_weight():
    graphs = [nx.gnp_random_graph(size, 0.6, size) for size in (4, 7)]
    for graph in graphs:
        nx.set_edge_attributes(graph, {(tail, head): tail + 2.0 * head for tail, head in graph.edges}, "weight")
    inputs, gin = Graphs.from_networkx(graphs), Gin(GinSettings(), 0)
    gin._learn_encoding(inputs)
    _, _, (rows, heads, weights) = gin._batch(inputs)
    expected = nx.to_numpy_array(nx.disjoint_union_all(graphs))
    np.testing.assert_allclose(
        csr_array((weights, heads, rows), shape=(11, 11)).toarray(), expected / expected.max(), rtol=1e-6
    )
