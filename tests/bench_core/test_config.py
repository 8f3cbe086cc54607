import pytest
import yaml

from bench_core.config.composing import load_config
from bench_core.plan.planning import plan
from bench_core.plugin.registry import discover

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
    "export=somewhere": ["no export format"],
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
