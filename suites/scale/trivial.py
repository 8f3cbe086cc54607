"""A plugin whose cells do nothing, so that what they cost is the framework's."""

from typing import Any

import numpy as np

import bench_core


@bench_core.dataset("trivial", kind="trivial", size="size", cache=True)
def trivial(size: int = 1, seed: int = 0) -> bench_core.Data:
    labels = np.arange(40) % 2
    inputs = labels + np.random.default_rng(seed).normal(size=40)
    return bench_core.Data(inputs, labels, [bench_core.Split(np.arange(20), np.arange(20, 40))])


@bench_core.classifier("threshold", kinds="trivial")
class Threshold:
    cut: float = 0.5

    def fit(self, inputs: Any, labels: Any) -> None:
        pass

    def predict(self, inputs: Any) -> Any:
        return inputs > self.cut
