"""The real graph sets that some rows need."""

import os
from collections.abc import Iterator
from pathlib import Path

from bench_core import InputError, fetch_archive
from bench_graphs.datasets.tu import find_set
from bench_graphs.settings import TuSettings


def available(*names: str) -> Iterator[Path]:
    """The stem of each set's files. One that cannot be had is left out, with a line that says why."""
    for name in names:
        try:
            yield _locate(name)
        except InputError as error:
            print(f"Left out {name}: {str(error).splitlines()[0]}")


def _locate(name: str) -> Path:
    folder = Path(os.environ.get("BENCH_DATA", "$BENCH_DATA")) / "tu"
    for path in (folder / name, folder / f"{name}.zip"):
        if path.exists():
            return find_set(path, name)
    url = os.environ.get("BENCH_TU_URL", TuSettings.url).replace("{name}", name)
    return find_set(fetch_archive(url, name, "Set BENCH_DATA to a folder that holds tu/NAME."), name)
