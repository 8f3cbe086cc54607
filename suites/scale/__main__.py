"""`python -m suites.scale [cells] [memory] [intervals]`: what the framework costs, and how far its times repeat."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from bench_core import load_results
from suites.scale.intervals import intervals

_HERE = Path(__file__).parent
_TRIVIAL = (f"--plugin={_HERE / 'trivial.py'}", f"--config-dir={_HERE}", "suite=trivial", "workers=1")
_TENFOLD = {
    "10,000 pairs, every classifier": ["dataset.pairs=10000"],
    "Ten times the shots (1,000,000), the GBS classifiers": [
        "classifiers=[gbs,gbs_orbit]",
        "classifier.gbs.budgets=[1000001]",
        "classifier.gbs.variants.fair.budgets=[1000001]",
        "classifier.gbs_orbit.budgets=[1000000]",
    ],
}


def cells() -> None:
    print("| Trivial cells, one worker | Plan | First run | Resume | Report |\n|--:|--:|--:|--:|--:|")
    first_runs = {}
    for count in (1_000, 10_000):
        with TemporaryDirectory() as folder:
            run = (*_TRIVIAL, f"seeds={count // 100}", f"output={folder}/out")
            steps = [(*run, "dry_run=true"), run, run, ("report", f"{folder}/out")]
            costs = [_command(*step, cache=f"{folder}/cache") for step in steps]
        first_runs[count] = costs[1][0]
        print(f"| {count:,} | {' | '.join(f'{seconds:.1f} s, {mib:.0f} MiB' for seconds, mib in costs)} |", flush=True)
    print(f"\nEach further cell adds {(first_runs[10_000] - first_runs[1_000]) / 9_000 * 1e3:.1f} ms, all told.\n")


def memory() -> None:
    print("| At 12 vertices | Time | Largest worker |\n|---|--:|---|")
    for title, overrides in _TENFOLD.items():
        with TemporaryDirectory() as folder:
            seconds, _ = _command("suite=vertex_minor", "dataset.nodes=12", f"output={folder}", *overrides)
            largest = load_results(folder).nlargest(1, "peak_memory_bytes").iloc[0]
        gib = largest["peak_memory_bytes"] / 2**30
        print(f"| {title} | {seconds:.0f} s | {gib:.2f} GiB (`{largest['classifier']}`) |", flush=True)


def _command(*arguments: str, cache: str | None = None) -> tuple[float, float]:
    """The seconds that the command takes, and the peak MiB of its largest process."""
    environment = os.environ | ({"BENCH_CORE_CACHE": cache} if cache else {})
    start = perf_counter()
    command = [sys.executable, "-m", "bench_core", *arguments]
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    messages = process.stderr.read() if process.stderr else ""
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(messages)
    return perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


if __name__ == "__main__":
    for part in sys.argv[1:] or ["cells", "memory", "intervals"]:
        {"cells": cells, "memory": memory, "intervals": intervals}[part]()
