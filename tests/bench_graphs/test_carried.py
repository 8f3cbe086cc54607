"""Weights, labels and attributes, from each source through to the classifiers."""

import pickle
import zipfile

import networkx as nx
import numpy as np
import pytest
import torch
from grakel import EdgeHistogram, WeisfeilerLehmanOptimalAssignment
from scipy import sparse
from torch_geometric.data import Data
from torch_geometric.io import read_tu_data

from bench_core import InputError
from bench_core.plugin.registry import discover
from bench_core.plugin.settings import validate
from bench_core.plugin.specs import resolve
from bench_graphs import (
    Graphs,
    as_graphs,
    feature_map,
    kernel_matrix,
    laplacian_spectra,
    read_smiles,
    read_tu,
    shuffle_vertices,
    subtree_counts,
)
from bench_graphs.classifiers.library_kernel import GrakelClassifier, build_kernel
from bench_graphs.conversion import facts_of
from bench_graphs.fingerprints import copies
from bench_graphs.settings import GrakelSettings

CLASSIFIERS = discover().classifiers


def rich(seed, size=6):
    rng, graph = np.random.default_rng(seed), nx.gnp_random_graph(size, 0.6, seed)
    for _, data in graph.nodes(data=True):
        data.update(label=str(rng.choice(["C", "N", "Cl"])), attributes=rng.normal(size=2))
    for *_, data in graph.edges(data=True):
        data.update(weight=rng.random(), label=int(rng.integers(3)), attributes=rng.normal(size=3))
    return graph


def alike(first, second):
    return first.keys() == second.keys() and all(np.array_equal(first[key], second[key]) for key in first)


MEMBERS = [rich(seed, 4 + seed % 4) for seed in range(12)]
GRAPHS = Graphs.from_networkx(MEMBERS)


def test_all_that_graphs_carry_survives_indexing_joining_pickling_and_shuffling():
    joined = Graphs.concatenate([Graphs.from_networkx(MEMBERS[:1]), GRAPHS[1:]])
    assert joined == GRAPHS == pickle.loads(pickle.dumps(GRAPHS)) == Graphs.from_networkx(map(nx.DiGraph, MEMBERS))
    shuffled = shuffle_vertices(joined[::-1], np.random.default_rng(0))
    assert shuffled != GRAPHS[::-1] and np.array_equal(copies(shuffled), copies(GRAPHS)[::-1])
    for ours, given in zip(shuffled.to_networkx(), MEMBERS[::-1], strict=True):
        assert nx.is_isomorphic(ours, given, alike, alike)


def test_matrices_keep_their_weights_and_give_the_weighted_spectrum():
    matrices = list(map(nx.to_numpy_array, MEMBERS))
    weighted = GRAPHS.without("labels", "attributes", "edge_labels", "edge_attributes")
    assert as_graphs(matrices) == as_graphs(map(sparse.csr_array, matrices)) == weighted
    for place, graph in enumerate(MEMBERS):
        assert np.array_equal(weighted[place].adjacency()[0], matrices[place])
        assert laplacian_spectra(GRAPHS)[place, : len(graph)] == pytest.approx(nx.laplacian_spectrum(graph)[::-1])
    assert as_graphs([np.ones((3, 3))]).weights is None


@pytest.mark.parametrize(
    ("graph", "fault"),
    [
        (nx.DiGraph([(0, 1, {"weight": 1}), (1, 0, {"weight": 2})]), "edge 0-1 of graph 1 has two different weights"),
        (nx.Graph([(0, 1, {"weight": np.nan})]), "finite real"),
        (nx.Graph([(0, 1, {"weight": 1j})]), "finite real"),
        (nx.Graph([(0, 1, {"label": "a"})]), "on every edge"),
    ],
)
def test_values_that_a_simple_graph_cannot_have_are_refused(graph, fault):
    with pytest.raises(InputError, match=fault):
        Graphs.from_networkx([nx.path_graph(2), graph])


def test_geometric_objects_give_labels_attributes_and_weights():
    x = torch.tensor([[0.5, 1, 0], [2, 0, 1], [1, 0, 1]])
    graphs = as_graphs([Data(x, torch.tensor([[0, 1, 1, 2], [1, 0, 2, 1]]), torch.tensor([3.0, 3, 4, 4]))] * 2)
    assert graphs.labels.tolist() == [0, 1, 1] * 2 and graphs.attributes[:3, 0].tolist() == [0.5, 2, 1]
    assert graphs.adjacency()[1].tolist() == [[0, 3, 0], [3, 0, 4], [0, 4, 0]]


