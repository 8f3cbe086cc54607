"""The training loop of every torch model."""

import math
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

Loss = Callable[[NDArray[np.int64]], Iterable[Tensor]]
"""The terms of the mean loss of the examples at these indices. Each is differentiated before the next is made."""


class DivergenceError(ArithmeticError):
    """Training blew up, so a score would say nothing about the method."""

    def __init__(self, symptom: str) -> None:
        super().__init__(f"training diverged: {symptom}. Lower learning_rate.")


def train(
    optimiser: torch.optim.Optimizer, loss: Loss, orders: Iterable[NDArray[np.int64]], batch_size: int
) -> Iterator[float]:
    """Run an epoch for each order of the examples, in batches of about equal size, and yield its mean loss."""
    for epoch, order in enumerate(orders, 1):
        total = 0.0
        for indices in np.array_split(order, math.ceil(len(order) / batch_size)):
            optimiser.zero_grad()
            for term in loss(indices):
                term.backward()
                total += term.item() * len(indices)
            if not math.isfinite(total):
                raise DivergenceError(f"the loss is {total} in epoch {epoch}")
            optimiser.step()
        yield total / len(order)


def stop_early(
    epochs: Iterator[float], network: torch.nn.Module, held_loss: Callable[[], Tensor], patience: int
) -> int:
    """Leave the network as it was after the epoch with the lowest held-out loss, and return its number."""
    lowest, best_epoch, best = math.inf, 0, {}
    try:
        for epoch, _ in enumerate(epochs, 1):
            with torch.no_grad():
                if (loss := float(held_loss())) < lowest:
                    lowest, best_epoch, best = loss, epoch, deepcopy(network.state_dict())
            if epoch - best_epoch >= patience:
                break
    except DivergenceError:
        pass  # An earlier epoch is as good as it was.
    if not best:
        raise DivergenceError("no epoch ended with a finite loss")
    network.load_state_dict(best)
    return best_epoch


torch.optim.SGD([torch.zeros(1)])  # The first optimiser imports much of torch, which each fold would do again.
