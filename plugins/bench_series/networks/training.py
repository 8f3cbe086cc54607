"""How all three networks are trained, and when that has failed."""

import math
from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from bench_core.learning import DivergenceError, train
from bench_series.settings import NetworkSettings

# Losses, as multiples of a uniform guess's.
_AT_CHANCE, _FAR_WORSE, _BLOWN_UP = 0.9, 3, 200
_LONG_RUN_EPOCHS = 100


def train_network(
    network: torch.nn.Module,
    batch_loss: Callable[[NDArray[np.int64]], Tensor],
    labels: NDArray[np.integer],
    settings: NetworkSettings,
    rng: torch.Generator,
) -> list[float]:
    """Run Adam on `batch_loss(indices)` over the examples with these labels. Returns the mean loss of each epoch."""
    optimiser = torch.optim.Adam(network.parameters(), lr=settings.learning_rate, fused=True)
    cosine = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, settings.epochs)
    orders = (torch.randperm(len(labels), generator=rng).numpy() for _ in range(settings.epochs))
    losses = []
    for loss in train(optimiser, lambda indices: [batch_loss(indices)], orders, settings.batch_size):
        losses.append(loss)
        if settings.anneal:
            cosine.step()
    check_losses(losses, classes=int(labels.max()) + 1)
    return losses


def check_losses(losses: list[float], classes: int) -> None:
    """Refuse a run that blew up and did not recover, although its numbers stayed finite.

    A run that is merely short, or whose data hold no signal, ends near chance too, but it is a true result.
    """
    guess = math.log(max(classes, 2))
    blew_up = max(losses) > _BLOWN_UP * guess and losses[-1] > _AT_CHANCE * guess
    unsettled = len(losses) >= _LONG_RUN_EPOCHS and losses[-1] > _FAR_WORSE * guess
    if blew_up or unsettled:
        raise DivergenceError(
            f"the loss reached {max(losses):.3g} and ended at {losses[-1]:.3g}, where guessing gives {guess:.3g}"
        )
