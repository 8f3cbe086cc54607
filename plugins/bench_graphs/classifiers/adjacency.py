"""Neural networks on ordered adjacency matrices."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from bench_core.learning import deal_folds, stop_early, train
from bench_graphs.containers import GraphPairs, Graphs, sides
from bench_graphs.features.images import ordered_images
from bench_graphs.settings import MlpSettings, NetworkSettings

HIDDEN = (64, 240, 20)
PRETRAINING_RATE = 0.001
FILTERS = (16, 32)
DENSE = 64
IMAGES_AT_ONCE = 256


class _ImageNetwork:
    """Images, training with early stopping on a tenth of the data, and decisions."""

    optimiser: type[torch.optim.SGD | torch.optim.Adam]

    def __init__(self, settings: NetworkSettings, seed: int) -> None:
        self.settings, self.seed = settings, seed

    def fit(self, inputs: Graphs | GraphPairs, labels: NDArray, groups: NDArray | None = None) -> Self:
        rng = np.random.default_rng(self.seed)
        self.side = max(1, min(self.settings.side, inputs.max_vertices))
        images, targets = self._images(inputs), torch.tensor(labels, dtype=torch.int64)
        folds = deal_folds(labels, groups, 10, self.seed)
        held = np.flatnonzero(folds == 0)
        rest = np.flatnonzero(folds != 0) if folds.any() else held
        with torch.random.fork_rng(devices=[]):  # Layers draw their weights from the global state.
            torch.default_generator.manual_seed(self.seed)
            self.network = self._build(images[rest], int(labels.max()) + 1, rng)

        def loss(indices: NDArray) -> Tensor:
            chosen = torch.from_numpy(indices)
            return nn.functional.cross_entropy(self.network(images[chosen]), targets[chosen])

        optimiser = self.optimiser(self.network.parameters(), lr=self.settings.learning_rate, fused=True)
        orders = (rng.permutation(rest) for _ in range(self.settings.epochs))
        epochs = train(optimiser, lambda indices: [loss(indices)], orders, self.settings.batch)
        self.epochs = stop_early(epochs, self.network, partial(loss, held), self.settings.patience)
        return self

    def predict(self, inputs: Graphs | GraphPairs) -> NDArray[np.integer]:
        return self._logits(inputs).argmax(1).numpy()

    def predict_proba(self, inputs: Graphs | GraphPairs) -> NDArray[np.float64]:
        return self._logits(inputs).double().softmax(1).numpy()

    @torch.inference_mode()
    def _logits(self, inputs: Graphs | GraphPairs) -> Tensor:
        return torch.cat([self.network(each) for each in self._images(inputs).split(IMAGES_AT_ONCE)])

    def details(self) -> dict[str, Any]:
        return {"best_epoch": self.epochs, "side": self.side}

    def _images(self, inputs: Graphs | GraphPairs) -> Tensor:
        """(inputs, channels, side, side), a channel for each graph of an input. Channels are innermost in memory."""
        pixels = np.stack([ordered_images(side, self.side) for side in sides(inputs)], axis=-1)
        return torch.from_numpy(pixels).permute(0, 3, 1, 2)

    def _build(self, images: Tensor, classes: int, rng: np.random.Generator) -> nn.Module:
        raise NotImplementedError


class AdjacencyMlp(_ImageNetwork):
    """Appendix B-D of Sureka and Guha."""

    optimiser = torch.optim.SGD
    settings: MlpSettings

    def _images(self, inputs: Graphs | GraphPairs) -> Tensor:
        return super()._images(inputs).permute(0, 2, 3, 1).flatten(1)

    def _build(self, images: Tensor, classes: int, rng: np.random.Generator) -> nn.Module:
        widths = (images.shape[1], *HIDDEN)
        autoencoder = _perceptron((*widths, *widths[-2::-1]))

        def loss(indices: NDArray) -> Iterator[Tensor]:
            batch = images[torch.from_numpy(indices)]
            yield nn.functional.binary_cross_entropy_with_logits(autoencoder(batch), batch)

        optimiser = torch.optim.Adam(autoencoder.parameters(), PRETRAINING_RATE, fused=True)
        orders = (rng.permutation(len(images)) for _ in range(self.settings.pretraining_epochs))
        list(train(optimiser, loss, orders, self.settings.batch))
        encoder = list(autoencoder)[: 2 * len(HIDDEN)]
        _restore_unit_scale(encoder[::2], images)
        return nn.Sequential(*encoder, *_perceptron((HIDDEN[-1], classes)))


class AdjacencyCnn(_ImageNetwork):
    """Two 3 × 3 convolutions, each with 2 × 2 max pooling, and one hidden dense layer."""

    optimiser = torch.optim.Adam

    def _build(self, images: Tensor, classes: int, rng: np.random.Generator) -> nn.Module:
        layers: list[nn.Module] = []
        for before, after in pairwise((images.shape[1], *FILTERS)):
            layers += [_he(nn.Conv2d(before, after, 3, padding=1)), nn.MaxPool2d(2, ceil_mode=True), nn.ReLU()]
        pooled_side = -(-self.side // 2 ** len(FILTERS))
        return nn.Sequential(*layers, nn.Flatten(), *_perceptron((FILTERS[-1] * pooled_side**2, DENSE, classes)))


def _he(layer: Any) -> nn.Module:
    nn.init.kaiming_normal_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer


def _perceptron(widths: Sequence[int]) -> nn.Sequential:
    layers = [layer for shape in pairwise(widths) for layer in (_he(nn.Linear(*shape)), nn.ReLU())]
    return nn.Sequential(*layers[:-1])


@torch.no_grad()
def _restore_unit_scale(layers: Sequence[Any], values: Tensor) -> None:
    """Pre-training inflates the activations, and steps of 0.1 then kill every unit. ReLU ignores scale."""
    factor = 1.0
    for layer in layers:
        layer.bias.div_(factor)
        values = layer(values).relu()
        spread = float(values.square().mean().sqrt()) or 1.0
        for each in (layer.weight, layer.bias, values):
            each.div_(spread)
        factor *= spread
