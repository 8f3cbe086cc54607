"""The control: boosted trees on seven numbers for each channel, which say nothing of when a value was observed."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from bench_core import Metric, NoSettings, compiled
from bench_core.learning import BoostedTrees
from bench_series.scaling import Scaling
from bench_series.series import Floats, Series

SUMMARIES = ("first", "last", "least", "most", "mean", "spread", "count")


class Summaries:
    def __init__(self, settings: NoSettings, seed: int) -> None:
        self.trees = BoostedTrees(seed)

    def fit(
        self, inputs: Series, labels: NDArray[np.integer], groups: NDArray | None = None, metric: Metric = "accuracy"
    ) -> Self:
        self.scaling = Scaling.of(inputs)  # The trees work in single precision, and take close values for equal.
        self.trees.fit(summarise(self.scaling(inputs)), labels, groups, metric)
        return self

    def predict(self, inputs: Series) -> NDArray[np.integer]:
        return self.trees.predict(summarise(self.scaling(inputs)))

    def predict_proba(self, inputs: Series) -> Floats:
        return self.trees.predict_proba(summarise(self.scaling(inputs)))

    def details(self) -> dict[str, Any]:
        return self.trees.details()


def summarise(series: Series) -> Floats:
    """The `SUMMARIES` of each channel in turn. Those of an empty one are 0, which is the mean once it is scaled."""
    rows = np.zeros((len(series.counts), len(SUMMARIES)))
    _summarise(series.offsets, series.values, rows)
    return rows.reshape(len(series), len(series.channels) * len(SUMMARIES))


@compiled
def _summarise(offsets: NDArray[np.int64], values: Floats, rows: Floats) -> None:
    for track in range(len(rows)):
        own = values[offsets[track] : offsets[track + 1]]
        if len(own):
            found = (own[0], own[-1], own.min(), own.max(), own.mean(), own.std(), float(len(own)))
            for place, summary in enumerate(found):
                rows[track, place] = summary
