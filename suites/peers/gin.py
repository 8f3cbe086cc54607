"""An epoch of `gin`, beside torch-geometric's usual loop."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

import numpy as np
import torch
from torch.nn.functional import cross_entropy
from torch_geometric.data import Data
from torch_geometric.loader import DataLoader
from torch_geometric.nn import GINConv, global_add_pool

from bench_core.learning import batch_size_for, train
from bench_graphs import Graphs, read_tu
from bench_graphs.classifiers.gin import Gin
from bench_graphs.settings import GinSettings
from suites.peers.comparison import Comparison
from suites.peers.tu_sets import available


def comparisons(seed: int) -> Iterator[Comparison]:
    for stem in available("MUTAG", "IMDB-BINARY", "NCI1"):
        graphs, classes = read_tu(stem.parent)
        yield _epoch(stem.name, graphs, np.unique(classes, return_inverse=True)[1], seed)


class Textbook(torch.nn.Module):
    """A copy of our network's weights, in the library's own layers."""

    def __init__(self, ours: Any) -> None:
        super().__init__()
        own = ours.layers
        self.layers = torch.nn.ModuleList(GINConv(torch.nn.Identity()) for _ in own.running[::2])
        steps = list(map(_step, [own.first, *own.later], own.gains_and_shifts, own.running, strict=True))
        for depth, layer in enumerate(self.layers):
            layer.nn = steps[2 * depth] + steps[2 * depth + 1]  # The constructor would draw new weights.
        self.head = deepcopy(ours.head)

    def forward(self, batch: Any) -> torch.Tensor:
        values = [batch.x]
        for layer in self.layers:
            values.append(layer(values[-1], batch.edge_index))
        return self.head(torch.cat([global_add_pool(each, batch.batch) for each in values], dim=1))


def _step(weights: torch.Tensor, affine: torch.Tensor, running: torch.Tensor) -> torch.nn.Sequential:
    before, after = weights.shape
    linear, norm = torch.nn.Linear(before, after, bias=False), torch.nn.BatchNorm1d(after)
    linear.weight.data = weights.detach().T.contiguous()
    norm.weight.data, norm.bias.data = affine.detach().clone()
    norm.running_mean, norm.running_var = running.clone()
    return torch.nn.Sequential(linear, norm, torch.nn.ReLU())


def _epoch(name: str, graphs: Graphs, labels: Any, seed: int) -> Comparison:
    """The peer's `Data` objects are made beforehand; our batches are made from the graphs each time."""
    model = Gin(GinSettings(epochs=1), seed).fit(graphs, labels)
    ours, theirs, targets = model.network, Textbook(model.network), torch.tensor(labels)
    size, examples = batch_size_for(len(graphs)), []
    for row in range(len(graphs)):
        features, arcs = model._batch(graphs[row]).features, np.array(graphs[row].arcs())
        examples.append(Data(x=torch.tensor(features), edge_index=torch.tensor(arcs), y=targets[[row]]))
    with torch.no_grad():
        same = torch.allclose(
            model._logits(graphs[:50]), theirs.eval()(next(iter(DataLoader(examples, 50)))), atol=1e-3
        )
    our_optimiser, rng = torch.optim.Adam(ours.train().parameters(), fused=True), np.random.default_rng(seed)
    their_optimiser = torch.optim.Adam(theirs.train().parameters(), fused=True)
    loader = DataLoader(examples, size, shuffle=True)

    def our_loss(rows: Any) -> Iterator[torch.Tensor]:
        yield cross_entropy(ours(model._batch(graphs[rows]), len(rows)), targets[rows])

    def our_epoch() -> None:
        list(train(our_optimiser, our_loss, [rng.permutation(len(graphs))], size))

    def their_epoch() -> None:
        for batch in loader:
            their_optimiser.zero_grad()
            cross_entropy(theirs(batch), batch.y).backward()
            their_optimiser.step()

    return Comparison(
        f"GIN epoch, {name}", "a textbook torch-geometric loop", 3, our_epoch, their_epoch, lambda *_: same
    )