def test_a_row_of_integers_is_the_same_label_in_every_batch():
    first, second = (
        as_graphs([Data(torch.tensor(x), torch.tensor([[0], [1]]))]) for x in ([[6, 0], [7, 0]], [[7, 0], [8, 1]])
    )
    assert first.labels[1] == second.labels[0] and len({*first.labels, *second.labels}) == 3


def test_slips_in_making_a_batch_are_named():
    graph = nx.path_graph(2)
    with pytest.raises(InputError, match=r"(?s)'label'.*labels"):
        as_graphs([graph]).without("label")
    with pytest.raises(InputError, match="no graphs"):
        as_graphs([])
    nx.set_node_attributes(graph, (1, 2), "label")
    with pytest.raises(InputError, match="one whole number or text"):
        as_graphs([graph])


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("PTC_FM", (349, 4925, 5055)),
        ("AIDS", (2000, 31385, 32390)),
        ("BZR", (405, 14479, 15535)),
        ("BZR_MD", (306, 6519, 68867)),
        pytest.param("NCI1", (4110, 122747, 132753), marks=pytest.mark.slow),
    ],
)
def test_public_sets_equal_torch_geometrics_reading(name, counts, public_data, tmp_path):
    zipfile.ZipFile(public_data / "tu" / f"{name}.zip").extractall(tmp_path)
    ours, classes = read_tu(tmp_path)
    assert (len(ours), len(ours.degrees), ours.edge_counts.sum()) == counts
    data, _, sizes = read_tu_data(str(next(tmp_path.rglob("*_A.txt")).parent), name)
    assert np.array_equal(data.y, np.unique(classes, return_inverse=True)[1])
    assert np.array_equal(data.edge_index[1], ours.neighbours)
    weights = None if ours.weights is None else ours.weights[:, None]
    for theirs, width, numbers, labels in (
        (data.x, sizes["num_node_attributes"], ours.attributes, ours.labels),
        (data.edge_attr, sizes["num_edge_attributes"], weights, ours.edge_labels),
    ):
        assert (numbers is not None) == bool(width) and (not width or np.allclose(theirs[:, :width], numbers))
        assert theirs is None if labels is None else np.array_equal(theirs[:, width:].argmax(1), labels - labels.min())


def test_molecules_are_graphs_and_those_that_do_not_parse_are_named(tmp_path):
    (tmp_path / "m.csv").write_text("name;SMILES;toxic\na;CC#N;1\nb;C1CC;0\nc;c1ccccc1;0,0\nd;[NH4+];1\ne;O;\n")
    (tmp_path / "faulty.csv").write_text("smiles,label\nC,0\nCC,#DIV/0!\nCCC,1\n")
    with pytest.raises(InputError, match="line 3: '#DIV/0!' is among numbered classes"):
        read_smiles(tmp_path / "faulty.csv")
    with pytest.raises(InputError, match=r"dataset\.label=.*name, SMILES, toxic"):
        read_smiles(tmp_path / "m.csv")
    data = read_smiles(tmp_path / "m.csv", label="toxic", id="name")
    nitrile, benzene, ammonium = data.inputs.to_networkx()
    assert data.ids.tolist() == list("acd") and data.labels.tolist() == [1, 0, 1]
    assert "line 3 (C1CC)" in data.note and "lack of a class: 1" in data.note
    assert (
        list(nitrile.edges(data="label")) == [(0, 1, "single"), (1, 2, "triple")] and nitrile.nodes[2]["label"] == "N"
    )
    assert nx.is_isomorphic(benzene, nx.cycle_graph(6)) and ammonium.nodes[0]["attributes"].tolist() == [1, 4, 0]


def test_the_optimal_assignment_kernel_is_grakels_within_a_set_and_between_sets():
    graphs = GRAPHS.without("edge_labels", "weights")
    theirs = GrakelClassifier(GrakelSettings(), 0)._convert(graphs)
    expected = WeisfeilerLehmanOptimalAssignment(n_iter=3).fit_transform(theirs)
    first, second = (subtree_counts(part, 3).in_unary() for part in (graphs[:5], graphs[3:]))
    assert np.array_equal(kernel_matrix(first), expected[:5, :5])
    assert np.array_equal(kernel_matrix(second, first), expected[3:, :5])


