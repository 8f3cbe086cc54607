"""Any GraKeL kernel, with the shared SVM."""

import inspect
from collections.abc import Iterator
from copy import copy
from itertools import pairwise
from typing import Any

import grakel.kernels
import numpy as np
from grakel.kernels import Kernel
from numpy.typing import NDArray

from bench_core import InputError, Metric, unknown
from bench_core.learning import Svm
from bench_graphs.containers import GraphPairs, Graphs, sides
from bench_graphs.grakel_inputs import base_of, folded_name, read_by
from bench_graphs.settings import WL_ITERATIONS, GrakelSettings

KERNELS: dict[str, Any] = {
    name: kernel for name, kernel in vars(grakel.kernels).items() if inspect.isclass(kernel) and kernel != Kernel
}
INHERITED = ("normalize", "verbose", "n_jobs")
ENTRIES_AT_ONCE = 4_000_000
"""GraKeL holds about ten copies of the kernel values that it is asked for, so larger matrices come in strips."""


class GrakelClassifier:
    """The kernel of two pairs is that of their parents plus that of their children, as for joined vectors.

    Normalisation is done here, because GraKeL's hides a NaN as 0.
    """

    def __init__(self, settings: GrakelSettings, seed: int) -> None:
        self.settings, self.seed, self.svm = settings, seed, Svm("precomputed", seed)

    def fit(
        self, inputs: Graphs | GraphPairs, labels: NDArray, groups: NDArray | None = None, metric: Metric = "accuracy"
    ) -> GrakelClassifier:
        self.kernels = [build_kernel(self.settings, self.seed) for _ in sides(inputs)]
        self.scales = []
        self.colours = np.unique(np.concatenate([side.colours() for side in sides(inputs)]))
        total = np.zeros((len(inputs), len(inputs)))
        for kernel, side in zip(self.kernels, sides(inputs), strict=True):
            gram = self._gram(kernel, self._convert(side))
            self.scales.append(self._scale(gram.diagonal()))
            gram *= self.scales[-1]
            gram *= self.scales[-1][:, None]
            total += gram
            del gram
        self.strip = _strip(len(inputs))
        self.svm.fit(total, labels, groups, metric)
        return self

    def fit_and_validate(
        self, inputs: Graphs | GraphPairs, labels: NDArray, groups: NDArray | None, metric: Metric
    ) -> float:
        return self.fit(inputs, labels, groups, metric).svm.validation

    def predict(self, inputs: Graphs | GraphPairs) -> NDArray[np.integer]:
        return np.concatenate([self.svm.predict(gram) for gram in self._strips(inputs)])

    def decision_function(self, inputs: Graphs | GraphPairs) -> NDArray[np.float64]:
        return np.concatenate([self.svm.decision_function(gram) for gram in self._strips(inputs)])

    def _strips(self, inputs: Graphs | GraphPairs) -> Iterator[NDArray[np.float64]]:
        for rows in np.split(np.arange(len(inputs)), range(self.strip, len(inputs), self.strip)):
            yield self._against_training(inputs[rows])

    def _gram(self, kernel: Kernel, graphs: list[list[Any]]) -> NDArray[np.float64]:
        if (strip := _strip(len(graphs))) >= len(graphs):
            return self._finite(kernel.fit_transform(graphs)).copy()  # A kernel may keep a view of the diagonal.
        kernel.fit(graphs)
        gram = np.empty((len(graphs), len(graphs)))
        for start in range(0, len(graphs), strip):
            gram[start : start + strip] = self._finite(_disposable(kernel).transform(graphs[start : start + strip]))
        return gram

    def _against_training(self, inputs: Graphs | GraphPairs) -> NDArray[np.float64]:
        total: Any = 0.0
        for fitted, scale, side in zip(self.kernels, self.scales, sides(inputs), strict=True):
            kernel = _disposable(fitted)
            gram = self._finite(kernel.transform(self._convert(side)))
            own = self._scale(kernel.diagonal()[1]) if self.settings.normalise else np.ones(1)
            total = total + gram * scale * own[:, None]
        return total

    def details(self) -> dict[str, Any]:
        return self.svm.details()

    def _convert(self, graphs: Graphs) -> list[list[Any]]:
        used = read_by(self.settings)
        vertices = None
        if "attributes" in used:
            one_hot = graphs.attributes is None
            vertices = list(1.0 * (graphs.colours()[:, None] == self.colours) if one_hot else graphs.attributes.copy())  # type: ignore[union-attr]
        return to_grakel(graphs if "weights" in used else graphs.without("weights"), vertices, "edge_labels" in used)

    def _finite(self, values: Any) -> NDArray[np.float64]:
        if not np.isfinite(values).all():
            raise InputError(f"GraKeL's {self.settings.kernel} returned NaN or infinity; try other options.")
        return np.asarray(values, dtype=np.float64)

    def _scale(self, self_similarities: Any) -> NDArray[np.float64]:
        values = np.ravel(self._finite(self_similarities))
        if (lowest := values.min()) < 0:
            raise InputError(
                f"GraKeL's {self.settings.kernel} gave a graph the negative self-similarity {lowest:.3g}, so it is no "
                "kernel on this data; try other options."
            )
        return 1 / np.sqrt(np.where(values > 0, values, np.inf)) if self.settings.normalise else np.ones(1)


