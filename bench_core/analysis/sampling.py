"""The sampling error of a total over test examples that depend on each other within a group and within a seed."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtrit

LEVEL = 0.05
"""The level of every test. Intervals have confidence 1 - LEVEL."""

MANY_SEEDS = 5
"""From this many on, the seeds' spread is known well enough to subtract what chance explains of it."""

Floats = NDArray[np.float64]


class Estimate(NamedTuple):
    """A value and its 95% interval."""

    value: float
    low: float
    high: float


def critical_t(freedom: ArrayLike, level: float = LEVEL) -> Floats:
    """How many standard errors an interval reaches to each side."""
    return stdtrit(freedom, 1 - level / 2)


class Partition:
    """Sums over the last axis of an array, one for each distinct label."""

    def __init__(self, labels: ArrayLike) -> None:
        self.labels, self.index, self.sizes = np.unique(labels, return_inverse=True, return_counts=True)
        self._order = np.argsort(self.index, kind="stable")
        self._starts = np.cumsum(self.sizes) - self.sizes

    def __len__(self) -> int:
        return len(self.labels)

    def sum(self, values: NDArray) -> Floats:
        return np.add.reduceat(values[..., self._order], self._starts, axis=-1, dtype=np.float64)


class Spread(NamedTuple):
    """Estimates of the variance of a grand total."""

    between_groups: Floats
    between_seeds: Floats
    chance: Floats
    """Seeds differ by chance even if their models are equally good. Both of the others hold this part."""
    retraining: Floats
    """What cross-validation hides, as each example also trains the models that test the others."""

    @property
    def added_by_seeds(self) -> Floats:
        return np.maximum(self.between_seeds - self.chance, 0.0)

    @property
    def total(self) -> Floats:
        return self.between_groups + self.added_by_seeds + self.retraining


class Sample:
    """Test examples gathered into units. A unit is one group under one seed.

    Equal group numbers under different seeds count as one group. That is necessary where the seeds reuse the
    data, and harmless where they draw it afresh.

    Under cross-validation, `overlap` is the number of examples over that of a training set. `imbalance` is the
    metric's.
    """

    def __init__(
        self, groups: ArrayLike, seeds: ArrayLike, counts: ArrayLike, overlap: float = 0.0, imbalance: float = 1.0
    ) -> None:
        self.overlap, self.imbalance = overlap, imbalance
        self.groups, self.seeds = Partition(groups), Partition(seeds)
        self.counts = np.asarray(counts, dtype=np.float64)
        self.examples = int(self.counts.sum())
        self.group_counts = self.groups.sum(self.counts)

    @classmethod
    def gather(cls, values: ArrayLike, groups: ArrayLike | None, seeds: ArrayLike | None) -> tuple[Sample, Floats]:
        """The sample of one value per example, and the total of each unit."""
        values = np.asarray(values, dtype=np.float64)
        by_group = Partition(np.arange(len(values)) if groups is None else groups)
        by_seed = Partition(np.zeros(len(values)) if seeds is None else seeds)
        if not 0 < len(values) == len(by_group.index) == len(by_seed.index):
            raise ValueError("outcomes, groups and seeds must be equally long, and not empty")
        units = Partition(by_seed.index * len(by_group) + by_group.index)
        return cls(units.labels % len(by_group), units.labels // len(by_group), units.sizes), units.sum(values)

    def mean(self, totals: Floats) -> Floats:
        """The mean per example, from totals of shape (..., units)."""
        return totals.sum(axis=-1) / self.examples

    def spread(self, totals: Floats) -> Spread:
        residuals = totals - self.mean(totals)[..., None] * self.counts
        by_group = self.groups.sum(residuals)
        between_groups = _between(by_group)
        # Nadeau and Bengio's term: the variance of one example, over the size of a training set.
        seeds_of_a_group = len(self.counts) / len(self.groups)
        retraining = self.overlap * seeds_of_a_group * _between(residuals)
        if len(self.seeds) == 1:
            return Spread(between_groups, 0 * between_groups, 0 * between_groups, retraining)
        index = self.groups.index
        repeats = self.groups.sizes[index]
        within = residuals - (repeats > 1) * by_group[..., index] * self.counts / self.group_counts[index]
        chance = (within**2 * repeats / np.maximum(repeats - 1, 1)).sum(axis=-1)
        return Spread(between_groups, _between(self.seeds.sum(residuals)), chance, retraining)

    def freedom(self, spread: Spread) -> Floats:
        """Degrees of freedom for the total variance.

        Satterthwaite would square the seeds' share too, but with few seeds that rejects too often in simulation.
        """
        share = spread.added_by_seeds / np.where(spread.total > 0, spread.total, 1.0)
        telling = len(self.groups) / (4 * self.imbalance - 3)  # About those of a rare class, which carry the variance.
        return 1 / ((1 - share) ** 2 / max(telling - 1, 1) + share / max(len(self.seeds) - 1, 1))

    def least_reach(self, spread: Spread, level: float = LEVEL) -> Floats:
        """With two to four seeds, Banerjee's bound on the error of the grand total; otherwise 0.

        So few seeds often agree by luck. The bound gives each source of error its own t, and so holds whatever their
        true sizes are.
        """
        if not 1 < len(self.seeds) < MANY_SEEDS:
            return np.zeros_like(spread.total)
        shared_by_seeds = np.maximum(spread.between_groups - spread.chance, 0.0) + spread.retraining
        t_groups, t_seeds = critical_t([max(len(self.groups) - 1, 1), len(self.seeds) - 1], level)
        return np.sqrt(t_groups**2 * shared_by_seeds + t_seeds**2 * spread.between_seeds)


def _between(totals: Floats) -> Floats:
    count = totals.shape[-1]
    return (totals**2).sum(axis=-1) * count / max(count - 1, 1)
