"""The paper's study at one size, from drawing the pairs to the accuracies, beside a plain script."""

from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from itertools import count
from tempfile import TemporaryDirectory

import pandas as pd

from bench_core import run_suite
from bench_graphs import find_vertex_minor
from suites.peers.comparison import Comparison
from suites.peers.plain_study import Pair, run_study

VERTICES, PAIRS, TRIALS, SHOTS = 10, 1000, 31, 1001
PEER_PAIRS = 16
"""The script's labels and shots, which are nearly all of its time, are linear in the pairs."""
PAPERS_METHODS_ONLY = (
    "classifiers=[graphlet,shortest_path,wl,adjacency_mlp,spectral,spectral_lc,gbs]",
    *(f"classifier.{name}.variants.default=null" for name in ("graphlet", "shortest_path", "wl")),
    "classifier.spectral.variants.rbf=null",
    "classifier.spectral_lc.variants.library=null",
    "classifier.gbs.variants.fair=null",
    f"classifier.spectral_lc.budgets=[{TRIALS}]",
    f"classifier.gbs.budgets=[{SHOTS}]",
)


def comparisons(seed: int) -> Iterator[Comparison]:
    seeds = count(seed)  # A new one for each run, so that none finds its pairs in the cache.
    yield Comparison(
        f"The study at {VERTICES} vertices: {PAIRS:,} pairs, {TRIALS} trials, {SHOTS:,} shots",
        "a plain script",
        100,
        lambda: _run(PAIRS, next(seeds)),
        lambda: run_study(VERTICES, PEER_PAIRS, TRIALS, SHOTS, seed),
        _agree,
        peer_share=PEER_PAIRS / PAIRS,
        warm_ours=lambda: _run(40, next(seeds)),
        warm_peer=lambda: run_study(7, PEER_PAIRS, 1, 1, seed),
    )


def _run(pairs: int, seed: int) -> pd.DataFrame:
    """Our side also starts its guarded processes, repeats its timings and writes the report."""
    with TemporaryDirectory() as folder, redirect_stdout(StringIO()), redirect_stderr(StringIO()):
        sizes = f"dataset.nodes={VERTICES}", f"dataset.pairs={pairs}"
        return run_suite(
            "vertex_minor", [*PAPERS_METHODS_ONLY, *sizes, f"seed={seed}", "workers=1", f"output='{folder}'"]
        )


def _agree(results: pd.DataFrame, script: tuple[list[Pair], dict[str, float]]) -> bool:
    """The same methods finish, and the labels are the same. The script's few test pairs say little of accuracy."""
    pairs, accuracies = script
    return sorted(results.loc[results["status"] == "ok", "classifier"]) == sorted(accuracies) and all(
        (find_vertex_minor(pair.parent, pair.child) is not None) == pair.is_minor for pair in pairs
    )
