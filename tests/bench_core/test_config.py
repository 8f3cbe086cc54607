from dataclasses import make_dataclass

import pytest
import yaml

from bench_core import load_study
from bench_core.config.composing import load_config
from bench_core.plan.planning import plan
from bench_core.plugin.registry import discover
from bench_core.plugin.tuning import axes_of

BAD_INPUT = {
    "suite=toi": ["unknown suite 'toi'", "Did you mean 'toy'"],
    "classifiers=[centriod]": ["unknown classifier 'centriod'", "noisy"],
    "classifiers=[]": ["at least one classifier"],
    "classifiers=[reader]": ["'reader' takes text", "centroid, noisy"],
    "classifiers=centroid,noisy": ["classifiers=[centroid,noisy]"],
    "classifier.centroid.typo=2": ["classifier.centroid.typo", "classifier.centroid.shift"],
    "+classifier.centroid.typo=2": ["classifier.centroid.typo"],
    "++classifier.reader.typo=2": ["classifier.reader.typo"],
    "classifier.nobody.depth=2": ["unknown classifier 'nobody'"],
    "classifier.centroid=3": ["classifier cannot be"],
    "classifier.centroid.shift=far": ["classifier.centroid.shift cannot be 'far'"],
    "classifier.centroid.shift=nan": ["finite"],
    "classifier.centroid.shift=[]": ["empty list"],
    "classifier.centroid.variants=[1]": ["must map names"],
    "classifier.noisy.budgets=[0]": ["positive number of trials"],
    "dataset=nothing": ["unknown dataset 'nothing'", "blobs"],
    "dataset.width=[2,0]": ["dataset.width cannot be 0", "greater than or equal to 1"],
    "+dataset.widht=2": ["Did you mean 'dataset.width'"],
    "runtime.pulser.rate=1": ["runtime.pulser.rate_hz"],
    "runtimes=[laser]": ["unknown runtime model 'laser'"],
    "control=nobody": ["unknown classifier 'nobody'"],
    "seedz=2": ["Did you mean 'seed'"],
    "+seedz=2": ["unknown setting 'seedz'"],
    "seeds=0": ["seeds cannot be 0"],
    "seeds=1000000000": ["the limit is 100,000"],
    "target_accuracy=97": ["less than or equal to 1"],
    "timeout=${nowhere}": ["nowhere"],
    "dataset.width=[2,": ["cannot read"],
    "seeds": ["not of the form"],
    "hydra.run.dir=x": ["unknown setting"],
    "output=plug/toy.py": ["is a file"],
    "metric=f1": ["metric", "auroc"],
    "classifier.centroid.tune.shfit=[1,2]": ["tune.shift"],
    "classifier.centroid.tune.shift=[1,a]": ["tune.shift", "'a'"],
    "classifier.centroid.tune.shift=1": ["a list"],
}


@pytest.mark.parametrize("override", BAD_INPUT)
def test_bad_input_is_refused_in_a_few_lines_before_anything_runs(bench, override):
    finished = bench.toy(override)
    assert finished.code == 2
    assert finished.err.startswith("error: ") and len(finished.err.splitlines()) <= 3
    for words in BAD_INPUT[override]:
        assert words in finished.err
    assert not bench.out.exists() and not bench.calls("blobs")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("clasifiers: [a]", "Did you mean 'classifiers'"),
        ("a: [1", "mine.yaml"),
        ("- 1", "mine.yaml"),
        ("", "dataset=NAME"),
    ],
)
def test_a_faulty_suite_file_is_refused(bench, text, words):
    bench.write("extra/suite/mine.yaml", text)
    finished = bench.command("--config-dir=extra", "suite=mine")
    assert finished.code == 2 and words in finished.err


def test_a_suite_can_extend_another_from_any_folder(bench):
    bench.write(
        "é x,y/suite/mine.yaml",
        "\ufeffdefaults: [toy, _self_]\r\nseeds: 3\r\nclassifier: {centroid: {shift: 1e-7}}\r\n",
    )
    config = yaml.safe_load(bench.toy("--config-dir=é x,y", "suite=mine", "--cfg", "job").out)
    assert (config["seeds"], config["dataset"]["width"]) == (3, [2, 4])
    assert config["classifier"]["centroid"]["shift"] == 1e-7


def planned(*overrides):
    registry = discover(["plug/toy.py"])
    return plan(registry, load_config(registry, ["suite=toy", *overrides]))


def test_lists_are_axes_and_variants_cross_them(bench):
    methods = planned(
        "classifier.centroid.shift=[1e-7,2,2.0]",
        "classifier.centroid.variants={default:{},odd:{tag:x},gone:null}",
        "classifier.noisy.budgets=[3,7]",
    ).methods
    assert [each.variant for each in methods] == ["shift=1e-07", "shift=2", "odd,shift=1e-07", "odd,shift=2", ""]
    assert methods[0].settings.shift == 1e-7
    assert methods[-1].settings.budgets == (3, 7)


def test_text_needs_no_quotes(bench):
    assert planned("classifier.centroid.tag=Zoë's run").methods[0].settings.tag == "Zoë's run"
    assert planned("output=007").config.output == "007"


