"""Where a result was measured."""

import os
import platform
import re
import subprocess
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any


def usable_cores() -> int:
    """The cores that this process may use, within any CPU quota of its container."""
    from joblib import cpu_count  # slow to import

    return int(cpu_count())


@cache
def machine() -> dict[str, Any]:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return {
        "cpu": model[1] if model else platform.processor(),
        "cores": os.cpu_count(),
        "platform": platform.platform(),
        "python": platform.python_version(),
    }


def commit() -> str:
    """The commit of bench-core in a checkout, and otherwise its version."""
    checkout = Path(__file__).resolve().parents[2]
    if (checkout / ".git").exists():
        command = ["git", "--no-optional-locks", "describe", "--always", "--dirty", "--abbrev=12"]
        try:
            return subprocess.run(command, cwd=checkout, capture_output=True, text=True, check=True).stdout.strip()
        except OSError, subprocess.CalledProcessError:
            pass
    return f"version {version('bench-core')}"
