"""The whole default suite on two workers, beside one."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bench_core import load_results
from suites.peers.comparison import Comparison


def comparisons(seed: int) -> Iterator[Comparison]:
    yield Comparison(
        "The default suite on 2 workers, command to report",
        "1 worker",
        1.8,
        ours=partial(_accuracies, seed, "workers=2"),
        theirs=partial(_accuracies, seed, "workers=1"),
        agree=lambda ours, theirs: ours == theirs,
        # A small run compiles everything, and a run of one quick classifier leaves the datasets in the cache for both.
        warm_ours=partial(_accuracies, seed, "dataset.nodes=10", "dataset.pairs=100"),
        warm_peer=partial(_accuracies, seed, "classifiers=[exact]"),
    )


def _accuracies(seed: int, *overrides: str) -> list[float]:
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "bench_core", "suite=vertex_minor", f"seed={seed}", f"output={folder}"]
        subprocess.run([*command, *overrides], check=True, capture_output=True)
        return load_results(Path(folder))["accuracy"].tolist()
