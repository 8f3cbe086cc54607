import subprocess
import sys

import pytest

from tests.installing import installed


@pytest.mark.end_to_end
def test_a_new_plugin_installs_passes_its_test_and_runs_its_suite(bench):
    assert bench.command("new-plugin", "my-method").code == 0
    environment = installed(bench.folder / "my-method", bench.folder)
    tests = subprocess.run(
        [sys.executable, "-m", "pytest", "my-method"], env=environment, capture_output=True, text=True
    )
    assert "2 passed" in tests.stdout, tests.stdout
    assert bench.finish(bench.start("suite=my_method", "dataset.dimensions=16", env=environment)).code == 0
    # The centres are 4 standard deviations apart, so the best accuracy is 97.7%.
    assert bench.results("results/my_method")["accuracy"].between(0.93, 1).tolist() == [True, True]


@pytest.mark.parametrize("name", ["plug", "2fast", "class", "wl", "numpy", "a b"])
def test_a_name_that_cannot_work_is_refused(bench, name):
    before = set(bench.folder.rglob("*"))
    assert bench.command("new-plugin", name).code == 2
    assert set(bench.folder.rglob("*")) == before
