"""`python -m suites.peers [TOPIC...]`: every engine beside its fastest peer, as a Markdown table of ratios."""

import argparse
import importlib
import os
import pkgutil
import secrets
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

from suites.peers.comparison import Comparison

_ROUNDS = 5
_SECONDS_A_SIDE = 3.0
_ONLY_BY_NAME = ["workers"]
"""It runs the default suite twice."""


def main() -> int:
    found = [each.name for each in pkgutil.iter_modules([str(Path(__file__).parent)]) if each.name != "__main__"]
    known = [name for name in found if "def comparisons(" in Path(__file__).with_name(f"{name}.py").read_text("utf-8")]
    usual = [name for name in known if name not in _ONLY_BY_NAME]
    parser = argparse.ArgumentParser("python -m suites.peers", description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"default: {', '.join(usual)}")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="default: a fresh one")
    options = parser.parse_args()
    if strange := set(options.topics) - set(known):
        parser.error(f"unknown topic {', '.join(strange)}; choose from {', '.join(known)}")

    from bench_core.execution.local import pinned_threads
    from bench_core.execution.provenance import machine

    if (pinned := os.environ | pinned_threads(1)) != os.environ:
        os.execve(sys.executable, sys.orig_argv, pinned)  # NumPy has loaded, and read its number of threads.
    print(f"{machine()['cpu']}, {machine()['cores']} cores, one thread a side, seed {options.seed}\n")
    print("| Work | Peer | Ours | Theirs | Ratio | Target | |\n|---|---|--:|--:|--:|--:|---|")
    agreed = [
        _print_row(comparison)
        for topic in options.topics or usual
        for comparison in importlib.import_module(f"suites.peers.{topic}").comparisons(options.seed)
    ]
    return int(not all(agreed))


def _print_row(comparison: Comparison) -> bool:
    from bench_core.report import format_seconds

    ours, theirs, agree = _race(comparison)
    ratio, target = theirs / ours, comparison.target
    verdict = "OUTPUTS DIFFER" if not agree else "" if target is None else "met" if ratio >= target else "**missed**"
    note = " (scaled)" if comparison.peer_share != 1 else "" if callable(comparison.theirs) else " (modelled)"
    cells = (
        *(comparison.work, comparison.peer, format_seconds(ours), format_seconds(theirs) + note),
        *(_times(ratio), "" if target is None else _times(target), verdict),
    )
    print(f"| {' | '.join(cells)} |", flush=True)
    return agree


def _race(comparison: Comparison) -> tuple[float, float, bool]:
    """Median seconds of each side, timed in turn so that both meet the same machine, and whether they agree."""
    (comparison.warm_ours or comparison.ours)()
    sides = [comparison.ours]
    if callable(comparison.theirs):
        (comparison.warm_peer or comparison.theirs)()
        sides.append(comparison.theirs)
    samples: list[list[float]] = [[] for _ in sides]
    outputs: list[Any] = [None, None]
    for _ in range(_ROUNDS):
        for at, side in enumerate(sides):
            if sum(samples[at]) < _SECONDS_A_SIDE:
                outputs[at] = _sample(side, samples[at])
    theirs = median(samples[1]) / comparison.peer_share if callable(comparison.theirs) else comparison.theirs
    return median(samples[0]), theirs, bool(comparison.agree(*outputs))


def _sample(call: Callable[[], Any], samples: list[float]) -> Any:
    """Add a few samples of a short call, or one of a long call."""
    began = perf_counter()
    for _ in range(20):
        output = None  # Freed off the clock.
        start = perf_counter()
        output = call()
        samples.append(perf_counter() - start)
        if perf_counter() - began > 0.05:
            break
    return output


def _times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.3g}×"


if __name__ == "__main__":
    sys.exit(main())
