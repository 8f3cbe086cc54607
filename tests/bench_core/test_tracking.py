import pytest

import bench_core


def test_every_metric_has_a_sample_from_each_repeat_and_a_failure_spoils_nothing_else(bench):
    overrides = ["dataset.width=[2,3,4,8]", "dataset.fault=raise", "target_accuracy=[0.55,1]"]
    items = bench_core.track("toy", "noisy", overrides, repeats=2, plugins=["plug/toy.py"])
    samples = {(item["size"], item["metric"]): item["samples"] for item in items}
    assert {len(each) for each in samples.values()} == {2}
    assert {metric for size, metric in samples if size == 8} == {
        *("error", "decision_seconds", "latency_seconds", "fit_seconds", "peak_memory_bytes"),
        *("device_seconds", "seconds_to_0.55"),
    }
    assert [metric for size, metric in samples if size == 3] == ["failure"]
    assert [metric for size, metric in samples if size is None] == ["scaling_exponent"]
    assert samples[8, "device_seconds"] == pytest.approx([0.05, 0.05])
    assert len(set(samples[8, "decision_seconds"])) == 2
    assert not (bench.folder / "results").exists()
    bench.toy("dataset.width=8", "classifiers=[noisy]")
    assert samples[8, "error"] == pytest.approx([1 - bench.results()["accuracy"].iloc[-1]] * 2)


def test_a_classifier_that_this_version_lacks_gives_nothing():
    assert bench_core.track("vertex_minor", "not_written_yet") == []
