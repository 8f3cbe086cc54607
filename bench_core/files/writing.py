"""Tables as CSV that is safe to open in a spreadsheet."""

import re
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from bench_core.files.atomic import write_atomically

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def write_csv(frame: pd.DataFrame, path: str | PathLike[str]) -> None:
    """Write a frame atomically. Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    write_atomically(Path(path), to_csv(frame))


def to_csv(frame: pd.DataFrame) -> bytes:
    safe = frame.rename(columns=_as_text)
    for index, dtype in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(index, [_as_text(value) for value in frame.iloc[:, index].tolist()])
    return safe.to_csv(index=False).encode(errors="replace")


def _as_text(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    # The csv module leaves a carriage return unquoted, which would start a new row.
    text = re.sub(r"\r\n?", "\n", value)
    return f"'{text}" if _FORMULA.match(value) else text
