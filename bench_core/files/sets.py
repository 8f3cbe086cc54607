"""Finding the data sets in a folder or a zip."""

import re
import zipfile
from contextlib import suppress
from pathlib import Path, PurePosixPath

MOST_LEVELS = 4


def sets_in(path: Path, pattern: str) -> dict[str, Path]:
    """By name, where to read each set that has a file like `pattern`: `path` itself, or else a zip inside it."""
    if not path.is_dir():
        return dict.fromkeys(sorted(_zipped(path, pattern)), path)
    files = [file for level in range(MOST_LEVELS) for file in sorted(path.glob("[!.]*/" * level + "[!.]*"))]
    found = {match[1]: path for file in files if (match := re.fullmatch(pattern, file.name))}
    for file in files:
        found = dict.fromkeys(_zipped(file, pattern), file) | found
    return dict(sorted(found.items()))


def _zipped(path: Path, pattern: str) -> set[str]:
    if path.suffix.lower() != ".zip":
        return set()
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        names = (PurePosixPath(name).name for name in archive.namelist())
        return {match[1] for name in names if name[:1] != "." and (match := re.fullmatch(pattern, name))}
    return {path.stem}  # Its reader names the fault.
