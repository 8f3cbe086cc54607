"""Nested cross-validation of `wl`, from the command to the report: beside a plain script, and on one worker."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bench_core import load_results
from suites.peers.comparison import Comparison
from suites.peers.tu_sets import available

SCRIPT = Path(__file__).with_name("plain_nested.py")
MOST_DIFFERENCE = 0.03
"""The two sides deal their own folds."""


def comparisons(seed: int) -> Iterator[Comparison]:
    for stem in available("IMDB-BINARY", "NCI1"):
        ours, warm = partial(_ours, stem, seed), partial(_ours, stem, seed, folds=2)
        yield Comparison(
            f"Nested WL on {stem.name}, command to report, 2 cores",
            "GraKeL with GridSearchCV",
            10,
            ours,
            partial(_theirs, stem, seed),
            lambda ours, theirs: abs(ours - theirs) < MOST_DIFFERENCE,
            warm_ours=warm,
            warm_peer=tuple,
        )
        if stem.name == "NCI1":
            work = "Nested WL on NCI1, command to report, 2 workers"
            alone = partial(ours, workers=1)
            yield Comparison(work, "1 worker", 1.8, ours, alone, float.__eq__, warm_ours=tuple, warm_peer=tuple)


def _ours(stem: Path, seed: int, workers: int = 2, folds: int = 10) -> float:
    """As in the script, edge labels are not read, and copies of a graph may fall in different folds."""
    command = [sys.executable, "-m", "bench_core", "suite=graph_classification", "classifiers=[wl]", "control=null"]
    command += [f"dataset.path='{stem.parent}'", "dataset.edge_labels=false", "dataset.copies=apart"]
    with TemporaryDirectory() as folder:
        settings = [f"seed={seed}", f"output='{folder}'", f"workers={workers}", f"dataset.folds={folds}"]
        subprocess.run([*command, *settings], check=True, capture_output=True)
        return float(load_results(folder)["accuracy"].item())


def _theirs(stem: Path, seed: int) -> float:
    command = [sys.executable, "-P", str(SCRIPT), stem.name, str(seed)]
    return float(subprocess.run(command, cwd=stem.parent.parent, check=True, capture_output=True).stdout)
