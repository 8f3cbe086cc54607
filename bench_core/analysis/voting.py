"""What a majority vote would achieve if its trials were independent, and how many trials each example needs."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import bdtrik, betainc, erfcinv

from bench_core.analysis.evidence import gather, per_study
from bench_core.analysis.names import Key, frame_of
from bench_core.analysis.sampling import Floats
from bench_core.analysis.targets import targets_of
from bench_core.store.study import Study


class Vote(NamedTuple):
    """The trials that one method needs for a target, counting those that abstain."""

    key: Key
    target: float
    budget: int
    """The number of trials from which the rest is estimated."""
    one_trial: float
    """The share of right votes among those cast."""
    cast: float
    """Votes for each unit of budget."""
    pooled: bool
    """True if votes come at a steady rate, as when each takes many shots; false if trials abstain at random."""
    estimate: float
    exact: float
    example_mean: float
    """Each example's own count, averaged over those that converge."""
    example_median: float
    never: float
    """The share of examples whose right class is not ahead, so that no number of trials helps."""

    def predicted_accuracy(self, budget: int) -> float:
        """What the majority would achieve at this budget if its votes were independent."""
        if self.pooled:
            return 1 - float(vote_error(self.one_trial, max(round(budget * self.cast), 1)))
        return 1 - vote_error_with_abstentions(self.one_trial, self.cast, budget)


def vote_error(one_trial: ArrayLike, trials: ArrayLike) -> Floats:
    """The chance that the majority of independent trials is wrong, each right with probability `one_trial`.

    A coin breaks ties, which makes an even number of trials as good as one fewer.
    """
    majority = (np.asarray(trials) + 1) // 2
    return np.where(majority > 0, betainc(majority, majority, 1 - np.asarray(one_trial, dtype=np.float64)), 0.5)


def vote_error_with_abstentions(one_trial: float, cast: float, trials: int) -> float:
    """`vote_error` where each trial votes only with probability `cast`."""
    if cast >= 1:
        return float(vote_error(one_trial, trials))
    # The mean over evenly spaced quantiles of the number of votes, so that the cost does not grow with the trials.
    votes = np.ceil(bdtrik((np.arange(200) + 0.5) / 200, trials, cast) - 1e-9)
    return float(vote_error(one_trial, votes).mean())


def trials_estimate(one_trial: ArrayLike, target: float) -> Floats:
    """The normal approximation n = k² / 2ε², with ε = `one_trial` - ½ and k = erfcinv(2 (1 - `target`))."""
    edge = np.asarray(one_trial, dtype=np.float64) - 0.5
    k = max(erfcinv(2 * (1 - target)), 0.0)
    return np.where(edge > 0, k**2 / (2 * np.where(edge > 0, edge, 1.0) ** 2), np.inf)


def trials_needed(one_trial: ArrayLike, target: float) -> Floats:
    """The fewest independent trials whose majority is right with probability `target`; infinite if none will do."""
    one_trial = np.asarray(one_trial, dtype=np.float64)
    # Bisect on the size of the majority. Hoeffding's inequality gives a number of trials that is surely enough.
    possible = (one_trial > 0.5) & (target < 1)
    edge = np.where(possible, one_trial - 0.5, 0.5)
    too_few = np.zeros_like(one_trial)
    enough = np.ceil(-np.log(max(1 - target, 1e-300)) / (4 * np.maximum(edge, 1e-7) ** 2)) + 1
    while (enough - too_few > 1).any():
        middle = np.ceil((too_few + enough) / 2)
        suffices = vote_error(one_trial, 2 * middle - 1) <= 1 - target + 1e-15
        too_few, enough = np.where(suffices, too_few, middle), np.where(suffices, middle, enough)
    return np.where(one_trial >= target, 1.0, np.where(possible, 2 * enough - 1, np.inf))


def voting_table(study: Study, target: float | None = None) -> pd.DataFrame:
    """For each method that votes, the trials needed for `target`, by default the study's highest.

    `estimate` and `exact` treat all trials as independent draws at the mean accuracy. The `example_` columns use each
    example's own share of right votes, against its strongest rival class.
    """
    return frame_of(Vote, votes(study, targets_of(study)[-1] if target is None else target))


@per_study
def votes(study: Study, target: float) -> list[Vote]:
    """The rows of `voting_table`."""
    rows = []
    for method in gather(study):
        tallies = [outcome.votes for outcome in method.outcomes if outcome.votes is not None]
        if not tallies:
            continue
        right, rival, total = np.concatenate(tallies, axis=1)
        budget = method.budgets[-1] or 1
        one_trial, cast = (right.sum() / total.sum(), total.mean() / budget) if total.any() else (np.nan, 0.0)
        ahead = right > rival
        contested = (right + rival)[ahead]
        shares, index = np.unique(right[ahead] / contested, return_inverse=True)
        own = trials_needed(shares, target)[index] * budget / contested
        per_vote = 1 / cast if cast else np.inf
        rows.append(
            Vote(
                method.key, target, budget, one_trial, cast,
                pooled=bool(total.var() < total.mean() * (1 - cast) / 10),
                estimate=float(trials_estimate(one_trial, target)) * per_vote,
                exact=float(trials_needed(one_trial, target)) * per_vote,
                example_mean=own.mean() if len(own) else np.nan,
                example_median=float(np.median(own)) if len(own) else np.nan,
                never=1 - ahead.mean(),
            )
        )  # fmt: skip
    return rows
