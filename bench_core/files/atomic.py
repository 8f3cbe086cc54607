"""Files that appear whole or not at all."""

import os
from pathlib import Path
from uuid import uuid4

PARTIAL_FILES = ".bench-core-*.partial"
"""What a write that was killed leaves behind."""


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path`. If that fails, as on a full disk, the old file stays and the error names `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(PARTIAL_FILES.replace("*", uuid4().hex))
    try:
        with partial.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        partial.unlink(missing_ok=True)
