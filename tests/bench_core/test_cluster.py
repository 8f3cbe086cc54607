"""A real scheduler and two workers on loopback, started with Dask's own commands."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import pytest

import bench_core
from tests.bench_core.test_staleness import plugin, said
from tests.bench_core.workbench import TOY, wait_until

pytest.importorskip("distributed")


class Dask:
    def __init__(self, bench, **environment):
        self._bench = bench
        file = bench.folder / "scheduler.json"
        options = ("--port=0", "--no-dashboard", "--dashboard-address=127.0.0.1:0", f"--scheduler-file={file}")
        self._start("scheduler", "scheduler", *options, **environment)
        wait_until(lambda: file.exists() and file.read_text().strip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def add_worker(self, name, *options, **environment):
        options = ("--nthreads=1", "--no-dashboard", "--dashboard-address=127.0.0.1:0", *options)
        worker = self._start(name, "worker", self.address, *options, **environment)
        wait_until(lambda: "Registered to" in (self._bench.folder / name / "log").read_text())
        return worker

    def _start(self, name, *arguments, **environment):
        """Each has a folder and a cache of its own."""
        home = self._bench.folder / name
        home.mkdir()
        with (home / "log").open("w") as log:
            return subprocess.Popen(
                [sys.executable, "-m", "dask", *arguments, "--host=127.0.0.1"],
                cwd=home,
                env=os.environ | {"BENCH_CORE_CACHE": str(home / "cache")} | environment,
                stdout=log,
                stderr=log,
            )


def guarded(bench):
    return [each for each in bench.processes() if "bench_core.execution.supervisor" in _command(each)]


def _command(process):
    try:
        return process.cmdline()
    except psutil.Error:
        return []


@pytest.mark.slow
def test_a_cluster_gives_the_local_accuracies_even_when_a_worker_is_killed(bench):
    dask = Dask(bench)
    dask.add_worker("first")
    victim = dask.add_worker("second", "--no-nanny")
    bench.toy("seeds=4", "output=local")

    run = bench.start(*TOY, "seeds=4", "classifier.centroid.pause=0.3", f"cluster={dask.address}")
    wait_until(lambda: len(bench.cells()) >= 2 and (bench.folder / "second/cache/received").exists())
    # From here on, neither the plugin nor the data can be read where the client had them.
    (bench.folder / "plug").rename(bench.folder / "hidden")
    shutil.rmtree(bench.folder / "cache")
    victim.kill()
    assert len(bench.cells()) < 16
    finished = bench.finish(run)
    assert finished.code == 0, finished.err
    assert bench.accuracies() == bench.accuracies("local")
    (bench.folder / "hidden").rename(bench.folder / "plug")

    @bench_core.classifier("sign", kinds="array")
    class Sign:
        def fit(self, inputs, labels):
            pass

        def predict(self, inputs):
            return inputs[:, 0] > 0

    line = np.arange(-10.0, 10)[:, None]
    study = bench_core.compare({"line": (line, line[:, 0] > 1)}, [Sign], 1, 2, cluster=dask.address)
    assert study.results["accuracy"].tolist() == [0.95]

    faults = ("classifiers=[centroid]", "dataset.width=2", f"cluster={dask.address}", "output=faults")
    calls = bench.calls("centroid")
    assert bench.toy(*faults, "classifier.centroid.fault=[segfault,hang]", "timeout=3").code == 1
    assert bench.results("faults")["status"].tolist() == ["crashed", "timeout"]
    assert bench.calls("centroid") == calls + 2

    run = bench.start(*TOY, *faults, "classifier.centroid.fault=hang")
    wait_until(lambda: bench.calls("centroid") == calls + 3)
    run.send_signal(signal.SIGKILL)
    wait_until(lambda: not guarded(bench), 60)


def test_a_worker_with_other_code_is_detected(bench):
    other = bench.folder / "other" / "bench_core"
    shutil.copytree(Path(bench_core.__file__).parent, other)
    (other / "plugin/voting.py").write_text((other / "plugin/voting.py").read_text().replace("argmax", "argmin"))
    dask = Dask(bench)
    dask.add_worker("stale", PYTHONPATH=str(other.parent))
    assert bench.toy("classifiers=[noisy]", "dataset.width=2", f"cluster={dask.address}").code == 1
    row = bench.results().iloc[0]
    assert row["status"] == "code_mismatch" and "bench_core.plugin.voting" in row["message"]


@pytest.mark.slow
def test_an_absent_scheduler_is_bad_input(bench):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        finished = bench.toy(f"cluster=tcp://127.0.0.1:{unused.getsockname()[1]}")
    assert finished.code == 2 and "cannot reach a Dask scheduler" in finished.err


@pytest.mark.slow
def test_lost_workers_cost_no_cell_and_dasks_settings_do_not_reach_it(bench):
    dask = Dask(bench, DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES="0")  # So one loss counts as four do by default.
    fit = "open(f'{HOME}/began', 'w'); time.sleep(0 if os.path.exists(f'{HOME}/cure') else 200)"
    mine = plugin(
        bench, "'MALLOC_TRIM_THRESHOLD_' in os.environ", top=f"import os, time; HOME = '{bench.folder}'", fit=fit
    )
    run = bench.start(*TOY, mine, "classifiers=[mine]", f"cluster={dask.address}")
    for name, stop in (("killed", signal.SIGKILL), ("preempted", signal.SIGTERM)):
        worker = psutil.Process(dask.add_worker(name, "--no-nanny").pid)
        wait_until((bench.folder / "began").exists)
        (bench.folder / "began").unlink()
        for process in [*reversed(worker.children(recursive=True)), worker]:
            with suppress(psutil.Error):
                process.send_signal(stop)
    bench.write("cure", "")
    dask.add_worker("last", MALLOC_TRIM_THRESHOLD_="65536")
    finished = bench.finish(run)
    assert finished.code == 0 and said() == {"mine": 0}, finished.err
