from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared_data():
    """Third-party data and ground truth, kept beside the checkout and never in it."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the third-party data in ../shared/data is absent")
    return folder
