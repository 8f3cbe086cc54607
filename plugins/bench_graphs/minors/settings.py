"""The solver's limit, and the settings of `exact`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from bench_core import InputError
from bench_graphs.settings import WORD_BITS

MOST_VERTICES = WORD_BITS


@dataclass(frozen=True)
class ExactSettings:
    labelled: bool = False
    """Whether a child's vertex v must be its parent's vertex v. It must agree with the dataset."""


def accepts(settings: ExactSettings, facts: Mapping[str, Any]) -> None:
    if (vertices := facts.get("max_vertices", 0)) > MOST_VERTICES:
        raise InputError(f"the solver takes graphs of up to {MOST_VERTICES} vertices, but the data has {vertices}")
    if (labelled := facts.get("labelled", False)) != settings.labelled:
        question = "labelled" if labelled else "up to isomorphism"
        raise InputError(f"these pairs are {question}; set classifier.exact.labelled={str(labelled).lower()}")
