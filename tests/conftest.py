import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def public_data():
    """Public data sets and ground truth, which are never in the checkout. docs/developing.md lists them."""
    if not (folder := Path(os.environ.get("BENCH_DATA") or "absent").absolute()).is_dir():
        pytest.skip("BENCH_DATA names no folder of public data")
    return folder


def pytest_configure():
    """Keep the tests out of the user's cache. Compiled code is kept between test runs, beside pytest's own cache."""
    os.environ.setdefault("BENCH_CORE_CACHE", str(Path(__file__).resolve().parents[1] / ".test_cache"))
