import networkx as nx
import pytest

from bench_core.evaluate.content import content_hash
from bench_core.plugin.registry import discover
from bench_core.testing import assert_contract

BUILT_IN = discover()

TEMPLATE = """
import numpy as np
import bench_core

def mirrored(inputs, rng):
    return -inputs

@bench_core.classifier("suspect", kinds="vector", {options})
class Suspect:
    shared = []
    budgets: tuple[int, ...] = (1, 3)

    def fit(self, inputs, labels):
        self.cut = inputs.mean()
        {fit}

    def predict(self, inputs, budget=None):
        scores = inputs.mean(axis=1)
        {predict}
        return scores > self.cut
"""

VIOLATIONS = [
    ("gives each input a label", {"predict": "scores = scores[1:]"}),
    ("same seed", {"fit": "self.cut = np.random.normal()"}),
    ("same seed", {"predict": "scores = scores + np.random.default_rng().normal(size=len(scores))"}),
    ("share nothing", {"fit": "Suspect.flip = labels[0]", "predict": "scores = scores * (1 - 2 * self.flip)"}),
    ("forgets the last", {"fit": "self.cut = self.first = getattr(self, 'first', labels[0])"}),
    ("left unchanged", {"fit": "inputs -= 1"}),
    ("left unchanged", {"predict": "inputs *= 2"}),
    ("rest of the batch", {"predict": "scores = scores - scores.mean()"}),
    ("invariant under mirroring", {"options": "invariances={'mirroring': mirrored}"}),
    ("every budget", {"options": "budget='trials'", "predict": "scores = scores[: len(scores) * budget // 3]"}),
]


def suspect(bench, **parts):
    bench.write("plug/suspect.py", TEMPLATE.format(**({"options": "", "fit": "", "predict": ""} | parts)))
    return bench.command("--plugin=plug/toy.py", "--plugin=plug/suspect.py", "check", "suspect")


def test_a_sound_classifier_passes(bench):
    finished = suspect(bench)
    assert finished.code == 0 and finished.out.count("ok ") == 6


def test_a_workload_is_called_as_in_a_run_where_there_is_no_budget(bench):
    source = TEMPLATE.format(options="workload='pulses'", fit="", predict="")
    bench.write("plug/suspect.py", source + "\n    def workload(self, inputs, budget):\n        return {'pulses': 1}\n")
    finished = bench.command("--plugin=plug/toy.py", "--plugin=plug/suspect.py", "check", "suspect")
    assert finished.code == 0 and finished.out.count("ok ") == 7


@pytest.mark.parametrize(("rule", "parts"), VIOLATIONS)
def test_each_broken_rule_is_named_with_its_fix(bench, rule, parts):
    finished = suspect(bench, **parts)
    failed = [line for line in finished.out.splitlines() if line.startswith("FAILED")]
    assert finished.code == 1 and len(failed) == 1 and rule in failed[0] and "Fix" in finished.out


@pytest.mark.parametrize(
    ("returned", "words"),
    [
        ("Data(np.random.normal(size=(4, 1)), [0, 1, 0, 1], [Split([0, 1], [2, 3])])", "Two builds differ"),
        ("Data(np.eye(4), [0, 1, 0, 1], [Split([0, 1, 2], [2, 3])])", "same split tests"),
        ("Data(np.eye(4), [0, 1, 0, 1], [Split([0, 1], [2, 3])], groups=[0, 1, 1, 2])", "same split tests"),
        ("Data(np.eye(4), [0, 1, 0, 1], [Split([0], [2, 3]), Split([1], [3])])", "tests an example twice"),
        ("Data(np.eye(4), [0, 1, 0, 1], [Split([0, 1], [2, 4])])", "indices from 0 to 3"),
        ("Data(np.eye(4), [0, 0, 0, 0], [Split([0, 1], [2, 3])])", "only one class"),
        ("Data(np.eye(4), [0, 1], [Split([0, 1], [2, 3])])", "labels of shape"),
    ],
)
def test_the_kit_rejects_a_faulty_dataset(bench, returned, words):
    source = "import numpy as np\nfrom bench_core import Data, Split, dataset\n@dataset('d', 'vector')\n"
    with pytest.raises(AssertionError, match=words):
        assert_contract("d", plugins=[bench.write("plug/faulty.py", f"{source}def d(): return {returned}")])


def test_reading_a_graph_does_not_count_as_changing_it():
    graph = nx.path_graph(4)
    before = content_hash([graph])
    assert sum(dict(graph.degree).values()) == 2 * len(graph.edges)
    assert content_hash([graph]) == before
    graph.add_edge(0, 3)
    assert content_hash([graph]) != before


@pytest.mark.parametrize(
    "name",
    [
        *(name for name, spec in BUILT_IN.classifiers.items() if spec.kinds),
        *(name for name, spec in BUILT_IN.datasets.items() if spec.sample is not None),
    ],
)
@pytest.mark.end_to_end
def test_built_ins_keep_the_contract(name):
    if name in BUILT_IN.classifiers and (cause := BUILT_IN.classifiers[name].lacks()):
        pytest.skip(cause)
    assert_contract(name)


def test_every_built_in_plugin_loads():
    assert not BUILT_IN.broken and {"gbs", "wl", "exact", "lc_invariant", "spnn"} <= BUILT_IN.classifiers.keys()
