import json

import numpy as np
import pandas as pd
import pytest
import yaml

import bench_core
from tests.bench_core.workbench import TOY


def test_the_command_writes_results_and_a_second_run_computes_nothing(bench):
    first = bench.finish(bench.start(*TOY))
    assert first.code == 0, first.err
    assert "4 computed, 0 cached" in first.err
    for text in (first.err, (bench.out / "report.html").read_text("utf-8")):
        assert "80 examples in 2 classes: no (40), yes (40)" in text
    table = pd.read_csv(bench.out / "results.csv")
    assert list(table.columns[:12]) == [
        *("suite", "dataset", "size", "classifier", "variant", "seed", "budget", "status"),
        *("accuracy", "fit_seconds", "decision_seconds", "device_seconds"),
    ]
    assert len(table) == 6 and set(table["status"]) == {"ok"}
    assert "centroid" in (bench.out / "report.html").read_text("utf-8")
    assert yaml.safe_load((bench.out / "config.yaml").read_text())["classifier"]["noisy"]["budgets"] == [1, 5]
    before = bench.snapshot()
    assert "0 computed, 4 cached" in bench.toy(report=True).err
    assert (bench.calls("blobs"), bench.calls("centroid")) == (2, 2)
    assert bench.snapshot() == before
    (bench.out / "report.html").unlink()
    bench.toy(report=True)
    assert (bench.out / "report.html").exists()


def test_accuracy_is_the_share_of_right_test_labels(bench):
    # Class means are 0 and 10, so of the test values 1, 4, 6, 9 the two in the middle go to the wrong class.
    bench.write("my data é, v1/a.txt", "0 0\n0 0\n10 1\n10 1\n1 0\n4 1\n6 0\n9 1\n")
    overrides = ["dataset.path=my data é, v1/a.txt", "classifiers=[centroid]", "output=out"]
    results = bench_core.run_suite("toy", overrides, plugins=["plug/toy.py"])
    assert results[["dataset", "size", "accuracy"]].to_numpy().tolist() == [["a", 8, 0.5]]
    study = bench_core.load_study("out")
    assert study.cell(results["cell"][0]).predictions.tolist() == [[0, 0, 1, 1]]
    assert study.point(results["point"][0]).labels.tolist() == [0, 1, 0, 1]

    bench.write("my data é, v1/a.txt", "0 0\n0 0\n10 1\n10 1\n1 0\n4 0\n6 0\n9 1\n")
    bench.toy(*overrides)
    assert bench.results()["accuracy"].tolist() == [0.75]


def test_accuracies_depend_on_the_seed_but_not_on_workers_or_order(bench):
    bench.toy("workers=1", "seeds=2")
    bench.toy("workers=2", "seeds=2", "classifiers=[noisy,centroid]", "dataset.width=[4,2]", "output=other")
    assert bench.accuracies() == bench.accuracies("other")
    by_seed = bench.results().groupby("seed")["accuracy"].apply(list)
    assert by_seed[0] != by_seed[1]


def test_a_wider_run_adds_only_new_cells_and_a_narrower_one_takes_nothing_away(bench):
    assert "2 computed, 0 cached" in bench.toy("classifiers=[noisy]").err
    wide = ("seeds=2", "dataset.width=[2,4,5]")
    assert "10 computed, 2 cached" in bench.toy(*wide).err
    wide_results = bench.results()
    assert "0 computed, 1 cached" in bench.toy("classifiers=centroid", "dataset.width=4", "seed=1").err
    assert len(bench.results()) == 1
    pd.testing.assert_frame_equal(bench_core.load_results(sorted((bench.out / "runs").iterdir())[1]), wide_results)
    assert "0 computed, 12 cached" in bench.toy(*wide, "target_accuracy=0.9", "timeout=50").err
    assert "4 computed, 0 cached" in bench.toy("rerun=true").err