def build_kernel(settings: GrakelSettings, seed: int) -> Kernel:
    spelled = {name.lower(): name for name in KERNELS}.get(folded_name(settings.kernel))
    if spelled is None:
        raise unknown("GraKeL kernel", settings.kernel, KERNELS)
    accepted = set(inspect.signature(KERNELS[spelled]).parameters) - {"normalize"}
    for option in settings.options.keys() - accepted:
        raise unknown(f"option of {spelled}", option, accepted)
    defaults = {"random_state": seed} if "random_state" in accepted else {}
    if spelled == "WeisfeilerLehman":
        defaults["n_iter"] = WL_ITERATIONS
    options = defaults | settings.options
    if base := base_of(settings):  # GraKeL's frameworks take a class and its arguments.
        kernel = build_kernel(base, seed)
        own = {name: each for name, each in kernel.get_params(deep=False).items() if name not in INHERITED}
        options["base_graph_kernel"] = type(kernel), own
    return KERNELS[spelled](**options, normalize=False)


def to_grakel(graphs: Graphs, vertices: list[Any] | None = None, edge_labels: bool = False) -> list[list[Any]]:
    """Edge dictionaries with a key for every vertex, since an edge list would lose the isolated ones."""
    offsets, rows, neighbours = (array.tolist() for array in graphs.csr)
    vertices = graphs.colours().tolist() if vertices is None else vertices
    weights = None if graphs.weights is None else graphs.weights.tolist()
    bonds = [0] * len(neighbours) if graphs.edge_labels is None else graphs.edge_labels.tolist()
    converted: list[list[Any]] = []
    for first, stop in pairwise(offsets):
        edges = {}
        for vertex, arcs in enumerate(map(slice, rows[first:stop], rows[first + 1 : stop + 1], strict=True)):
            heads = neighbours[arcs]
            edges[vertex] = dict(zip(heads, weights[arcs], strict=True)) if weights else dict.fromkeys(heads, 1.0)
        converted.append([edges, dict(enumerate(vertices[first:stop]))])
        if edge_labels:
            ends = ((tail, head) for tail, heads in edges.items() for head in heads)
            converted[-1].append(dict(zip(ends, bonds[rows[first] : rows[stop]], strict=True)))
    return converted


def _strip(columns: int) -> int:
    return max(1, ENTRIES_AT_ONCE // columns)


def _disposable(part: Any) -> Any:
    """A shallow copy of a kernel and its base kernels: `transform` stores what it computes on them."""
    if isinstance(part, dict):
        nested = isinstance(next(iter(part.values()), None), Kernel)
        return {key: _disposable(each) for key, each in part.items()} if nested else copy(part)
    if not isinstance(part, Kernel):
        return part
    twin = copy(part)
    vars(twin).update({name: _disposable(value) for name, value in vars(part).items()})
    return twin
