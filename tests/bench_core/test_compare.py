import sys
from collections import Counter
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVR

import bench_core
from bench_core import Data, InputError, compare, run_suite
from bench_core.evaluate.search import Search
from bench_core.given.objects import packed
from bench_core.plugin.data import Split
from bench_core.plugin.tuning import candidates
from bench_core.run import runner
from bench_graphs import Graphs, feature_map, shuffle_vertices


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Without the report, which the tutorial's test covers."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(runner, "write_outputs", lambda *_: None)


def write_tu(folder, graphs, labels):
    folder.mkdir(parents=True)
    np.savetxt(folder / f"{folder.name}_A.txt", graphs.edges() + 1, "%d", ", ")
    np.savetxt(
        folder / f"{folder.name}_graph_indicator.txt", np.repeat(1 + np.arange(len(graphs)), graphs.vertex_counts), "%d"
    )
    np.savetxt(folder / f"{folder.name}_graph_labels.txt", labels, "%d")


@pytest.mark.end_to_end
def test_compare_and_the_command_agree_and_copies_teach_nothing(tmp_path):
    rng = np.random.default_rng(0)
    originals = Graphs.from_networkx(nx.gnp_random_graph(10, 0.35, seed) for seed in range(50))
    graphs, labels = shuffle_vertices(originals[np.arange(150) // 3], rng), np.repeat(rng.integers(2, size=50), 3)
    write_tu(tmp_path / "sets" / "thrice", graphs, labels)
    write_tu(tmp_path / "sets" / "once", graphs[::3], labels[::3])
    settings = ["classifier.wl.tune.iterations=[1,2]", "dataset.folds=3"]
    command = run_suite("graph_classification", [f"dataset.path={tmp_path}/sets", "classifiers=[wl]", *settings])
    sets = {"once": (list(graphs[::3].adjacency()), labels[::3]), "thrice": (graphs.to_networkx(), labels)}
    triangles = FunctionTransformer(
        lambda given: [[np.trace(nx.to_numpy_array(nx.Graph(each)) ** 3)] for each in given]
    )
    study = compare(sets, ["wl", make_pipeline(triangles, LogisticRegression())], seeds=1, overrides=settings)
    ours = study.results.query("classifier == 'wl'")
    assert (
        study.failed.empty
        and ours[["dataset", "accuracy"]].values.tolist() == command[["dataset", "accuracy"]].values.tolist()
    )
    assert ours["accuracy"].max() < 0.7 and "100 examples are copies" in study.point(ours["point"].iloc[1]).summary


def test_an_estimator_scores_as_under_scikit_learn_on_our_folds():
    rng = np.random.default_rng(0)
    labels = (np.arange(90) % 3 == 0).astype(int)
    features = pd.DataFrame(rng.normal(size=(90, 3)) + labels[:, None])
    data = Data(features, labels, ids=[f"row {row}" for row in range(90)])
    study = compare({"a $b": data}, {"plain": LogisticRegression()}, 1, 3, ["metric=auprc"])
    row = study.results.iloc[0]
    point = study.point(row["point"])
    folds = pd.Series(point.folds, point.ids)[data.ids]
    for column, scoring in (("auroc", "roc_auc"), ("auprc", "average_precision"), ("accuracy", "accuracy")):
        expected = cross_val_score(LogisticRegression(), features, labels, scoring=scoring, cv=PredefinedSplit(folds))
        assert row[column] == pytest.approx(expected.mean())
    assert study.table().loc["plain", ("a $b", "mean")] == pytest.approx(row["auprc"])


def test_tuning_over_fifty_useless_values_stays_at_chance_and_a_useful_one_is_found():
    @bench_core.classifier("pick", kinds="array", tune={"column": range(50)})
    class Pick:
        column: int = 0

        def fit(self, inputs, labels):
            self.sign = np.sign(inputs[labels == 1, self.column].mean() - inputs[labels == 0, self.column].mean())

        def predict(self, inputs, ids):
            assert np.array_equal(inputs[:, -1], ids.astype(int))
            return self.sign * inputs[:, self.column] > 0

    rng, sets = np.random.default_rng(0), {}
    for name in range(6):
        features = np.column_stack([rng.normal(size=(40, 50)), np.arange(1, 41)])
        sets[f"noise {name}"] = features, rng.permutation(40) % 2
    study = compare(sets | {"signal": (features, features[:, 17] > 0)}, [Pick], seeds=1, folds=2)
    *noise, signal = study.results.itertuples()
    # Picking on the test labels would give about 68%.
    assert abs(np.mean([row.accuracy for row in noise]) - 0.5) < 0.08 and signal.accuracy == 1
    assert study.cell(signal.cell).details == [{"column": 17, "tried": {"column": 50}}] * 2


@pytest.mark.parametrize("estimator", [{}, {"_target_": "sklearn.tree.DecisionTreeClassifier"}])
def test_the_features_of_each_value_are_computed_once(estimator):
    calls = Counter()

    @feature_map(tune={"power": [0, 0.5, 1]})
    def degrees(graph, power=1):
        calls[power] += 1
        return sum(degree**power for _, degree in graph.degree)

    spec, rows = degrees.__bench_spec__, np.arange(20)
    graphs = Graphs.from_networkx(nx.gnm_random_graph(8, 8 + 8 * (row % 2), int(row)) for row in rows)
    choices = list(candidates(spec.settings, {"estimator": estimator}, spec.tune, ""))
    data = Data(graphs, rows % 2, [Split(rows, rows)], ids=rows)
    assert Search(spec.target, choices, data, "auroc", None).fit(graphs, rows, 0)[1] == {"power": 0.5}
    assert calls == {0: 20, 0.5: 20, 1: 20}


def cell(source):
    """As a notebook runs it: in `__main__`, under a file name that differs each time."""
    names = {"__name__": "__main__"}
    exec(compile(source, f"/cells/{id(names)}.py", "exec"), names)
    return packed(names["method"], "it", set()).digest


CELL = """
import functools, numpy as np
SCALE = np.array([2.0])
@functools.cache
def helper(x): return x + 1
class Box:
    def size(self): return 3
def method(x, t=4): return [helper(each) * SCALE * Box().size() + 5 for each in x]
"""


@pytest.mark.parametrize("edit", ["2.0", "+ 1", "3", "4", "+ 5"])
def test_an_edit_to_a_function_or_to_what_it_uses_changes_its_digest_and_nothing_else_does(edit):
    assert cell(CELL) == cell(f"# moved down\nunused = 1\n{CELL}") != cell(CELL.replace(edit, f"{edit}7"))


@pytest.mark.slow
def test_a_helper_module_travels_as_it_is_in_memory(tmp_path, monkeypatch):
    Path("own_helper.py").write_text("def flip(x):\n    return x\n")
    monkeypatch.syspath_prepend(tmp_path)
    import own_helper

    method = make_pipeline(FunctionTransformer(lambda x: own_helper.flip(x)), KNeighborsClassifier(1))
    sets = {"line": (np.arange(20.0)[:, None], np.arange(20) > 9)}
    try:
        before = compare(sets, [method], 1, 2).results["accuracy"].item()
        own_helper.flip = lambda x: 0 * x
        assert before > 0.8 and compare(sets, [method], 1, 2).results["accuracy"].item() == 0.5
    finally:
        del sys.modules["own_helper"]


RINGS = {"rings": ([nx.cycle_graph(size) for size in range(3, 23)], np.arange(20) % 2)}


@pytest.mark.parametrize(
    ("sets", "methods", "fault"),
    [
        (RINGS, ["wll"], "Did you mean 'wl'"),
        (RINGS, [len], "is no method"),
        (RINGS, [LinearSVR()], "a regressor"),
        (RINGS, ["wl", "rocket"], "no data suits all"),
        (RINGS, ["rocket"], "dataset 'rings' is of another kind"),
        (RINGS, [LogisticRegression(), LogisticRegression(C=2)], "as a dict"),
        (RINGS, {"wl": LogisticRegression()}, "a name of its own"),
        (RINGS["rings"], ["wl"], "as a dict"),
        ({"short": (RINGS["rings"][0], [0, 1])}, ["wl"], "'short' has 20 inputs"),
        ({"arrows": ([np.triu(np.ones((3, 3)), 1)] * 2, [0, 1])}, ["wl"], "'arrows'.*symmetric"),
    ],
)
def test_bad_input_is_refused_with_the_cause(sets, methods, fault):
    with pytest.raises(InputError, match=fault):
        compare(sets, methods)
    assert not Path("results").exists()
