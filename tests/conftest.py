import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared_data():
    """Third-party data and ground truth, kept beside the checkout and never in it."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the third-party data in ../shared/data is absent")
    return folder


def pytest_configure():
    """Keep the tests out of the user's cache. Compiled code is kept between test runs, beside pytest's own cache."""
    os.environ.setdefault("BENCH_CORE_CACHE", str(Path(__file__).resolve().parents[1] / ".test_cache"))
