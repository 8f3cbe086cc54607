import networkx as nx
import numpy as np
import pytest

pytest.importorskip("grakel")

from grakel import VertexHistogram

from bench_core import InputError
from bench_core.plugin.specs import resolve
from bench_graphs import GraphPairs, Graphs
from bench_graphs.classifiers import edge_count
from bench_graphs.plugin import register_classifiers
from tests.bench_graphs.samples import awkward_graphs, density_task, random_graphs

SPECS = {spec.name: spec for spec in register_classifiers()}
FOREST = {"_target_": "sklearn.ensemble.RandomForestClassifier", "n_estimators": 5}


def make(name, seed=0, **settings):
    return resolve(SPECS[name].target)(SPECS[name].settings(**settings), seed)


@pytest.mark.parametrize(
    ("name", "kind"), [(name, kind) for name, spec in SPECS.items() for kind in spec.kinds if name != "label_histogram"]
)
def test_each_learns_density_and_copes_with_graphs_unlike_its_training(name, kind):
    pairs = kind == "graph_pair"
    model = make(name).fit(*density_task(pairs=pairs))
    inputs, labels = density_task(seed=1, pairs=pairs)
    assert np.mean(model.predict(inputs) == labels) > (0.6 if name == "spectral_lc" else 0.8)
    unusual = Graphs.from_networkx([*awkward_graphs(), nx.wheel_graph(15)])
    predicted = model.predict(GraphPairs(unusual, unusual) if pairs else unusual)
    assert predicted.shape == (7,)
    assert predicted[4] == predicted[5]


@pytest.mark.parametrize("name", ["graphlet", "shortest_path", "wl", "grakel", "spectral", "edge_count"])
def test_training_on_graphs_without_edges_gives_the_majority(name):
    graphs = Graphs.from_networkx([nx.empty_graph(1)] * 12)
    assert make(name).fit(graphs, (np.arange(12) > 2).astype(int)).predict(graphs[:2]).tolist() == [1, 1]


@pytest.mark.parametrize("normalise", [False, True])
def test_wl_decides_pairs_as_grakel_does(normalise):
    pairs = GraphPairs(*(Graphs.from_networkx(random_graphs(160, [6], seed, labels=2)) for seed in (0, 1)))
    labels = (pairs.parents.edge_counts > pairs.children.edge_counts).astype(int)
    ours, theirs = make("wl", iterations=3, normalise=normalise), make("grakel", normalise=normalise)
    predictions = [each.fit(pairs[:80], labels[:80]).predict(pairs[80:]) for each in (ours, theirs)]
    assert np.array_equal(*predictions)


def test_the_single_similarity_sees_a_relation_that_joined_vectors_cannot():
    shapes = Graphs.from_networkx([nx.cycle_graph(6), nx.complete_graph(6)])
    parents, children = np.divmod(np.arange(40) % 4, 2)
    pairs, alike = GraphPairs(shapes[parents], shapes[children]), (parents == children).astype(int)
    for name in ("wl", "graphlet"):
        assert np.mean(make(name).fit(pairs, alike).predict(pairs) == alike) <= 0.75
        assert np.array_equal(make(name, pair="similarity").fit(pairs, alike).predict(pairs), alike)
        assert np.array_equal(make(name, kernel="rbf").fit(pairs, alike).predict(pairs), alike)
    assert make("shortest_path", base_kernel="linear").fit(pairs, alike).details()["features"] == 2
    with pytest.raises(InputError, match="single graphs"):
        make("wl", pair="similarity").fit(pairs.parents, alike)


def test_both_spectral_engines_cast_the_same_votes():
    pairs, labels = density_task()
    compiled, library = (make("spectral_lc", engine=each).fit(pairs, labels) for each in ("compiled", "library"))
    votes = compiled.count_votes(pairs, 31)
    assert np.array_equal(votes[60:75], library.count_votes(pairs[60:75], 31))
    assert (votes.sum(axis=1) == 31).all()
    assert (votes > 0).all(axis=1).any()


def test_the_control_looks_up_what_its_trees_would_say(monkeypatch):
    graphs = Graphs.from_networkx(random_graphs(300, range(2, 14)))
    labels = (graphs.edge_counts // 4 + graphs.vertex_counts) % 2
    tabulated = make("edge_count").fit(graphs[:100], labels[:100])
    monkeypatch.setattr(edge_count, "MOST_TABLE_CELLS", 0)
    assert tabulated.tables is not None
    assert np.array_equal(tabulated.predict(graphs), make("edge_count").fit(graphs[:100], labels[:100]).predict(graphs))


def test_a_configured_estimator_is_seeded_and_gets_features_that_it_takes():
    graphs, _ = density_task(pairs=False)
    noise = np.random.default_rng(0).integers(2, size=60)
    first, again, other = (make("wl", s, estimator=FOREST).fit(graphs[:60], noise).predict(graphs) for s in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    dense_only = make("wl", estimator={"_target_": "sklearn.naive_bayes.GaussianNB"}).fit(graphs[:60], noise)
    assert np.mean(dense_only.predict(graphs[:60]) == noise) > 0.8


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("wl", {"estimator": {"n_estimators": 5}}, "needs a _target_"),
        ("wl", {"estimator": {"_target_": "sklearn.ensemble.Forrest"}}, "cannot build .*Forrest"),
        ("wl", {"estimator": FOREST | {"trees": 5}}, "trees"),
        ("wl", {"estimator": {"_target_": "sklearn.svm.SVR"}}, "not a scikit-learn classifier"),
        ("grakel", {"kernel": "ShortestPaths"}, "Did you mean 'ShortestPath'"),
        ("grakel", {"options": {"niter": 2}}, "Did you mean 'n_iter'"),
        ("spectral_lc", {}, "up to 64 vertices"),
    ],
)
def test_bad_settings_are_refused_before_any_fit(name, settings, message):
    with pytest.raises(InputError, match=message):
        SPECS[name].accepts(SPECS[name].settings(**settings), {"max_vertices": 65})


@pytest.mark.parametrize(("entry", "message"), [(np.nan, "returned NaN"), (-1.0, "negative self-similarity")])
def test_a_broken_grakel_kernel_says_so(entry, message, monkeypatch):
    monkeypatch.setattr(VertexHistogram, "fit_transform", lambda _, graphs: np.diag(np.full(len(graphs), entry)))
    with pytest.raises(InputError, match=message):
        make("grakel", kernel="vertex_histogram").fit(*density_task(10))


@pytest.mark.parametrize("kernel", ["graph_hopper", "NeighborhoodSubgraphPairwiseDistance", "OddSth"])
def test_grakel_kernels_get_the_form_of_input_that_they_need(kernel):
    labels = np.arange(16) % 2
    graphs = Graphs.from_networkx([nx.star_graph(5) if label else nx.cycle_graph(6) for label in labels])
    assert np.array_equal(make("grakel", kernel=kernel).fit(graphs[:10], labels[:10]).predict(graphs[10:]), labels[10:])
