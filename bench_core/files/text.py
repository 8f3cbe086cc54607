"""A user's file as bytes or as text. Its name says whether it is compressed."""

import bz2
import gzip
import io
import lzma
import zlib
from pathlib import Path
from typing import Any

from bench_core.errors import InputError

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def plain_name(path: Path) -> Path:
    """The name without the ending of its compression."""
    return path.with_suffix("") if path.suffix.lower() in _OPENERS else path


def read_bytes(path: Path, most: int | None = None) -> bytes:
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            content = file.read(most + 1 if most else -1)
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"{path}: cannot read the file: {getattr(error, 'strerror', None) or error}") from None
    if most and len(content) > most:
        raise InputError(f"{path}: the file is too large; the limit is {most >> 20} MiB.")
    return content


def read_text(path: Path, most: int | None = None) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(read_bytes(path, most)), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise InputError(f"{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from None
