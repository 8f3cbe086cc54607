"""Mini-batch training of small torch networks.

`torch.optim` imports the compiler stack on first use, which takes longer than these fits, and `torch.nn`'s layers
draw from the global random state. So a network here is a function of a list of tensors.
"""

from collections.abc import Callable, Sequence
from math import prod

import numpy as np
import torch
from torch import Tensor

Loss = Callable[[Tensor], Tensor]
"""The mean loss of the examples at these indices."""


def new_layers(shapes: Sequence[tuple[int, ...]], rng: np.random.Generator) -> list[Tensor]:
    """Weights of these shapes, outputs first, each followed by its bias (He initialisation)."""
    parameters = []
    for shape in shapes:
        parameters += [rng.normal(0, np.sqrt(2 / prod(shape[1:])), shape), np.zeros(shape[0])]
    return [torch.tensor(each, dtype=torch.float32, requires_grad=True) for each in parameters]


class Descent:
    """Stochastic gradient descent: plain, or with Adam's steps at its usual constants."""

    def __init__(self, parameters: list[Tensor], learning_rate: float, adam: bool) -> None:
        self.parameters, self.learning_rate, self.steps = parameters, learning_rate, 0
        self.moments = [(torch.zeros_like(each), torch.zeros_like(each)) for each in parameters] if adam else None

    def run_epoch(self, loss: Loss, examples: np.ndarray, batch: int, rng: np.random.Generator) -> None:
        for indices in torch.from_numpy(rng.permutation(examples)).tensor_split(-(-len(examples) // batch)):
            self.step(torch.autograd.grad(loss(indices), self.parameters))

    @torch.no_grad()
    def step(self, gradients: Sequence[Tensor]) -> None:
        self.steps += 1
        if self.moments is None:
            for parameter, gradient in zip(self.parameters, gradients, strict=True):
                parameter.sub_(gradient, alpha=self.learning_rate)
            return
        rate = self.learning_rate * (1 - 0.999**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for parameter, gradient, (mean, square) in zip(self.parameters, gradients, self.moments, strict=True):
            mean.lerp_(gradient, 0.1)
            square.lerp_(gradient.square(), 0.001)
            parameter.addcdiv_(mean, square.sqrt().add_(1e-8), value=-rate)


def train_with_early_stopping(
    descent: Descent, run_epoch: Callable[[], None], held_loss: Callable[[], Tensor], epochs: int, patience: int
) -> int:
    """Leave the parameters as they were after the epoch with the lowest held-out loss, and return its number."""
    lowest, best_epoch, best = np.inf, 0, None
    for epoch in range(1, epochs + 1):
        run_epoch()
        with torch.no_grad():
            if (loss := float(held_loss())) < lowest:
                lowest, best_epoch, best = loss, epoch, [each.clone() for each in descent.parameters]
        if epoch - best_epoch >= patience:
            break
    if best is None:
        raise ArithmeticError("training diverged in its first epoch; lower learning_rate")
    for parameter, value in zip(descent.parameters, best, strict=True):
        parameter.data = value
    return best_epoch
