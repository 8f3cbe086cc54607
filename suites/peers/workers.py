"""The whole default suite on two workers, beside one."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from bench_core import load_results
from suites.peers.comparison import Comparison


def comparisons(seed: int) -> Iterator[Comparison]:
    yield Comparison(
        "The default suite on 2 workers, command to report",
        "1 worker",
        1.8,
        ours=partial(_accuracies, seed, "two-workers", "workers=2"),
        theirs=partial(_accuracies, seed, "one-worker", "workers=1"),
        agree=lambda ours, theirs: ours == theirs,
        # A small run compiles everything, and a run of one quick classifier leaves the datasets in the cache for both.
        warm_ours=partial(_accuracies, seed, "warm-up", "dataset.nodes=10", "dataset.pairs=100"),
        warm_peer=partial(_accuracies, seed, "warm-up", "classifiers=[exact]"),
    )


def _accuracies(seed: int, name: str, *overrides: str) -> list[float]:
    """The run stays in results/bench/NAME, where the one with a single worker has undisturbed timings."""
    folder = f"results/bench/{name}"
    command = [
        sys.executable,
        "-m",
        "bench_core",
        "suite=vertex_minor",
        f"seed={seed}",
        f"output={folder}",
        "rerun=true",
    ]
    subprocess.run([*command, *overrides], check=True, capture_output=True)
    return load_results(folder)["accuracy"].tolist()
