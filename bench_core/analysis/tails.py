"""How unevenly a method's time is spread over its inputs."""

import math

import numpy as np
import pandas as pd

from bench_core.analysis.names import method_name
from bench_core.store.study import Study

_KEYS = ["dataset", "host", "size", "classifier", "variant"]


def tail_table(study: Study) -> pd.DataFrame:
    """For each `uneven` method and size, at its largest budget: the times of all seeds' test inputs, each alone."""
    rows = []
    for key, cells in study.finished.drop_duplicates("cell").groupby(_KEYS)["cell"]:
        seconds = np.sort(np.concatenate([study.cell(cell).input_seconds for cell in cells]))
        if not len(seconds):
            continue
        row = dict(zip(_KEYS, key, strict=True))
        row |= dict(zip(("median", "p90", "p99"), np.quantile(seconds, [0.5, 0.9, 0.99]), strict=True))
        row |= {"inputs": len(seconds), "mean": seconds.mean(), "slowest": seconds[-1]}
        row["slowest_share"] = seconds[-math.ceil(len(seconds) / 100) :].sum() / seconds.sum()
        rows.append(row | {"method": method_name(row["classifier"], row["variant"])})
    return pd.DataFrame(rows)