def test_a_runtime_model_is_applied_without_rerunning_and_shares_settings(bench):
    bench.toy("dataset.width=2")
    assert "0 computed" in bench.toy("dataset.width=2", "runtime.pulser.rate_hz=[10,1e3]").err
    rows = bench.results().set_index(["classifier", "variant", "budget"])["device_seconds"]
    assert rows["noisy"].to_dict() == {
        ("rate_hz=10", 1): 0.1,
        ("rate_hz=10", 5): 0.5,
        ("rate_hz=1000", 1): 0.001,
        ("rate_hz=1000", 5): 0.005,
    }
    assert rows["centroid"].isna().all()
    assert set(bench.results()["message"]) == {""}
    said = " ".join(bench.toy("dataset.width=2", "runtime.pulser.rate_hz=1e12").out.split())
    assert "In 1 of 1 cell the modelled time is hypothetical: no pulser is that fast." in said
    assert "1 computed" in bench.toy("dataset.width=2", "classifiers=[noisy]", "runtime.pulser.blur=3").err
    study = bench_core.load_study("out")
    assert study.cell(study.results["cell"][0]).settings["blur"] == 3
    assert study.results["device_seconds"].tolist() == pytest.approx([0.03, 0.15])


def test_votes_and_details_are_stored(bench):
    bench.toy("dataset.width=2", "classifiers=[noisy]")
    study = bench_core.load_study("out")
    cell = study.cell(study.results["cell"][0])
    assert (cell.votes.sum(axis=1) == 5).all()
    np.testing.assert_array_equal(cell.votes.argmax(axis=1), cell.predictions[-1])
    assert 0 < cell.details[0]["threshold"] < 1


PLUGIN_WITH_HELPER = """
import bench_core
from aid import LABEL

@bench_core.classifier("constant", kinds="vector")
class Constant:
    def fit(self, inputs, labels): ...
    def predict(self, inputs): return [LABEL] * len(inputs)
"""


def test_editing_a_plugin_or_its_helper_reruns_its_cells_and_only_those(bench):
    bench.write("plug/mine.py", PLUGIN_WITH_HELPER)
    bench.write("plug/aid.py", "LABEL = 0\n")
    both = ("--plugin=plug/mine.py", "classifiers=[constant,centroid]", "dataset.width=2")
    bench.toy(*both)
    bench.write("plug/aid.py", "LABEL = 1\n")
    assert "constant on blobs, size 2, seed 0: code changed: aid" in bench.toy(*both, "dry_run=true").out
    assert "1 computed, 1 cached" in bench.toy(*both).err
    study = bench_core.load_study("out")
    assert set(study.cell(study.results["cell"][0]).predictions[0]) == {1}
    bench.write("plug/mine.py", PLUGIN_WITH_HELPER + "# edited\n")
    assert "1 computed, 1 cached" in bench.toy(*both).err
    bench.write("plug/unrelated.py", "")
    assert "0 computed, 2 cached" in bench.toy(*both).err


def test_code_edited_during_a_run_is_not_stored_as_the_planned_code(bench):
    editor = PLUGIN_WITH_HELPER.replace("labels): ...", "labels): open('plug/aid.py', 'w').write('LABEL = 1')")
    bench.write("plug/mine.py", editor)
    bench.write("plug/aid.py", "LABEL = 0\n")
    assert bench.toy("--plugin=plug/mine.py", "classifiers=[constant]", "workers=1").code == 1
    assert bench.results()["status"].tolist() == ["code_mismatch"] * 2


def test_a_dry_run_says_why_and_writes_nothing(bench):
    assert "its data is not generated yet" in bench.toy("dry_run=true").out
    assert not bench.out.exists() and bench.calls("blobs") == 0
    bench.toy("classifiers=[centroid]")
    before = bench.snapshot()
    said = bench.toy("dry_run=true", "classifier.centroid.shift=1").out
    assert "centroid on blobs, size 2, seed 0: settings changed: shift" in said
    assert "noisy on blobs, size 4, seed 0: it is new" in said
    assert "2 cells would run, 2 are cached" in bench.toy("dry_run=true").out
    assert bench.snapshot() == before


