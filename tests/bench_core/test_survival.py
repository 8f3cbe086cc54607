"""Misbehaving plugins, signals and damaged folders, through the real command."""

import os
import random
import resource
import signal
import time

import pytest

from tests.bench_core.workbench import TOY, wait_until

FAULTS = {
    "": "ok",
    "raise": "error",
    "segfault": "crashed",
    "exit": "crashed",
    "hang": "timeout",
    "hoard": "out_of_memory",
}


def test_each_fault_is_stored_with_its_cause_and_only_failed_cells_are_retried(bench):
    sweep = (
        "classifiers=[centroid]",
        "dataset.width=2",
        "classifier.centroid.fault=['',raise,segfault,exit,hang,hoard]",
    )
    finished = bench.finish(bench.start(*TOY, *sweep, "timeout=6", "memory_gib=0.3"))
    assert finished.code == 1 and "Traceback" not in finished.err
    rows = bench.results().set_index("variant")
    assert rows["status"].to_dict() == {f"fault={fault}": status for fault, status in FAULTS.items()}
    assert "a toy fault (toy.py, line" in rows["message"]["fault=raise"]
    assert "SIGSEGV" in (bench.out / "report.html").read_text("utf-8")
    assert not bench.processes()
    assert "it failed last time (timeout)" in bench.toy(*sweep, "dry_run=true").out
    bench.write("cure", "")
    retried = bench.toy(*sweep)
    assert retried.code == 0 and "5 computed, 1 cached" in retried.err


@pytest.mark.parametrize("fault", ["raise", "segfault", "hang", "hoard"])
def test_a_dataset_that_fails_costs_only_its_own_cells(bench, fault):
    overrides = ("classifiers=[centroid]", "dataset.width=[2,3]", f"dataset.fault={fault}", "memory_gib=0.3")
    assert bench.toy(*overrides, f"timeout={4 if fault == 'hang' else 60}", report=fault == "raise").code == 1
    rows = bench.results().set_index("size")
    assert rows["status"].to_dict() == {2: "ok", 3: "dataset_failed"}
    assert rows["message"][3].startswith(FAULTS[fault])


def test_bad_data_stops_the_run_before_any_cell_and_leaves_the_store_alone(bench):
    bench.toy("classifiers=[noisy]", "dataset.width=2")
    before = bench.snapshot()
    finished = bench.toy("dataset.width=[2,3]", "dataset.fault=reject")
    assert (finished.code, finished.err) == (2, "error: toy.txt, line 3: not a number\n")
    assert bench.snapshot() == before and not bench.calls("centroid")


@pytest.mark.parametrize("returned", ["[0]", "[0.5] * len(inputs)", "['yes'] * len(inputs)", "None"])
def test_malformed_predictions_are_a_failed_cell_not_a_score(bench, returned):
    source = "import bench_core\n@bench_core.classifier('odd', 'vector')\nclass Odd:\n    def fit(self, x, y): ...\n"
    bench.write("plug/odd.py", f"{source}    def predict(self, inputs): return {returned}\n")
    assert bench.toy("--plugin=plug/odd.py", "classifiers=[odd]", "dataset.width=2").code == 1
    assert "predict" in bench.results()["message"][0] and bench.results()["accuracy"].isna().all()


def test_a_failed_rerun_does_not_replace_a_finished_cell(bench):
    cure = bench.write("cure", "")
    overrides = ("classifiers=[centroid]", "dataset.width=2", "classifier.centroid.fault=raise")
    bench.toy(*overrides)
    cure.unlink()
    assert bench.toy(*overrides, "rerun=true").code == 1
    assert "0 computed, 1 cached, 0 failed" in bench.toy(*overrides).err


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_no_process_and_a_store_that_resumes(bench, stop):
    overrides = ("classifiers=[centroid]", "dataset.width=2", "classifier.centroid.fault=['',hang]", "workers=1")
    run = bench.start(*TOY, *overrides, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    wait_until(lambda: bench.calls("centroid") == 2 and bench.cells())
    second = bench.toy(*overrides)
    assert second.code == 2 and "another run is using" in second.err
    os.kill(run.pid, stop)
    finished = bench.finish(run)
    assert finished.code == (-stop if stop == signal.SIGKILL else 128 + stop) and "Traceback" not in finished.err
    wait_until(lambda: not bench.processes(), 30)
    bench.write("cure", "")
    assert "1 computed, 1 cached" in bench.toy(*overrides).err


@pytest.mark.parametrize("kills", [2, pytest.param(20, marks=pytest.mark.slow)])
@pytest.mark.end_to_end
def test_a_run_killed_at_random_moments_ends_like_an_undisturbed_one(bench, kills):
    overrides = (f"seeds={3 * kills}", "classifier.centroid.pause=0.05")
    moments = random.Random(0)
    for kill in range(kills):
        stored = len(bench.cells())
        run = bench.start(*TOY, *overrides)
        if kill % 4:  # Most kills fall among the cells; the others in start-up or among the datasets.
            wait_until(lambda: len(bench.cells()) > stored)  # noqa: B023
        time.sleep(moments.uniform(0, 0.2 if kill % 4 else 1.2))
        os.killpg(run.pid, signal.SIGKILL)
        assert bench.finish(run).code == -signal.SIGKILL
    stored = len(bench.cells())
    assert f"{stored} cached" in bench.toy(*overrides).err
    bench.toy(f"seeds={3 * kills}", "output=calm")
    assert bench.accuracies() == bench.accuracies("calm")
    assert not list(bench.out.rglob("*.partial"))


def test_a_disk_that_takes_no_more_leaves_a_store_that_resumes(bench):
    bench.toy("classifiers=[centroid]")
    before = bench.snapshot()
    run = bench.start(*TOY, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)))
    finished = bench.finish(run)
    assert finished.code == 1 and "out/cells" in finished.err and "Traceback" not in finished.err
    assert bench.snapshot() == before
    assert "2 computed, 2 cached" in bench.toy().err


def test_damaged_files_are_made_again_with_a_notice(bench):
    bench.toy()
    expected = bench.accuracies()
    first, second, third, _ = bench.cells()
    first.write_bytes(b"")
    second.write_bytes(second.read_bytes()[:-40])
    content = bytearray(third.read_bytes())
    content[len(content) // 2] ^= 0xFF
    third.write_bytes(content)
    for path in [
        bench.out / "run.json",
        *(bench.out / "points").iterdir(),
        *(bench.folder / "cache" / "data").iterdir(),
    ]:
        path.write_text("?")
    finished = bench.toy()
    assert finished.err.count("is damaged") == 3 and "3 computed, 1 cached" in finished.err
    assert bench.accuracies() == expected


def test_other_peoples_files_are_never_removed_or_overwritten(bench):
    notes = bench.write("out/notes.txt", "mine")
    theirs = bench.write("out/results.csv", "mine")
    finished = bench.toy()
    assert finished.code == 2 and "would overwrite its results.csv" in finished.err
    assert bench.snapshot() == {notes: b"mine", theirs: b"mine"}
    theirs.unlink()
    bench.toy("dataset.width=2")
    figure = bench.write("out/figures/my figure.png", "mine")
    assert bench.toy("dataset.width=2", "classifiers=[noisy]", report=True).code == 0
    assert notes.read_text() == figure.read_text() == "mine"
