"""The paper's claim, that PNN and SPNN are alike and both above BNN, judged from paired accuracies."""

import math
from typing import NamedTuple

import pandas as pd
from scipy.stats import t

from bench_core.analysis import LEVEL
from bench_papers.verdicts import Verdict

ALIKE_WITHIN = 0.03
"""The paper gives no margin. This is ours."""


class Finding(NamedTuple):
    statement: str
    lead: float
    low: float
    high: float
    masks: int
    verdict: Verdict


def alike(scores: pd.DataFrame, first: str, second: str) -> Finding:
    """`scores` has a row for each fraction and seed. An interval that merely includes zero does not show likeness."""
    lead, low, high, masks = _lead(scores[first] - scores[second])
    within, outside = max(-low, high) < ALIKE_WITHIN, max(low, -high) > ALIKE_WITHIN
    verdict = _verdict(within, outside)
    return Finding(f"{first} and {second} are alike", lead, low, high, masks, verdict)


def above(scores: pd.DataFrame, first: str, second: str) -> Finding:
    """The paper claims a lead only once observations are missing."""
    thinned = scores[scores.index.get_level_values("size") < 1]
    lead, low, high, masks = _lead(thinned[first] - thinned[second])
    verdict = _verdict(low > 0, high <= 0)
    return Finding(f"{first} is above {second}", lead, low, high, masks, verdict)


def overall(findings: list[Finding]) -> Verdict:
    verdicts = {finding.verdict for finding in findings}
    return _verdict(verdicts == {Verdict.HELD}, Verdict.NOT_HELD in verdicts)


def _verdict(shown: bool, refuted: bool) -> Verdict:
    if shown:
        return Verdict.HELD
    return Verdict.NOT_HELD if refuted else Verdict.UNDECIDED


def _lead(differences: pd.Series) -> tuple[float, float, float, int]:
    """The mean and its 95% t interval, which is NaN for fewer than two pairs of masks."""
    mean, count = float(differences.mean()), int(differences.count())
    reach = float(t.ppf(1 - LEVEL / 2, count - 1) * differences.sem()) if count > 1 else math.nan
    return mean, mean - reach, mean + reach, count
