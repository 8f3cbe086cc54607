"""Linear interpolation, then ROCKET (Dempster, Petitjean and Webb 2020) with aeon's random convolutions."""

from typing import Any, Self

import numpy as np
from aeon.transformations.collection.convolution_based import Rocket
from numpy.typing import NDArray
from sklearn.linear_model import RidgeClassifierCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from bench_series.series import Floats, Series
from bench_series.settings import RocketSettings

LONGEST_KERNEL = 11


class InterpolatedRocket:
    def __init__(self, settings: RocketSettings, seed: int) -> None:
        self.ridge = RidgeClassifierCV(alphas=np.logspace(-3, 3, 10))
        convolutions = Rocket(n_kernels=settings.kernels, random_state=seed % 2**31)
        self.pipeline = make_pipeline(convolutions, StandardScaler(with_mean=False), self.ridge)

    def fit(self, inputs: Series, labels: NDArray[np.integer]) -> Self:
        self.pipeline.fit(_collection(inputs), labels)
        return self

    def predict(self, inputs: Series) -> NDArray[np.integer]:
        return self.pipeline.predict(_collection(inputs))

    def decision_function(self, inputs: Series) -> Floats:
        return self.pipeline.decision_function(_collection(inputs))

    def details(self) -> dict[str, Any]:
        return {"alpha": float(self.ridge.alpha_), "tried": {"alpha": len(self.ridge.alphas)}}


def _collection(inputs: Series) -> Floats:
    """Shape (series, 1, length). aeon's dilations need a series as long as a kernel, so a shorter one is extended."""
    return np.pad(inputs.interpolated(), ((0, 0), (0, max(0, LONGEST_KERNEL - inputs.length))), mode="edge")[:, None]
