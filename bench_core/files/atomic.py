"""Files that appear whole or not at all."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

PARTIAL_FILES = ".bench-core-*.partial"
"""What a write that was killed leaves behind."""


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path`. If that fails, as on a full disk, the old file stays and the error names `path`."""
    write_together({path: content})


def write_together(contents: Mapping[Path, bytes]) -> None:
    """The same for several files, of which none is replaced until all are on the disk."""
    partials = {path: path.with_name(PARTIAL_FILES.replace("*", uuid4().hex)) for path in contents}
    try:
        for path, partial in partials.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with partial.open("xb") as file:
                file.write(contents[path])
                file.flush()
                os.fsync(file.fileno())
        for path, partial in partials.items():
            partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        for partial in partials.values():
            with suppress(OSError):
                partial.unlink()
