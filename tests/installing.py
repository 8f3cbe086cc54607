"""Installing a plugin package for one test, without touching the environment that the tests run in."""

import os
import shutil
import subprocess
import sys


def installed(project, scratch):
    """The environment variables under which `project` is installed."""
    copy = shutil.copytree(project, scratch / "to-build", ignore=shutil.ignore_patterns("build", "*.egg-info"))
    options = ("--quiet", "--no-deps", "--no-build-isolation", "--no-index", f"--target={scratch / 'site'}")
    subprocess.run([sys.executable, "-m", "pip", "install", *options, str(copy)], check=True)
    return os.environ | {"PYTHONPATH": str(scratch / "site")}
