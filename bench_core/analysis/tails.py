"""How unevenly a method's time is spread over its inputs."""

import math

import numpy as np
import pandas as pd

from bench_core.analysis.evidence import gather, grouped
from bench_core.store.study import Study


def tail_table(study: Study) -> pd.DataFrame:
    """For each `uneven` method and size, at its largest budget: the times of all seeds' test inputs, each alone."""
    rows = []
    for method in gather(study):
        for host, outcomes in grouped(method.outcomes, lambda outcome: outcome.host).items():
            seconds = np.sort(np.concatenate([outcome.input_seconds for outcome in outcomes]))
            if not len(seconds):
                continue
            row = method.key._asdict() | {"host": host}
            row |= dict(zip(("median", "p90", "p99"), np.quantile(seconds, [0.5, 0.9, 0.99]), strict=True))
            row |= {"inputs": len(seconds), "mean": seconds.mean(), "slowest": seconds[-1]}
            row["slowest_share"] = seconds[-math.ceil(len(seconds) / 100) :].sum() / seconds.sum()
            rows.append(row)
    return pd.DataFrame(rows)