def test_the_callers_own_hydra_state_is_left_alone(bench):
    from hydra import compose, initialize_config_dir

    bench.write("own/main.yaml", "answer: 42")
    with initialize_config_dir(str(bench.folder / "own"), version_base="1.3"):
        assert planned().config.suite == "toy"
        assert compose("main").answer == 42


def test_only_a_path_chooses_another_source(bench):
    refused = bench.command("suite=vertex_minor_matched", "dataset.child_nodes=5", "--cfg")
    assert refused.code == 2 and "unknown setting 'dataset.child_nodes'" in refused.err
    chosen = bench.command("suite=vertex_minor_matched", "dataset.path=a.csv", "dataset.test_share=0.5", "--cfg")
    assert yaml.safe_load(chosen.out)["dataset"]["source"] == "pair_table"


@pytest.mark.parametrize("path", ["s3://b/x", "./a//b/", "~/x", "a (1), b.txt"])
def test_a_plugins_path_arrives_as_typed(bench, path):
    assert planned(f"dataset.path={path}").points[0].settings.path == path


NESTED = """
from dataclasses import dataclass
import bench_core

@dataclass(frozen=True)
class Rule:
    cut: float = 0.0
    label: int = 0

@bench_core.classifier("nested", "vector")
class Nested:
    def __init__(self, rule: Rule = Rule(label=1)):
        self.rule = rule
    def fit(self, inputs, labels):
        pass
    def predict(self, inputs):
        return [0] * len(inputs)
    def details(self):
        return {"cut": self.rule.cut, "label": self.rule.label}
"""


def test_nested_settings_arrive_as_their_dataclass_and_keep_their_default(bench):
    bench.write("plug/nested.py", NESTED)
    chosen = ("--plugin=plug/nested.py", "classifiers=[nested]", "dataset.width=2")
    assert bench.toy(*chosen, "classifier.nested.rule.cut=2").code == 0
    study = load_study("out")
    assert study.cell(study.results["cell"][0]).details == [{"cut": 2, "label": 1}]
    assert "unknown setting 'classifier.nested.rule.cot'" in bench.toy(*chosen, "classifier.nested.rule.cot=2").err


@pytest.mark.parametrize("suite", ["mine", "heir"])
def test_hydras_own_section_is_refused_by_name(bench, suite):
    bench.write("plug/suite/mine.yaml", "defaults: [toy, _self_]\nhydra: {run: {dir: elsewhere}}")
    bench.write("plug/suite/heir.yaml", "defaults: [mine, _self_]")
    finished = bench.toy(f"suite={suite}")
    assert finished.code == 2 and "mine.yaml sets up 'hydra'" in finished.err


def test_the_seed_and_the_suite_can_be_interpolated(bench):
    assert planned("output=r/${suite}_${seed}").config.output == "r/toy_0"
    assert planned("output=r/${metric}").config.output == "r/accuracy"
    bench.write("plug/suite/mine.yaml", "defaults: [toy, _self_]\noutput: ${suite}-${seed}")
    assert planned("suite=mine", "seed=7").config.output == "mine-7"


NEEDY = """
import bench_core

@bench_core.classifier("needy", "vector", needs={"not_installed_anywhere": "Ask its author."})
class Needy: ...
"""


def test_a_suite_leaves_out_what_cannot_run_here_and_says_so(bench):
    bench.write("plug/needy.py", NEEDY)
    bench.write("plug/suite/mine.yaml", "defaults: [toy, _self_]\nclassifiers: [needy, centroid]")
    finished = bench.toy("--plugin=plug/needy.py", "suite=mine", report=True)
    assert finished.code == 0 and set(bench.results()["classifier"]) == {"centroid"}
    assert "needy was left out" in (bench.out / "report.html").read_text("utf-8")
    by_name = bench.toy("--plugin=plug/needy.py", "classifiers=[needy,centroid]")
    assert by_name.code == 2 and "Ask its author." in by_name.err


@pytest.mark.parametrize(
    ("setting", "cause"), [("metric=auroc", "'centroid' has neither"), ("dataset.folds=81", "too few for 81 folds")]
)
def test_what_shows_only_with_the_data_is_refused_before_any_cell(bench, setting, cause):
    refused = bench.toy(setting)
    assert refused.code == 2 and cause in refused.err and not bench.out.exists() and not bench.calls("centroid")


@pytest.mark.parametrize(("default", "axes"), [(3, {}), (None, {"depth": [1, 2]})])
def test_null_fixes_a_tuned_setting_unless_it_is_the_default(default, axes):
    schema = make_dataclass("Tree", [("depth", int | None, default)])
    assert axes_of(schema, {"depth": [1, 2]}, {"depth": None}, "") == axes


def test_recordings_of_one_file_name_are_told_apart_by_their_folders():
    lines = [
        "suite=graph_classification",
        "classifiers=[gbs_orbit]",
        "classifier.gbs_orbit.samples=[/a/b/s.npz,/a/c/s.npz]",
    ]
    methods = plan(registry := discover(), load_config(registry, lines)).methods
    assert sorted(each.variant for each in methods) == ["", "samples=b/s.npz,recorded", "samples=c/s.npz,recorded"]
