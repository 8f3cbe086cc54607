"""How often an interval on a time holds the median of quiet runs, on a quiet machine and beside other programs."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import pandas as pd
from joblib import cpu_count

import bench_core
from bench_core.analysis import time_table

_STUDY = (
    "classifiers=[exact,wl,lc_invariant,bounded_search,edge_count,spectral,adjacency_mlp]",
    "classifier.bounded_search.budgets=[300,1000]",
    "dataset.nodes=[10,12]",
)
_LOADS = {
    "Quiet": None,
    "A busy loop on each core": "while True: pass",
    "A pass over 256 MiB on each core": "import numpy; x = numpy.ones(2**25)\nwhile True: x += 1",
}
_ROUNDS = 4
_POINT = ["size", "method", "budget", "alone"]


def intervals() -> None:
    runs = [_times(load) for _ in range(_ROUNDS) for load in ("Quiet", *_LOADS)]
    times = pd.concat(runs).fillna({"budget": 0})
    medians = times[times["load"] == "Quiet"].groupby(_POINT)["seconds"].median().rename("median")
    times = times.merge(medians.reset_index())
    print("| Machine | Times | Disturbed | Intervals that hold it | Time over it, 5% to 95% |\n|---|--:|--:|--:|--:|")
    for load, rows in times.groupby("load", sort=False):
        sound = rows[~rows["disturbed"]]
        held = sound["median"].between(sound["low"], sound["high"]).mean()
        low, high = (sound["seconds"] / sound["median"]).quantile([0.05, 0.95])
        print(f"| {load} | {len(rows)} | {len(rows) - len(sound)} | {held:.0%} | {low:.2f} to {high:.2f} |")


def _times(load: str) -> pd.DataFrame:
    with TemporaryDirectory() as folder, _beside(_LOADS[load]):
        bench_core.run_suite("vertex_minor", [*_STUDY, f"output={folder}"])
        study = bench_core.load_study(folder)
        return pd.concat(time_table(study, alone=alone).assign(alone=alone, load=load) for alone in (False, True))


@contextmanager
def _beside(program: str | None) -> Iterator[None]:
    others = [subprocess.Popen([sys.executable, "-c", program]) for _ in range(cpu_count())] if program else []
    try:
        yield
    finally:
        for other in others:
            other.kill()
            other.wait()