def test_a_multirun_keeps_its_jobs_apart_in_safe_folders(bench):
    sweeps = ("classifier.centroid.tag='../a/b','c,d'", "classifier.centroid.shift=1e-7,2")
    assert bench.toy("-m", "classifiers=[centroid]", "dataset.width=2", *sweeps).code == 0
    runs = [json.loads(path.read_text())["config"]["classifier"]["centroid"] for path in bench.out.glob("*/run.json")]
    assert sorted((run["tag"], run["shift"]) for run in runs) == [
        ("../a/b", 1e-7),
        ("../a/b", 2),
        ("c,d", 1e-7),
        ("c,d", 2),
    ]


def test_the_report_command_compares_runs_and_runs_no_cell(bench):
    bench.toy("classifiers=[centroid]", "dataset.width=2")
    bench.toy("classifiers=[noisy]", "dataset.width=2", "output=other")
    assert bench.command("report", "out", "other", "--output=both").code == 0
    page = (bench.folder / "both" / "report.html").read_text("utf-8")
    assert "centroid" in page and "noisy" in page
    assert bench.calls("centroid") == 1


@pytest.mark.slow
def test_real_runs_whose_budgets_differ_show_no_change_at_the_budget_that_they_share(bench):
    run = ("suite=vertex_minor", "classifiers=[gbs_orbit]", "dataset.nodes=8", "dataset.pairs=200")
    for folder, budgets in (("a", "[100,1000,10000]"), ("b", "[100,1000,3000]")):
        assert bench.command(*run, f"classifier.gbs_orbit.budgets={budgets}", f"output={folder}").code == 0
    assert bench.command("report", "a", "b", "--output=both").code == 0
    (row,) = pd.read_csv(bench.folder / "both/tables/changes_b.csv").to_dict("records")
    assert (row["Budget"], row["Change"], row["Accuracy before"]) == (1000, 0, row["Accuracy after"])
    page = (bench.folder / "both/report.html").read_text("utf-8")
    assert "budgets from [100, 1000, 10000] to [100, 1000, 3000]" in page and "significantly for none" in page


MEETING = """
import os, time
from pathlib import Path
import bench_core

@bench_core.classifier("meeting", kinds="vector")
class Meeting:
    company: int = 2

    def fit(self, inputs, labels):
        with open("arrivals", "a") as file:
            file.write(".")
        while os.path.getsize("arrivals") < self.company:
            time.sleep(0.01)
        self.threshold = inputs.mean()

    def predict(self, inputs):
        return inputs.mean(axis=1) > self.threshold
"""


@pytest.mark.parametrize("classifiers", ["[meeting]", "[meeting,centroid]"])
def test_idle_workers_take_folds_of_a_running_cell_and_change_no_answer(bench, classifiers):
    """No fold of `meeting` ends before another has begun."""
    bench.write("plug/meeting.py", MEETING)
    run = ("--plugin=plug/meeting.py", f"classifiers={classifiers}", "dataset.width=2", "dataset.folds=4", "timeout=60")
    answers = []
    for settings in (["workers=2"], ["workers=1", "classifier.meeting.company=1"]):
        assert bench.toy(*run, *settings).code == 0
        study = bench_core.load_study(bench.out)
        answers.append(study.cell(study.results["cell"][0]).predictions.tolist())
    assert answers[0] == answers[1]


def test_what_a_machine_lacks_stops_a_local_run_but_not_one_for_a_cluster(bench):
    lacking = "def lacking(settings): raise bench_core.InputError('no GPU here')\n\n@bench_core"
    source = PLUGIN_WITH_HELPER.replace("@bench_core", lacking).replace('"vector"', '"vector", runs_here=lacking')
    bench.write("plug/mine.py", source)
    bench.write("plug/aid.py", "LABEL = 0\n")
    arguments = ("--plugin=plug/mine.py", "classifiers=[constant]")
    assert bench.toy(*arguments).err == "error: classifier 'constant': no GPU here\n"
    assert bench.toy(*arguments, "cluster=tcp://127.0.0.1:1", "dry_run=true").code == 0
