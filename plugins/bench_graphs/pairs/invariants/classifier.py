"""The classifier `lc_invariant`."""

import numpy as np
from numpy.typing import NDArray
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import GradientBoostingClassifier

from bench_core import NoSettings
from bench_graphs.containers import GraphPairs
from bench_graphs.pairs.invariants.features import pair_features


class LcInvariant:
    """Boosted trees on invariants of both graphs under local complementation."""

    def __init__(self, settings: NoSettings, seed: int) -> None:
        self.seed = seed

    def fit(self, inputs: GraphPairs, labels: NDArray[np.integer]) -> LcInvariant:
        features = pair_features(inputs)
        # Columns that only larger graphs use would thin out each split's sample of columns.
        self.varying = np.ptp(features, axis=0) > 0
        self.model = DummyClassifier()
        if self.varying.any() and len(np.unique(labels)) > 1:
            self.model = GradientBoostingClassifier(max_depth=4, max_features=0.2, random_state=self.seed)
        self.model.fit(features[:, self.varying], labels)
        return self

    def predict(self, inputs: GraphPairs) -> NDArray[np.integer]:
        return self.model.predict(pair_features(inputs)[:, self.varying])

    def predict_proba(self, inputs: GraphPairs) -> NDArray[np.float64]:
        return self.model.predict_proba(pair_features(inputs)[:, self.varying])
