"""Earlier runs and the last report survive whatever comes later."""

import os
import random
import signal
import time

import pytest

import bench_core
from tests.bench_core.test_staleness import plugin, said
from tests.bench_core.workbench import TOY, wait_until


def contents(run):
    study = bench_core.load_study(run)
    cells = map(study.cell, study.results["cell"])
    return study.results.to_csv(), [(cell.predictions.tolist(), cell.decision_seconds, cell.message) for cell in cells]


@pytest.mark.end_to_end
def test_a_rerun_adds_cells_and_an_earlier_runs_report_goes_beside_the_current_one(bench):
    bench.toy("dataset.width=2")
    (first,) = bench.out.glob("runs/*")
    before = contents(first)
    bench.toy("dataset.width=2", "rerun=true", report=True)
    assert contents(first) == before != contents(bench.out) and len(bench.cells()) == 4
    current = bench.snapshot()
    assert bench.command("report", str(first)).code == 0
    assert current.items() <= bench.snapshot().items() and (bench.out / "reports" / first.stem / "report.html").exists()

    (bench.out / "cells" / f"{bench.results()['cell'][0]}.npz").unlink()
    current = bench.snapshot()
    assert bench.command("report", "out").code == 2 and bench.snapshot() == current


@pytest.mark.parametrize("again", [(), ("rerun=true",)])
@pytest.mark.end_to_end
def test_a_stopped_rerun_resumes_and_mixes_in_no_old_cell(bench, monkeypatch, again):
    top = "import os, time\ndef is_second(): return os.popen('ls out/cells | wc -l').read().strip() == '4'"
    fit = "time.sleep(200 if is_second() and not os.path.exists('cure') else 0)"
    arguments = plugin(bench, "os.environ['LABEL']", top=top, fit=fit), "classifiers=[mine]", "dataset.width=2"
    arguments += ("seeds=3", "workers=1")
    monkeypatch.setenv("LABEL", "0")
    bench.toy(*arguments)
    monkeypatch.setenv("LABEL", "1")
    run = bench.start(*TOY, *arguments, "rerun=true")
    wait_until(lambda: len(bench.cells()) == 4)
    run.terminate()
    bench.finish(run)
    bench.write("cure", "")
    assert "2 computed, 1 cached" in bench.toy(*arguments, *again).err
    study = bench_core.load_study("out")
    assert [study.cell(name).predictions[0, 0] for name in study.results["cell"]] == [1, 1, 1]
    assert "3 computed" in bench.toy(*arguments, "rerun=true").err


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_any_sequence_of_edits_reruns_kills_and_reports_ends_like_a_clean_run(bench, seed):
    rng, history = random.Random(seed), {}
    label = "(aid.LABEL + int(open('weight').read())) % 2"
    arguments = plugin(bench, label, top="import aid"), "classifiers=[mine,noisy]", "seeds=3"
    state = {"plug/aid.py": 0, "weight": 0}

    def edit(name):
        state[name] += 1
        bench.write(name, f"LABEL = {state[name]}" if name.endswith(".py") else str(state[name]))

    def kill():
        stored = len(bench.cells())
        run = bench.start(*TOY, *arguments, "rerun=true", "workers=1")
        wait_until(lambda: len(bench.cells()) > stored or run.poll() is not None)
        time.sleep(rng.uniform(0, 0.3))
        if run.poll() is None:
            os.killpg(run.pid, rng.choice([signal.SIGKILL, signal.SIGTERM]))
        bench.finish(run)

    def run(*more):
        bench.toy(*arguments, *more)
        assert said()["mine"] == sum(state.values()) % 2

    steps = [lambda: edit("weight"), lambda: edit("plug/aid.py"), kill, run, lambda: run("rerun=true", "seeds=1")]
    steps = rng.sample(steps * 4, 20) if seed else rng.sample(steps * 2, 10)
    steps.insert(rng.randrange(len(steps)), lambda: bench.command("report", str(rng.choice(sorted(history)))))
    for name in state:
        edit(name)
    for step in (run, *steps, run):
        step()
        for path in bench.out.glob("runs/*.json"):
            assert history.setdefault(path, contents(path)) == contents(path)
    bench.toy(*arguments, "output=clean")
    assert bench.accuracies() == bench.accuracies("clean") and said() == said("clean")
    assert history.keys() == set(bench.out.glob("runs/*.json"))
