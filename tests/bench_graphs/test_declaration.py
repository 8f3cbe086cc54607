import networkx as nx
import numpy as np
import pytest

from bench_core import InputError, run_suite
from bench_core.evaluate.estimators import wanted
from bench_graphs import FeatureSettings, feature_map
from tests.bench_graphs.samples import density_task


def classifier_of(function):
    return feature_map("mine")(function).__bench_spec__.target(FeatureSettings(), 0)


@pytest.mark.parametrize("pairs", [False, True])
@pytest.mark.parametrize(
    "function",
    [
        lambda graph: nx.density(graph),
        lambda graph: nx.degree_histogram(graph),
        lambda graph: {("edges", "scaled"): 1e-7 * graph.size(), "vertices": len(graph), str(graph.edges): 0},
    ],
    ids=["number", "ragged vector", "dict"],
)
def test_a_function_of_one_graph_is_a_classifier(function, pairs):
    inputs, labels = density_task(seed=1, pairs=pairs)
    assert np.mean(classifier_of(function).fit(*density_task(pairs=pairs)).predict(inputs) == labels) > 0.9


def test_annotations_may_name_types_that_only_a_type_checker_imports():
    def density(graph: OnlyChecked, power: float = 1) -> OnlyChecked:  # noqa: F821
        return nx.density(graph) ** power

    class Rule:
        def fit(self, inputs: OnlyChecked, labels, groups: OnlyChecked = None): ...  # noqa: F821

    assert feature_map(density).__bench_spec__.settings().power == 1
    assert wanted(Rule().fit, groups=[0], ids=["a"]) == {"groups": [0]}


@pytest.mark.parametrize("value", [None, [np.nan], "text", {"a": [1, 2]}])
def test_an_unusable_result_is_named(value):
    with pytest.raises(InputError, match=r"returned .* for a graph of 8 vertices"):
        classifier_of(lambda graph: value).fit(*density_task(10))


@pytest.mark.slow
def test_an_estimator_from_the_config_runs_in_the_suite(tmp_path):
    forest = "classifier.wl.estimator={_target_:sklearn.ensemble.RandomForestClassifier,n_estimators:20}"
    results = run_suite("graph_classification", ["classifiers=[wl]", forest, "dataset.folds=3", f"output={tmp_path}"])
    assert results.status.tolist() == ["ok"]
    assert results.accuracy.item() > 0.6
