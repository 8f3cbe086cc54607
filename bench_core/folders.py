"""Where cached things live."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(purpose: str) -> Path:
    """A folder under `$BENCH_CORE_CACHE`, or under the user's cache folder. Everything there can be made again."""
    folder = Path(os.environ.get("BENCH_CORE_CACHE") or user_cache_path("bench-core")).absolute() / purpose
    folder.mkdir(parents=True, exist_ok=True)
    return folder
