"""Linear interpolation, then aeon's random convolutions and a ridge classifier."""

from typing import Any, Self

import numpy as np
from aeon.transformations.collection.convolution_based import MiniRocket, Rocket
from numpy.typing import NDArray
from sklearn.linear_model import RidgeClassifierCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from bench_core import Metric
from bench_series.scaling import Scaling
from bench_series.series import Floats, Series
from bench_series.settings import MiniRocketSettings, RocketSettings

LONGEST_KERNEL = 11


class InterpolatedRocket:
    """ROCKET (Dempster, Petitjean and Webb 2020)."""

    def __init__(self, settings: RocketSettings | MiniRocketSettings, seed: int) -> None:
        self.kernels, self.seed = settings.kernels, seed % 2**31

    def convolutions(self, channels: int) -> Any:
        # aeon would normalise each channel of each series, which erases how the channels' levels differ.
        return Rocket(n_kernels=self.kernels, normalise=channels == 1, random_state=self.seed)

    def fit(self, inputs: Series, labels: NDArray[np.integer], metric: Metric = "accuracy") -> Self:
        self.scaling = Scaling.of(inputs)
        weights = "balanced" if metric == "balanced_accuracy" else None
        self.ridge = RidgeClassifierCV(alphas=np.logspace(-3, 6, 19), class_weight=weights)
        scaler = StandardScaler(with_mean=False)
        self.pipeline = make_pipeline(self.convolutions(len(inputs.channels)), scaler, self.ridge)
        self.pipeline.fit(self._collection(inputs), labels)
        return self

    def predict(self, inputs: Series) -> NDArray[np.integer]:
        return self.pipeline.predict(self._collection(inputs))

    def decision_function(self, inputs: Series) -> Floats:
        return self.pipeline.decision_function(self._collection(inputs))

    def details(self) -> dict[str, Any]:
        return {"alpha": float(self.ridge.alpha_), "tried": {"alpha": len(self.ridge.alphas)}}

    def _collection(self, inputs: Series) -> Floats:
        """aeon's dilations need a series as long as a kernel, so a shorter one is extended."""
        rows = self.scaling(inputs).interpolated().reshape(-1, len(inputs.channels), inputs.length)
        if inputs.length >= LONGEST_KERNEL:
            return rows
        return np.pad(rows, ((0, 0), (0, 0), (0, LONGEST_KERNEL - inputs.length)), mode="edge")


class InterpolatedMiniRocket(InterpolatedRocket):
    """MINIROCKET (Dempster, Schmidt and Webb 2021)."""

    def convolutions(self, channels: int) -> Any:
        return MiniRocket(n_kernels=self.kernels, random_state=self.seed)
