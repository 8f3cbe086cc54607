"""The training loop of all three networks."""

import math
from collections.abc import Callable

import numpy as np
import torch
import torch._dynamo  # An optimiser would import it on first use, which is on the clock.
from numpy.typing import NDArray
from torch import Tensor

from bench_series.settings import NetworkSettings

# Losses, as multiples of a uniform guess's.
_AT_CHANCE, _FAR_WORSE, _BLOWN_UP = 0.9, 3, 200
_LONG_RUN_EPOCHS = 100


class DivergenceError(ArithmeticError):
    """Training blew up, so a score would say nothing about the method."""

    def __init__(self, symptom: str) -> None:
        super().__init__(f"training diverged: {symptom}. Lower learning_rate or beta.")


def train(
    network: torch.nn.Module,
    batch_loss: Callable[[NDArray[np.int64]], Tensor],
    labels: NDArray[np.integer],
    settings: NetworkSettings,
    rng: torch.Generator,
) -> list[float]:
    """Run Adam on `batch_loss(indices)` over the examples with these labels. Returns the mean loss of each epoch."""
    optimiser = torch.optim.Adam(network.parameters(), lr=settings.learning_rate, fused=True)
    losses: list[float] = []
    for epoch in range(settings.epochs):
        if settings.anneal:
            share = (1 + math.cos(math.pi * epoch / settings.epochs)) / 2
            optimiser.param_groups[0]["lr"] = share * settings.learning_rate
        total = 0.0
        for indices in torch.randperm(len(labels), generator=rng).split(settings.batch_size):
            optimiser.zero_grad()
            loss = batch_loss(indices.numpy())
            loss.backward()
            optimiser.step()
            total += loss.item() * len(indices)
            if not math.isfinite(total):
                raise DivergenceError(f"the loss is {total} in epoch {epoch + 1}")
        losses.append(total / len(labels))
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
