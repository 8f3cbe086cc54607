"""Average ranks over datasets, with Friedman's test and Wilcoxon's between each two methods (Demšar 2006)."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bench_core.analysis.across import means
from bench_core.analysis.comparison import holm
from bench_core.analysis.evidence import per_study
from bench_core.analysis.names import frame_of
from bench_core.analysis.sampling import LEVEL
from bench_core.store.study import Study

DIGITS = 12
"""Means that differ only by rounding error are tied."""


class RankTest(NamedTuple):
    """Two methods over all datasets, the better ranked first."""

    first: str
    second: str
    wins: int
    ties: int
    losses: int
    p: float
    p_adjusted: float
    different: bool
    """Only if Friedman's test, too, finds that the methods differ."""


class Ranking(NamedTuple):
    ranks: pd.Series
    """By method, the best first. The best on a dataset has rank 1, and tied methods share the mean of theirs."""
    friedman_p: float
    """NaN for fewer than three methods."""
    tests: list[RankTest]

    def cliques(self) -> list[list[str]]:
        """The longest runs of neighbours in rank of which no two are shown to differ."""
        methods, differing = list(self.ranks.index), {test[:2] for test in self.tests if test.different}
        found, reached = [], 0
        for start in range(len(methods)):
            stop = start + 1
            while stop < len(methods) and differing.isdisjoint((each, methods[stop]) for each in methods[start:stop]):
                stop += 1
            if stop > max(reached, start + 1):
                found.append(methods[start:stop])
                reached = stop
        return found


def rank_methods(scores: pd.DataFrame) -> Ranking:
    """From a frame of methods by datasets, in which higher is better. A method that lacks a score is left out."""
    from scipy import stats  # slow to import

    scores = scores.dropna().round(DIGITS)
    ranks = scores.rank(ascending=False).mean(axis=1).sort_values(kind="stable")
    values, friedman_p = scores.loc[ranks.index].to_numpy(), np.nan
    if len(values) > 2:
        friedman_p = float(stats.friedmanchisquare(*values).pvalue) if np.ptp(values, axis=0).any() else 1.0
    pairs = list(combinations(range(len(values)), 2))
    leads = [(values[first] - values[second]).round(DIGITS) for first, second in pairs]
    p_values = [_signed_rank_p(lead[lead != 0]) for lead in leads]
    some_differ = len(values) < 3 or friedman_p < LEVEL  # Friedman's test needs three methods.
    tests = []
    for pair, lead, p, adjusted in zip(pairs, leads, p_values, holm(p_values).tolist(), strict=True):
        counts = (int(np.sum(np.sign(lead) == sign)) for sign in (1, 0, -1))
        different = some_differ and adjusted < LEVEL
        tests.append(RankTest(*ranks.index[list(pair)], *counts, p, adjusted, different))  # type: ignore[call-arg]
    return Ranking(ranks, friedman_p, tests)


def _signed_rank_p(leads: NDArray[np.float64]) -> float:
    """Wilcoxon's two-sided test, exact with tied leads too: SciPy's takes a second for each pair then."""
    doubled = (2 * pd.Series(np.abs(leads)).rank().to_numpy()).astype(int)
    chances = np.zeros(doubled.sum() + 1)
    chances[0] = 1
    for rank in doubled:
        chances = (chances + np.roll(chances, rank)) / 2
    smaller = min(doubled[leads > 0].sum(), doubled[leads < 0].sum())
    return min(1.0, 2 * float(chances[: smaller + 1].sum()))


@per_study
def ranking(study: Study) -> Ranking:
    return rank_methods(means(study))


def rank_table(study: Study) -> pd.DataFrame:
    """A row for each method with a result on every dataset, the best first, with its test against that one."""
    ranks, friedman_p, _ = ranking(study)
    tests = rank_tests(study).head(max(len(ranks) - 1, 0)).set_index("second")
    return pd.DataFrame(
        {
            "rank": ranks,
            "mean": means(study).mean(axis=1),
            "p_adjusted": tests["p_adjusted"],
            "different": tests["different"].reindex(ranks.index, fill_value=False),
            "friedman_p": friedman_p,
        },
        index=ranks.index,
    ).rename_axis("method")


def rank_tests(study: Study) -> pd.DataFrame:
    """The test of each two methods, with Holm's correction over all of them."""
    return frame_of(RankTest, ranking(study).tests)
