"""The names and columns that the analysis tables share."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

import pandas as pd

Clock = Literal["measured", "modelled"]
CLOCKS: tuple[Clock, ...] = ("measured", "modelled")
_DTYPES = {float: "float64", int: "int64", bool: "bool", int | None: "Int64"}


class Key(NamedTuple):
    """One method on one dataset at one size: the first columns of most tables."""

    dataset: str
    size: float
    classifier: str
    variant: str
    method: str


def method_name(classifier: str, variant: str = "") -> str:
    """What one variant of a classifier is called, such as "svm (kernel=rbf)"."""
    return f"{classifier} ({variant})" if variant else classifier


def frame_of(row_type: type, rows: Iterable[Any]) -> pd.DataFrame:
    """Named tuples as a frame whose column types hold even without rows. A leading `key` becomes its own columns."""
    fields = dict(row_type.__annotations__)
    if fields.pop("key", None):
        fields, rows = Key.__annotations__ | fields, ((*row.key, *row[1:]) for row in rows)
    frame = pd.DataFrame(list(map(tuple, rows)), columns=list(fields))
    return frame.astype({name: _DTYPES.get(kind, "str") for name, kind in fields.items()})
