"""Repeated trials with a majority vote."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench_core.plugin.data import count_of

MOST_CLASSES = 100_000


class MajorityVote:
    """Gives a classifier with a budget its `predict`. Implement `predict_trial`, or for speed `count_votes`."""

    def predict_trial(self, inputs: Any, trial: int) -> NDArray[np.integer]:
        """The label that trial number `trial` gives each input."""
        raise NotImplementedError(f"{type(self).__name__} must implement predict_trial or count_votes")

    def count_votes(self, inputs: Any, budget: int) -> NDArray[np.integer]:
        """Votes of `budget` trials, of shape (inputs, classes). A trial that abstains is counted nowhere."""
        count = count_of(inputs)
        votes = np.zeros((count, 1), dtype=np.int64)
        for trial in range(budget):
            labels = _checked(self.predict_trial(inputs, trial), count)
            votes = np.pad(votes, ((0, 0), (0, max(0, int(labels.max()) + 1 - votes.shape[1]))))
            votes[np.arange(count), labels] += 1
        return votes

    def predict(self, inputs: Any, budget: int = 1) -> NDArray[np.integer]:
        """The class with the most votes; a tie goes to the lowest."""
        return self.count_votes(inputs, budget).argmax(axis=1)


def _checked(given: Any, count: int) -> NDArray[np.int64]:
    labels = np.asarray(given)
    if labels.shape != (count,):
        raise ValueError(
            f"predict_trial must return one label for each of its {count} inputs, not shape {labels.shape}"
        )
    numbers = labels if labels.dtype.kind in "biuf" else np.full(count, np.nan)
    if (strange := ~((numbers >= 0) & (numbers < MOST_CLASSES) & (np.floor(numbers) == numbers))).any():
        raise ValueError(f"predict_trial returned {labels[strange][0]}, but the labels are integers from 0")
    return labels.astype(np.int64)
