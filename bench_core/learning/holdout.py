"""Training a torch classifier until a held-out tenth of its data stops improving."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import cross_entropy

from bench_core.learning.folds import deal_folds
from bench_core.learning.scoring import metric_of_chances
from bench_core.learning.training import stop_early, train
from bench_core.metrics import Integers, Metric


@dataclass(frozen=True)
class Schedule:
    """Adam, at a rate that falls to zero along a cosine."""

    epochs: int
    patience: int
    batch_size: int | None
    """By default, `batch_size_for` the examples that are trained on."""
    learning_rate: float


class Stop(NamedTuple):
    best_epoch: int
    validation: float
    """The metric on the held-out examples, less a trace of their loss, which breaks ties."""


def batch_size_for(examples: int) -> int:
    return min(max(examples // 16, 32), 128)


@contextmanager
def seeded_torch(seed: int) -> Iterator[None]:
    """Initial weights and dropout draw from torch's global state, which is put back afterwards."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        yield


def train_with_holdout(
    network: torch.nn.Module,
    logits: Callable[[Integers], Tensor],
    labels: Integers,
    groups: NDArray | None,
    metric: Metric,
    schedule: Schedule,
    seed: int,
) -> Stop:
    """`logits(rows)` runs the network on those examples. It is left at its best epoch, in evaluation mode."""
    folds = deal_folds(labels, groups, 10, seed)
    held = np.flatnonzero(folds == 0)
    rest = np.flatnonzero(folds != 0) if folds.any() else held
    targets, weights = torch.tensor(labels, dtype=torch.int64), None
    if metric == "balanced_accuracy":
        weights = 1 / targets[rest].bincount(minlength=int(labels.max()) + 1).clamp(min=1)

    def loss(rows: Integers) -> Iterator[Tensor]:
        yield cross_entropy(logits(rows), targets[torch.from_numpy(rows)], weights)

    def badness() -> Tensor:
        found = logits(held)
        score = metric_of_chances(metric, labels[held], found.softmax(1).numpy())
        return 1e-3 * cross_entropy(found, targets[held]).clamp(max=1) - score

    def epochs() -> Iterator[float]:
        rng = np.random.default_rng(seed)
        optimiser = torch.optim.Adam(network.parameters(), schedule.learning_rate, fused=True)
        cosine = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, schedule.epochs)
        orders = (rng.permutation(rest) for _ in range(schedule.epochs))
        for mean_loss in train(optimiser, loss, orders, schedule.batch_size or batch_size_for(len(rest))):
            cosine.step()
            network.eval()
            yield mean_loss
            network.train()

    best_epoch = stop_early(epochs(), network, badness, schedule.patience)
    network.eval()
    with torch.no_grad():
        return Stop(best_epoch, -float(badness()))
