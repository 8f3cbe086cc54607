"""The spectral method of Sureka and Guha, alone (section III-B) and with repeated LC trials (section IV-A)."""

from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray
from sklearn.svm import LinearSVC

from bench_core import InputError, MajorityVote, Metric, compiled, derive_seed
from bench_core.learning import Svm
from bench_graphs.bit_rows import bit, complement_locally
from bench_graphs.classifiers.features import FeatureClassifier
from bench_graphs.containers import GraphPairs, sides
from bench_graphs.features.spectra import laplacian_spectra, spectra_of_bit_rows
from bench_graphs.hashing import combine
from bench_graphs.minors.certificate import apply_step
from bench_graphs.settings import SpectralLcSettings, SpectralSettings

IMAGES_AT_ONCE = 2048


def spectral(settings: SpectralSettings, seed: int) -> FeatureClassifier:
    unused = () if settings.weights else ("weights",)
    return FeatureClassifier(lambda graphs: laplacian_spectra(graphs.without(*unused)), settings, seed)


class SpectralLc(MajorityVote):
    """A trial complements the parent locally at a uniformly random subset of its vertices, in their order.

    The subset depends on the pair, the seed and the trial's number, so a larger budget extends a smaller one.
    """

    def __init__(self, settings: SpectralLcSettings, seed: int) -> None:
        self.settings, self.svm = settings, Svm(settings.kernel, seed)
        self.fit_seed, self.predict_seed = derive_seed(seed, "fit"), derive_seed(seed, "predict")

    def fit(
        self, pairs: GraphPairs, labels: NDArray[np.integer], groups: NDArray | None = None, metric: Metric = "accuracy"
    ) -> SpectralLc:
        images = self.settings.training_images
        self.widths = pairs.parents.max_vertices, pairs.children.max_vertices
        self.classes = int(labels.max()) + 1
        owners, trials = np.divmod(np.arange(len(pairs) * images), images)
        features = self._features(*self._encode(pairs, self.fit_seed), owners, trials)
        self.svm.fit(features, labels[owners], owners if groups is None else groups[owners], metric)
        if self.settings.engine == "library":
            self.library_svm = _as_library_svm(self.svm)
        return self

    def count_votes(self, pairs: GraphPairs, budget: int) -> NDArray[np.integer]:
        votes = np.zeros((len(pairs), self.classes), dtype=np.int64)
        if self.settings.engine == "library":
            return self._vote_with_libraries(pairs, budget, votes)
        encoded = self._encode(pairs, self.predict_seed)
        for start in range(0, len(pairs) * budget, IMAGES_AT_ONCE):
            owners, trials = np.divmod(np.arange(start, min(start + IMAGES_AT_ONCE, len(pairs) * budget)), budget)
            np.add.at(
                votes.ravel(), owners * self.classes + self.svm.predict(self._features(*encoded, owners, trials)), 1
            )
        return votes

    def details(self) -> dict[str, Any]:
        return self.svm.details()

    def _encode(self, pairs: GraphPairs, seed: int) -> tuple[NDArray, NDArray, NDArray]:
        """What all of a pair's trials share: the parent's rows, the random stream and the child's spectrum."""
        rows = pairs.parents.bit_rows(max(self.widths[0], pairs.parents.max_vertices))
        return rows, pairs.hashes(seed), laplacian_spectra(pairs.children.without("weights"), self.widths[1])

    def _features(
        self, rows: NDArray, streams: NDArray, children: NDArray, owners: NDArray, trials: NDArray
    ) -> NDArray:
        images = rows.take(owners, axis=0)
        _complement_subsets(images, _subsets(streams[owners], trials))
        return np.hstack([spectra_of_bit_rows(images)[:, : self.widths[0]], children.take(owners, axis=0)])

    def _vote_with_libraries(self, pairs: GraphPairs, budget: int, votes: NDArray) -> NDArray[np.integer]:
        graphs = zip(*(side.without("weights").to_networkx() for side in sides(pairs)), strict=True)
        for own_votes, (parent, child), stream in zip(votes, graphs, pairs.hashes(self.predict_seed), strict=True):
            child_spectrum = _library_spectrum(child, self.widths[1])
            for subset in _subsets(np.full(budget, stream), np.arange(budget)).tolist():
                image = parent.copy()
                for vertex in parent:
                    if subset >> vertex & 1:
                        apply_step(image, ("lc", vertex))
                features = np.concatenate([_library_spectrum(image, self.widths[0]), child_spectrum])
                own_votes[self.library_svm.predict(features[None])[0]] += 1
        return votes


def _as_library_svm(svm: Svm) -> LinearSVC:
    if len(svm.classes) > 2:
        raise InputError(f"engine=library takes two classes, and the data has {len(svm.classes)}.")
    model = LinearSVC()
    model.classes_, model.coef_, model.intercept_ = svm.classes, svm.weights.T, svm.bias
    return model


def _library_spectrum(graph: nx.Graph, width: int) -> NDArray[np.float64]:
    spectrum = np.zeros(width)
    adjacency = nx.to_numpy_array(graph)  # nx.laplacian_spectrum goes through a sparse matrix, and is far slower.
    spectrum[: len(graph)] = np.linalg.eigvalsh(np.diag(adjacency.sum(axis=1)) - adjacency)[::-1][:width]
    return spectrum


@compiled
def _subsets(streams: NDArray, trials: NDArray) -> NDArray[np.uint64]:
    """Overwrite each stream with the subset of its trial."""
    for index in range(len(streams)):
        streams[index] = combine(streams[index], trials[index])
    return streams


@compiled
def _complement_subsets(images: NDArray, subsets: NDArray) -> None:
    for index in range(len(images)):
        rows = images[index]
        for vertex in range(len(rows)):
            if subsets[index] & bit(vertex):
                complement_locally(rows, vertex)
