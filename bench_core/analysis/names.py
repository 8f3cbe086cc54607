"""The names that the analysis tables share."""

from typing import Literal, NamedTuple

Clock = Literal["measured", "modelled"]
CLOCKS: tuple[Clock, ...] = ("measured", "modelled")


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
