from pathlib import Path

import pytest

from tests.bench_core.workbench import Workbench


@pytest.fixture
def bench(tmp_path, monkeypatch, capfd):
    with Workbench(Path(tmp_path), monkeypatch, capfd) as workbench:
        yield workbench