def test_edge_labels_part_subtrees_as_in_networkx():
    paths = [nx.Graph([(0, 1, {"label": a}), (1, 2, {"label": b})]) for a, b in ("ab", "ba", "aa")]
    gram = kernel_matrix(subtree_counts(Graphs.from_networkx(paths), 2), normalise=True)
    hashes = np.array([nx.weisfeiler_lehman_graph_hash(path, "label") for path in paths])
    assert np.array_equal(np.isclose(gram, 1), hashes[:, None] == hashes)


def test_grakel_gets_edge_labels_and_base_kernels_and_refuses_what_the_data_lacks():
    settings = GrakelSettings("edge_histogram")
    counts = np.array(
        [np.bincount([label for *_, label in graph.edges(data="label")], minlength=3) for graph in MEMBERS]
    )
    assert np.array_equal(
        EdgeHistogram().fit_transform(GrakelClassifier(settings, 0)._convert(GRAPHS)), 4 * counts @ counts.T
    )
    for kernel, fault in (("EdgeHistogram", "needs edge labels"), ("GraphHopper", "needs vertex attributes or")):
        with pytest.raises(InputError, match=fault):
            CLASSIFIERS["grakel"].accepts(GrakelSettings(kernel), facts_of(Graphs(*GRAPHS.csr)))
    nested = GrakelSettings(options={"base_graph_kernel": "ShortestPath"}, weights=False)
    assert CLASSIFIERS["grakel"].reads(nested, facts_of(GRAPHS)) == "structure, vertex labels"
    given = GrakelClassifier(nested, 0)._convert(GRAPHS)
    assert not np.allclose(*(build_kernel(each, 0).fit_transform(given) for each in (nested, GrakelSettings())))


@feature_map
def heaviest(graph):
    return max(weight for *_, weight in graph.edges(data="weight", default=1))


def told_only_by(carried):
    """Rings whose class shows in one thing alone."""
    labels, rng = np.arange(60) % 2, np.random.default_rng(0)
    marks = np.repeat(labels, 6) * np.tile(np.arange(6) < 2, 60)
    values = marks if carried.endswith("labels") else 1 + 3 * marks + 0.1 * rng.random(360)
    edges = Graphs.from_networkx([nx.cycle_graph(6)] * 60).edges()
    return Graphs.from_edges([6] * 60, edges, **{carried: values}), labels


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        *((name, {}) for name in ("wl", "wl_oa", "spectral", "label_histogram", "shortest_path", "graphlet")),
        ("gin", {"epochs": 12, "layers": 1, "batch": 8}),
        ("wl", {"edge_labels": False}),
        ("spectral", {"weights": False}),
        ("gbs_orbit", {"budgets": [3000]}),
        ("gbs_clicks", {"budgets": [3000]}),
    ],
)
def test_a_classifier_learns_from_just_what_it_says_that_it_reads(name, settings):
    spec = CLASSIFIERS[name]
    chosen = validate(spec.settings, settings, "")
    words = {"labels": "vertex labels", "attributes": "attributes", "weights": "weights", "edge_labels": "edge labels"}
    for carried, word in words.items():
        graphs, labels = told_only_by(carried)
        said = spec.reads if isinstance(spec.reads, str) else spec.reads(chosen, facts_of(graphs))
        model = resolve(spec.target)(chosen, 0).fit(graphs[:40], labels[:40])
        assert np.mean(model.predict(graphs[40:]) == labels[40:]) == (1 if word in said else 0.5), carried


def test_weights_reach_a_feature_map():
    spec, (graphs, labels) = heaviest.__bench_spec__, told_only_by("weights")
    assert np.array_equal(
        spec.target(spec.settings(), 0).fit(graphs[:40], labels[:40]).predict(graphs[40:]), labels[40:]
    )


def as_geometric(graph):
    return Data(
        torch.tensor([[sum(data["attributes"])] for _, data in graph.nodes(data=True)]),
        torch.tensor([*graph.to_directed().edges]).T,
    )


@pytest.mark.parametrize("form", [nx.Graph, nx.to_numpy_array, nx.to_scipy_sparse_array, as_geometric])
def test_graphs_in_a_users_own_form_are_shuffled_in_that_form(form):
    given = list(map(form, MEMBERS))
    shuffled = shuffle_vertices(given, np.random.default_rng(0))
    assert type(shuffled[0]) is type(given[0]) and as_graphs(shuffled) != as_graphs(given)
    assert np.array_equal(copies(as_graphs(shuffled)), copies(as_graphs(given)))
