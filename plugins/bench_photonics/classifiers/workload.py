"""The classical stages around a device's shots. They are timed on the classical methods' clock."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from bench_core import measure
from bench_graphs import GraphPairs, Graphs, sides
from bench_photonics.classifiers.shots import same_sizes
from bench_photonics.sampling.encoding import factorise

MOST_TIMED_MODES = 1000


class Training(NamedTuple):
    """What one fit asks of a device, and the measured time of learning from its shots."""

    inputs: int
    shots: float
    svm_seconds: float


def gbs_workload(
    inputs: Graphs | GraphPairs, shots: float, tail: Callable[[], object], training: Training
) -> dict[str, float]:
    """Means over the inputs. `tail` is the work after the last shot; the rest is done while the device runs."""
    return {
        "shots": shots,
        "modes": float(np.max([graphs.vertex_counts for graphs in sides(inputs)], axis=0).mean()),
        "svm_seconds": measure(tail).seconds / len(inputs),
        "training_inputs": training.inputs,
        "training_shots": training.shots,
        "training_svm_seconds": training.svm_seconds,
    }


def probe_takagi(
    settings: Any, estimator: Any, inputs: Graphs | GraphPairs, labels: Any, budgets: Sequence[int]
) -> list[dict[str, float]]:
    """The time to decompose all graphs of an input, which only a device needs."""
    seconds = sum(map(_takagi_seconds, sides(inputs))) / len(inputs)
    return [{"takagi_seconds": seconds} for _ in budgets]


def _takagi_seconds(graphs: Graphs) -> float:
    """Graphs past `MOST_TIMED_MODES` would take minutes, so a random graph of that size is timed and scaled."""
    large = graphs.vertex_counts > MOST_TIMED_MODES
    small = graphs[~large]
    stacks = [small[members] for members in same_sizes(small)]  # Our batching is off the device's clock.
    seconds = measure(lambda: _decompose(stacks)).seconds
    if large.any():
        edges = np.triu(np.random.default_rng(0).random((MOST_TIMED_MODES,) * 2) < 0.01, 1)
        matrix = (edges | edges.T).astype(np.float64)
        seconds += measure(lambda: factorise(matrix)).seconds * np.sum((graphs.vertex_counts[large] / len(matrix)) ** 3)
    return float(seconds)


def _decompose(stacks: list[Graphs]) -> None:
    for stack in stacks:
        factorise(stack.adjacency())
