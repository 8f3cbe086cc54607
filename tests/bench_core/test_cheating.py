"""Hidden work gets its true cost, or a refusal. Sleep only lengthens, so these bounds hold on a busy machine too."""

import shutil

import pytest

from tests.bench_core.workbench import HERE

COST, LEARNING = 0.002, 0.2


@pytest.fixture
def run(bench):
    shutil.copy(HERE / "cheats.py", "plug")

    def run(*names):
        bench.toy("--plugin=plug/cheats.py", f"classifiers=[{','.join(names)}]", "dataset.width=2", "dataset.count=40")
        return bench.results().set_index("classifier")

    return run


def test_remembered_lazy_and_background_decisions_cost_what_they_do(run):
    results = run("memo", "batch_memo", "lazy", "threaded", "pooled")
    assert results["status"].eq("ok").all() and results["accuracy"].nunique() == 1
    assert (results[["decision_seconds", "latency_seconds"]] > 0.7 * COST).all(axis=None)


def test_learning_that_is_put_off_counts_as_fitting(run):
    assert (run("late_fit", "threaded_fit")["fit_seconds"] > 0.7 * LEARNING).all()


def test_a_cache_on_disk_is_refused(run):
    row = run("disk_memo").iloc[0]
    assert row["status"] == "error" and "Remove that cache" in row["message"]


@pytest.mark.parametrize(("name", "code"), [("memo", 1), ("batch_memo", 1), ("disk_memo", 1), ("lazy", 0)])
def test_check_fails_a_classifier_that_remembers(bench, run, name, code):
    finished = bench.command("--plugin=plug/toy.py", "--plugin=plug/cheats.py", "check", name)
    assert finished.code == code and ("remove the cache" in finished.out) == bool(code)
