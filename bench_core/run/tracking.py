"""The one function that asv benchmarks call. They run against older commits too, so its results keep their shape."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from os import PathLike
from tempfile import TemporaryDirectory
from typing import Any

from bench_core.analysis import scaling_table, time_to_target
from bench_core.config.composing import load_config
from bench_core.config.overrides import quoted
from bench_core.execution.local import LocalPool
from bench_core.plan.planning import plan
from bench_core.plugin.registry import discover
from bench_core.run.runner import run
from bench_core.store.records import Status
from bench_core.store.study import Study

_Sample = tuple[str, float | None, str, Any]


def track(
    suite: str,
    classifier: str,
    overrides: Iterable[str] = (),
    *,
    repeats: int = 3,
    plugins: Iterable[str | PathLike[str]] = (),
) -> list[dict[str, Any]]:
    """Run one classifier of a suite `repeats` times, one cell at a time and past any stored result.

    Each item has `variant`, `size`, `metric` and `samples`, one sample from each repeat. The metrics, at the largest
    budget and as means over seeds, are `error`, `decision_seconds`, `latency_seconds`, `fit_seconds`,
    `peak_memory_bytes`, `device_seconds` (modelled), `seconds_to_0.9` and so on for each target, and, with no size,
    `scaling_exponent`.
    What does not apply or is not reached is left out. A failed cell has the one metric `failure`, with its messages.
    The list is empty if this version lacks the suite or the classifier, or this machine a library that it needs.
    """
    registry = discover(plugins)
    if not registry.broken and (suite not in registry.suites or classifier not in registry.classifiers):
        return []
    if registry.classifiers[classifier].lacks():
        return []
    config = load_config(registry, [f"suite={quoted(suite)}", "workers=1", *overrides])
    samples: dict[tuple[str, float | None, str], list[Any]] = defaultdict(list)
    with TemporaryDirectory() as folder, LocalPool() as pool:
        planned = plan(registry, replace(config, classifiers=(classifier,), output=folder, rerun=True))
        for _ in range(repeats):
            for variant, size, metric, value in _samples(run(registry, planned, report=False, pool=pool)):
                if isinstance(value, str) or math.isfinite(value):
                    samples[variant, size, metric].append(value)
    return [
        {"variant": variant, "size": size, "metric": metric, "samples": values}
        for (variant, size, metric), values in samples.items()
    ]


def _samples(study: Study) -> Iterator[_Sample]:
    for _, rows in study.results.groupby(["variant", "size"], dropna=False):
        place = rows["variant"].iloc[0], float(rows["size"].iloc[0])
        if (failed := rows["status"] != Status.OK).any():
            yield *place, "failure", "{status}: {message}".format(**rows[failed].iloc[0])
            continue
        final = rows.groupby("cell").tail(1)
        yield *place, "error", round(1 - float(final["accuracy"].mean()), 9)
        for metric in ("decision_seconds", "latency_seconds", "fit_seconds", "peak_memory_bytes", "device_seconds"):
            yield *place, metric, float(final[metric].mean())
    for row in time_to_target(study).to_dict("records"):
        yield row["variant"], float(row["size"]), f"seconds_to_{row['target']:g}", float(row["seconds"])
    for row in scaling_table(study).to_dict("records"):
        yield row["variant"], None, "scaling_exponent", round(float(row["exponent"]), 3)
