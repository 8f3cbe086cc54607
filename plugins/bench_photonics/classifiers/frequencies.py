"""An SVM on how often things happen in many shots of a graph."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from bench_core import Metric, derive_seed, timed
from bench_core.learning import Svm
from bench_photonics.classifiers.recorded import Recorded
from bench_photonics.classifiers.shots import Block, shot_blocks
from bench_photonics.classifiers.workload import Training, gbs_workload
from bench_photonics.settings import ShotSettings

Inputs = Any
"""`Graphs`, `GraphPairs` or `Recorded`."""
Draw = Callable[[NDArray[np.intp], int, int], Iterable[Block]]
"""`draw(rows, shots, turn)`: so many shots of the inputs at `rows`, new in each turn."""


class Described(NamedTuple):
    features: NDArray[np.float64]
    shots: float
    """The mean number drawn for an input."""


class FrequencySvm:
    """Each budget has its own SVM, trained on frequencies that are as noisy."""

    def __init__(
        self,
        describe: Callable[[Inputs, int, Draw], Described],
        new_svm: Callable[[], Svm],
        settings: ShotSettings,
        seed: int,
    ) -> None:
        self.describe, self.new_svm, self.settings, self.seed = describe, new_svm, settings, seed

    def fit(self, inputs: Inputs, labels: NDArray, groups: NDArray | None = None, metric: Metric = "accuracy") -> Self:
        self.svms, self.trainings = {}, {}
        self.facts = {"fit": inputs.fit} if isinstance(inputs, Recorded) else {}
        for budget in sorted({min(each, getattr(inputs, "most_budget", each)) for each in self.settings.budgets}):
            (features, shots), svm = self._described(inputs, budget, "fit"), self.new_svm()
            learning = timed(partial(svm.fit, features, labels, groups, metric))
            self.svms[budget], self.trainings[budget] = svm, Training(len(inputs), shots, learning.seconds)
        return self

    def fit_and_validate(self, inputs: Inputs, labels: NDArray, groups: NDArray | None, metric: Metric) -> float:
        self.fit(inputs, labels, groups, metric)
        return self.svms[max(self.svms)].validation

    def predict(self, inputs: Inputs, budget: int | None = None) -> NDArray[np.integer]:
        budget = budget or max(self.svms)
        return self.svms[self._nearest(budget)].predict(self._described(inputs, budget, "predict").features)

    def decision_function(self, inputs: Inputs, budget: int | None = None) -> NDArray[np.float64]:
        budget = budget or max(self.svms)
        return self.svms[self._nearest(budget)].decision_function(self._described(inputs, budget, "predict").features)

    def workload(self, inputs: Inputs, budget: int) -> dict[str, float]:
        """A decision is taken to need as many shots for each one that it keeps as training did."""
        trained = self._nearest(budget)
        svm, training = self.svms[trained], self.trainings[trained]
        drawn: dict[int, list[Block]] = {}

        def replay(rows: NDArray[np.intp], shots: int, turn: int) -> list[Block]:
            if turn not in drawn:
                drawn[turn] = list(self._draw(inputs, "predict", rows, shots, turn))
            return drawn[turn]

        def after_the_last_shot() -> object:
            return svm.predict(self.describe(inputs, 1, replay).features)

        after_the_last_shot()
        return gbs_workload(inputs, budget * training.shots / trained, after_the_last_shot, training)

    def details(self) -> dict[str, Any]:
        return (
            self.facts
            | self.svms[max(self.svms)].details()
            | {f"{shots} shots": svm.details() for shots, svm in self.svms.items()}
        )

    def _nearest(self, shots: int) -> int:
        return min(self.svms, key=lambda trained: abs(np.log(trained / shots)))

    def _described(self, inputs: Inputs, budget: int, purpose: str) -> Described:
        return self.describe(inputs, budget, partial(self._draw, inputs, purpose))

    def _draw(self, inputs: Inputs, purpose: str, rows: NDArray[np.intp], shots: int, turn: int) -> Iterable[Block]:
        if isinstance(inputs, Recorded):
            return inputs.blocks(shots)
        chosen = inputs if len(rows) == len(inputs) else inputs[rows]
        seed = derive_seed(self.seed, purpose, turn) if turn else derive_seed(self.seed, purpose)
        return shot_blocks(chosen, shots, self.settings, seed)
