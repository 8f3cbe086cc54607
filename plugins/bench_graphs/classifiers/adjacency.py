"""Neural networks on ordered adjacency matrices."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from math import prod
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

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
        self.parameters = self._initialise(images[rest], int(labels.max()) + 1, rng)

        def loss(indices: NDArray) -> Tensor:
            chosen = torch.from_numpy(indices)
            return functional.cross_entropy(self._logits(images[chosen]), targets[chosen])

        optimiser = self.optimiser(self.parameters, lr=self.settings.learning_rate, fused=True)
        orders = (rng.permutation(rest) for _ in range(self.settings.epochs))
        epochs = train(optimiser, lambda indices: [loss(indices)], orders, self.settings.batch)
        self.epochs = stop_early(epochs, self.parameters, partial(loss, held), self.settings.patience)
        return self

    @torch.inference_mode()
    def predict(self, inputs: Graphs | GraphPairs) -> NDArray[np.integer]:
        return torch.cat([self._logits(each) for each in self._images(inputs).split(IMAGES_AT_ONCE)]).argmax(1).numpy()

    def details(self) -> dict[str, Any]:
        return {"best_epoch": self.epochs, "side": self.side}

    def _images(self, inputs: Graphs | GraphPairs) -> Tensor:
        """(inputs, channels, side, side), a channel for each graph of an input. Channels are innermost in memory."""
        pixels = np.stack([ordered_images(side, self.side) for side in sides(inputs)], axis=-1)
        return torch.from_numpy(pixels).permute(0, 3, 1, 2)

    def _initialise(self, images: Tensor, classes: int, rng: np.random.Generator) -> list[Tensor]:
        raise NotImplementedError

    def _logits(self, images: Tensor) -> Tensor:
        raise NotImplementedError


class AdjacencyMlp(_ImageNetwork):
    """Appendix B-D of Sureka and Guha."""

    optimiser = torch.optim.SGD
    settings: MlpSettings

    def _initialise(self, images: Tensor, classes: int, rng: np.random.Generator) -> list[Tensor]:
        pixels = _flatten(images)
        widths = (pixels.shape[1], *HIDDEN)
        encoder = _new_layers([(after, before) for before, after in pairwise(widths)], rng)
        autoencoder = encoder + _new_layers([(after, before) for before, after in pairwise(widths[::-1])], rng)

        def loss(indices: NDArray) -> Iterator[Tensor]:
            batch = pixels[torch.from_numpy(indices)]
            yield functional.binary_cross_entropy_with_logits(_perceptron(batch, autoencoder), batch)

        orders = (rng.permutation(len(pixels)) for _ in range(self.settings.pretraining_epochs))
        list(train(torch.optim.Adam(autoencoder, PRETRAINING_RATE, fused=True), loss, orders, self.settings.batch))
        _restore_unit_scale(encoder, pixels)
        return encoder + _new_layers([(classes, HIDDEN[-1])], rng)

    def _logits(self, images: Tensor) -> Tensor:
        return _perceptron(_flatten(images), self.parameters)


class AdjacencyCnn(_ImageNetwork):
    """Two 3 × 3 convolutions, each with 2 × 2 max pooling, and one hidden dense layer."""

    optimiser = torch.optim.Adam

    def _initialise(self, images: Tensor, classes: int, rng: np.random.Generator) -> list[Tensor]:
        convolutions = [(after, before, 3, 3) for before, after in pairwise((images.shape[1], *FILTERS))]
        pooled_side = -(-self.side // 2 ** len(FILTERS))
        return _new_layers([*convolutions, (DENSE, FILTERS[-1] * pooled_side**2), (classes, DENSE)], rng)

    def _logits(self, images: Tensor) -> Tensor:
        for layer in range(len(FILTERS)):
            weight, bias = self.parameters[2 * layer : 2 * layer + 2]
            images = functional.max_pool2d(functional.conv2d(images, weight, bias, padding=1), 2, ceil_mode=True).relu()
        return _perceptron(_flatten(images), self.parameters[2 * len(FILTERS) :])


def _new_layers(shapes: Sequence[tuple[int, ...]], rng: np.random.Generator) -> list[Tensor]:
    """Weights, outputs first, each followed by its bias. `torch.nn` would draw them from the global random state."""
    parameters = []
    for shape in shapes:
        parameters += [rng.normal(0, np.sqrt(2 / prod(shape[1:])), shape), np.zeros(shape[0])]
    return [torch.tensor(each, dtype=torch.float32, requires_grad=True) for each in parameters]


@torch.no_grad()
def _restore_unit_scale(parameters: list[Tensor], values: Tensor) -> None:
    """Pre-training inflates the activations, and steps of 0.1 then kill every unit. ReLU ignores scale."""
    factor = 1.0
    for weight, bias in zip(parameters[::2], parameters[1::2], strict=True):
        values = functional.linear(values, weight, bias.div_(factor)).relu()
        spread = float(values.square().mean().sqrt()) or 1.0
        for each in (weight, bias, values):
            each.div_(spread)
        factor *= spread


def _flatten(images: Tensor) -> Tensor:
    return images.permute(0, 2, 3, 1).flatten(1)


def _perceptron(values: Tensor, parameters: list[Tensor]) -> Tensor:
    for index in range(0, len(parameters), 2):
        values = functional.linear(values.relu() if index else values, parameters[index], parameters[index + 1])
    return values
