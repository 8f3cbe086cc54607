"""The vertex-minor study as a plain script on networkx, GraKeL, thewalrus and scikit-learn."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any, NamedTuple

import grakel
import networkx as nx
import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from thewalrus.samples import hafnian_sample_state

from suites.peers.gbs import TRANSMISSIVITY, plain_covariance

CHILD_VERTICES = 6


class Pair(NamedTuple):
    parent: nx.Graph
    child: nx.Graph
    is_minor: bool


def run_study(vertices: int, count: int, trials: int, shots: int, seed: int) -> tuple[list[Pair], dict[str, float]]:
    """`count` labelled pairs, and each method's accuracy on a quarter of them."""
    rng = np.random.default_rng(seed)
    np.random.seed(seed)  # noqa: NPY002
    pairs = _balanced_pairs(vertices, count, rng)
    train, test = pairs[count // 4 :], pairs[: count // 4]
    network = MLPClassifier((64, 240, 20), max_iter=400, n_iter_no_change=30, random_state=seed)

    def score(rows: Callable[[Pair, int], Any], model: Any, per_training_pair: int = 1, votes: int = 1) -> float:
        features = np.vstack([rows(pair, per_training_pair) for pair in train])
        model.fit(features, np.repeat([pair.is_minor for pair in train], per_training_pair))
        return float(np.mean([(model.predict(rows(pair, votes)).mean() > 0.5) == pair.is_minor for pair in test]))

    graphlets = [grakel.GraphletSampling(k=k, normalize=True) for k in (3, 4, 5)]
    return pairs, {
        "graphlet": score(lambda pair, _: [[sum(_similarity(kernel, pair) for kernel in graphlets)]], _svm()),
        "shortest_path": score(lambda pair, _: [[nx.wiener_index(pair.parent) * nx.wiener_index(pair.child)]], _svm()),
        "wl": score(lambda pair, _: [[_similarity(grakel.WeisfeilerLehman(n_iter=3), pair)]], _svm()),
        "adjacency_mlp": score(lambda pair, _: [np.hstack([_image(pair.parent), _image(pair.child)])], network),
        "spectral": score(lambda pair, _: [np.hstack([_spectrum(pair.parent), _spectrum(pair.child)])], _svm()),
        "spectral_lc": score(lambda pair, draws: _lc_spectra(pair, draws, rng), _svm(), 16, trials),
        "gbs": score(_patterns, _svm(), 8, shots),
    }


def _balanced_pairs(vertices: int, count: int, rng: np.random.Generator) -> list[Pair]:
    """Minors and non-minors in turn."""
    found: dict[bool, list[Pair]] = {True: [], False: []}
    while min(map(len, found.values())) < count // 2:
        parent, child = _connected(vertices, 0.15, rng), _connected(CHILD_VERTICES, 0.25, rng)
        is_minor = _is_vertex_minor(parent, child)
        found[is_minor].append(Pair(parent, child, is_minor))
    return [pair for both in zip(*found.values(), strict=False) for pair in both]


def _connected(vertices: int, least_probability: float, rng: np.random.Generator) -> nx.Graph:
    while not nx.is_connected(graph := nx.gnp_random_graph(vertices, rng.uniform(least_probability, 0.9), seed=rng)):
        pass
    return graph


def _is_vertex_minor(parent: nx.Graph, child: nx.Graph) -> bool:
    """Try the three ways to remove each vertex, and look the rest up among the child's LC images."""
    images: dict[tuple[int, ...], list[nx.Graph]] = defaultdict(list)

    def is_image(graph: nx.Graph) -> bool:
        return any(nx.is_isomorphic(graph, image) for image in images[_degrees(graph)])

    pending = [child]
    while pending:
        if not is_image(graph := pending.pop()):
            images[_degrees(graph)].append(graph)
            pending += [_complemented(graph, [vertex]) for vertex in graph]
    return any(map(is_image, _minors(parent, len(parent) - len(child), list(parent))))


def _minors(graph: nx.Graph, removals: int, removable: list[int]) -> Iterator[nx.Graph]:
    if not removals:
        yield graph
        return
    for at, vertex in enumerate(removable[: len(removable) - removals + 1]):
        pivots = [[vertex, other, vertex] for other in list(graph[vertex])[:1]]
        for steps in [[], [vertex], *pivots]:
            smaller = _complemented(graph, steps)
            smaller.remove_node(vertex)
            yield from _minors(smaller, removals - 1, removable[at + 1 :])


def _complemented(graph: nx.Graph, vertices: list[int]) -> nx.Graph:
    graph = graph.copy()
    for vertex in vertices:
        for edge in combinations(list(graph[vertex]), 2):
            (graph.remove_edge if graph.has_edge(*edge) else graph.add_edge)(*edge)
    return graph


def _degrees(graph: nx.Graph) -> tuple[int, ...]:
    return tuple(sorted(degree for _, degree in graph.degree))


def _svm() -> Any:
    return make_pipeline(StandardScaler(), GridSearchCV(LinearSVC(), {"C": [0.01, 0.1, 1, 5, 10, 100, 1000]}))


def _similarity(kernel: Any, pair: Pair) -> float:
    graphs = [[nx.to_numpy_array(graph), dict.fromkeys(graph, 0)] for graph in (pair.parent, pair.child)]
    with np.errstate(invalid="ignore"):  # A graph in which GraKeL finds no graphlet has the norm 0.
        return float(np.nan_to_num(kernel.fit_transform(graphs)[0, 1]))


def _image(graph: nx.Graph) -> NDArray[np.float64]:
    distances = nx.shortest_path_length(graph, max(graph, key=graph.degree))
    return nx.to_numpy_array(graph, sorted(graph, key=lambda each: (distances[each], -graph.degree[each]))).ravel()


def _spectrum(graph: nx.Graph) -> NDArray[np.float64]:
    adjacency = nx.to_numpy_array(graph)
    return np.linalg.eigvalsh(np.diag(adjacency.sum(axis=1)) - adjacency)


def _lc_spectra(pair: Pair, trials: int, rng: np.random.Generator) -> NDArray[np.float64]:
    child = _spectrum(pair.child)
    subsets = (np.flatnonzero(chosen).tolist() for chosen in rng.random((trials, len(pair.parent))) < 0.5)
    return np.array([np.hstack([_spectrum(_complemented(pair.parent, subset)), child]) for subset in subsets])


def _patterns(pair: Pair, shots: int) -> NDArray[np.integer]:
    graphs = pair.parent, pair.child
    return np.hstack([hafnian_sample_state(plain_covariance(graph, 5.0, TRANSMISSIVITY), shots) for graph in graphs])
