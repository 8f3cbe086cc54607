"""How unevenly a method's time is spread over its inputs."""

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
            slowest_totals = np.append(0, seconds[::-1].cumsum())  # 1% of the inputs need not be a whole number.
            in_slowest = np.interp(len(seconds) / 100, np.arange(len(slowest_totals)), slowest_totals)
            row["slowest_share"] = in_slowest / seconds.sum()
            rows.append(row)
    return pd.DataFrame(rows)
