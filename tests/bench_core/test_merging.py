import shutil

import pytest

from bench_core import load_study
from bench_core.analysis import paired_tests, races
from bench_core.store.folder import Store
from tests.bench_core.test_staleness import plugin

SMALL = ("dataset.width=2", "dataset.folds=5")


@pytest.mark.end_to_end
def test_a_newcomer_runs_only_the_new_method_and_hosts_stay_apart(bench):
    bench.toy(*SMALL, "output=both")
    bench.toy(*SMALL, "output=old", "classifiers=[centroid]")
    bench.toy(*SMALL, "output=new", "classifiers=[noisy]")
    store = Store(bench.folder / "new")
    run = store.run()
    store.put_run(run | {"rows": [row | {"host": "theirs"} for row in run["rows"]]})
    assert bench.command("merge", "old", "new", "both", "--output", "all").code == 0
    shutil.rmtree("old"), shutil.rmtree("new")
    merged = load_study("all")
    assert paired_tests(merged).equals(paired_tests(load_study("both")))
    assert all(len(race.measured + race.missed + race.disturbed) == 1 for race in races(merged))
    assert "never pooled" in (bench.folder / "all" / "report.html").read_text("utf-8")
    assert merged.config["classifiers"] == ["centroid", "noisy"]


@pytest.mark.parametrize(
    ("change", "fault"), [("dataset.folds=4", "other folds"), ("metric=balanced_accuracy", "the metric")]
)
def test_other_folds_or_another_metric_are_refused(bench, change, fault):
    bench.toy(*SMALL, "output=old", "classifiers=[centroid]")
    bench.toy(*SMALL, change, "output=new", "classifiers=[centroid]")
    refused = bench.command("merge", "old", "new", "--output", "all")
    assert refused.code == 2 and fault in refused.err and not (bench.folder / "all").exists()


def test_a_namesake_with_other_settings_is_told_apart(bench):
    bench.toy(*SMALL, "output=old", "classifiers=[centroid]")
    bench.toy(*SMALL, "output=new", "classifiers=[centroid]", "classifier.centroid.shift=1")
    bench.command("merge", "old", "new", "--output", "all")
    assert bench.results("all")["variant"].tolist() == ["", "from new"]


def test_new_seeds_are_pooled_only_under_the_same_dataset_and_device(bench):
    bench.toy(*SMALL, "output=old", "classifiers=[noisy]")
    bench.toy(*SMALL, "output=more", "classifiers=[noisy]", "seed=1", "dataset.count=60")
    refused = bench.command("merge", "old", "more", "--output", "all")
    assert refused.code == 2 and "another dataset.count" in refused.err
    bench.toy(*SMALL, "output=new", "classifiers=[noisy]", "seed=1", "runtime.pulser.rate_hz=7")
    bench.command("merge", "old", "new", "--output", "all")
    merged = load_study("all")
    assert set(merged.results["variant"]) == {"", "from new"}
    assert merged.provenance["summaries"] == load_study("old").provenance["summaries"]


def test_changed_code_is_told_apart_in_a_module_that_is_named_like_ours(bench):
    for label, output in enumerate(("old", "new")):
        bench.toy(plugin(bench, label, "bench_mine"), *SMALL, f"output={output}", "classifiers=[bench_mine]")
    bench.command("merge", "old", "new", "--output", "all")
    assert bench.results("all")["variant"].tolist() == ["", "from new"]
