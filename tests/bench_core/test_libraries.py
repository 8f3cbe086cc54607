"""What other people's libraries do inside a cell: threads, pools and shared memory."""

import json
import sys
from pathlib import Path

import pytest

from bench_core import load_study
from tests.bench_core.test_staleness import plugin
from tests.bench_core.workbench import TOY, wait_until

ONE = ("classifiers=[mine]", "dataset.width=2", "workers=1")

PARALLEL = """
import numba

@numba.njit("int64(int64)", parallel=True)
def total(count):
    result = 0
    for each in numba.prange(count):
        result += each
    return result
"""


@pytest.mark.end_to_end
def test_a_library_that_starts_threads_on_import_runs_in_every_cell(bench):
    sys.path.append(str(bench.write("site-packages/eager/__init__.py", PARALLEL).parents[1]))
    finished = bench.toy(plugin(bench, "eager.total(2)", top="import eager"), *ONE, "seeds=2", "threads=2")
    assert finished.code == 0 and "Terminating" not in finished.err, finished.err


def test_a_parallel_loop_on_one_thread_counts_as_the_callers_own_work(bench):
    top = f"{PARALLEL.replace('+= each', '+= each % 7')}\nimport json"
    fit = "r = bench_core.timed(lambda: total(10**8)); json.dump([r.delegated, r.cpu_seconds], open('r.json', 'w'))"
    assert bench.toy(plugin(bench, 0, top=top, fit=fit), *ONE).code == 0
    delegated, cpu_seconds = json.loads(Path("r.json").read_text())
    assert not delegated and cpu_seconds > 0.005


def test_pages_that_a_pool_shares_count_once(bench):
    fit = "big = np.ones(2**23); multiprocessing.get_context('fork').Pool(10).map(time.sleep, [1.2] * 10)"
    assert bench.toy(plugin(bench, 0, top="import multiprocessing, time", fit=fit), *ONE, "memory_gib=0.4").code == 0


@pytest.mark.skipif(not Path("/dev/shm").is_dir(), reason="needs /dev/shm")
def test_joblib_leaves_no_shared_memory(bench):
    fit = "open('pid', 'w').write(str(os.getpid())); Parallel(2)(delayed(np.sum)(np.ones(2**18)) for _ in range(2))"
    finished = bench.toy(plugin(bench, 0, top="import os; from joblib import Parallel, delayed", fit=fit), *ONE)
    assert finished.code == 0 and "Warning" not in finished.err
    assert not list(Path("/dev/shm").glob(f"*[-_]{Path('pid').read_text()}[-_]*"))


def test_peak_memory_does_not_depend_on_the_cells_before(bench):
    heavy = plugin(bench, 0, top="import sklearn.svm")
    bench.toy(heavy, "dataset.width=[2,3]", "workers=1", "classifiers=[mine,centroid]")
    bench.toy("dataset.width=[2,3]", "workers=1", "classifiers=[centroid]", "output=alone")
    peaks = bench.results().groupby("classifier")["peak_memory_bytes"].max()
    assert peaks["centroid"] == pytest.approx(bench.results("alone")["peak_memory_bytes"].max(), rel=0.1)
    assert peaks["mine"] > 1.5 * peaks["centroid"]


def test_a_worker_goes_on_to_cells_that_need_more_libraries(bench):
    fit = "open('workers', 'a').write(f'{os.getppid()} ')"
    heavy, light = (
        plugin(bench, 0, top="import os, pandas", fit=fit),
        plugin(bench, 0, "light", top="import os", fit=fit),
    )
    bench.toy(heavy, light, "classifiers=[mine,light]", *ONE[1:])
    first, second = Path("workers").read_text().split()
    assert first == second


def test_a_closed_pipe_gives_no_traceback(bench):
    run = bench.start(*TOY, "dry_run=true")
    run.stdout.close()
    wait_until(lambda: run.poll() is not None)
    assert (run.returncode, run.stderr.read()) == (141, "")


def test_the_default_workers_keep_within_a_cpu_limit(bench, monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # joblib takes the least of this and the container's quota.
    bench.toy()
    assert load_study("out").provenance["concurrent_cells"] == 1
