"""Linear interpolation, then an RBF support vector machine."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from bench_core import Metric, NoSettings
from bench_core.learning import Svm
from bench_series.scaling import Scaling
from bench_series.series import Series


class InterpolatedSvm:
    def __init__(self, settings: NoSettings, seed: int) -> None:
        self.svm = Svm("rbf", seed, standardise=False)

    def fit(
        self, inputs: Series, labels: NDArray[np.integer], groups: NDArray | None = None, metric: Metric = "accuracy"
    ) -> Self:
        self.scaling = Scaling.of(inputs)
        self.svm.fit(self._rows(inputs), labels, groups, metric)
        return self

    def predict(self, inputs: Series) -> NDArray[np.integer]:
        return self.svm.predict(self._rows(inputs))

    def decision_function(self, inputs: Series) -> NDArray[np.float64]:
        return self.svm.decision_function(self._rows(inputs))

    def details(self) -> dict[str, Any]:
        return self.svm.details()

    def _rows(self, inputs: Series) -> NDArray[np.float64]:
        return self.scaling(inputs).interpolated().reshape(len(inputs), len(inputs.channels) * inputs.length)
