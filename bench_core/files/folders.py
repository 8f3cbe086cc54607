"""Where cached things live, and what files are called."""

import hashlib
import os
import re
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(purpose: str) -> Path:
    """A folder under `$BENCH_CORE_CACHE`, or under the user's cache folder. Everything there can be made again."""
    folder = Path(os.environ.get("BENCH_CORE_CACHE") or user_cache_path("bench-core")).absolute() / purpose
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def safe_name(text: str) -> str:
    """`text` as one file name. A name that had to change ends in a hash of the text, so that it stays distinct."""
    name = re.sub(r"[^\w=,+.-]", "_", text).lstrip(".-")[:100]
    return name if name == text else f"{name}-{hashlib.sha256(text.encode()).hexdigest()[:8]}"
