"""The solver's limit, and the settings of its classifiers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

from annotated_types import Ge, Le

from bench_core import InputError
from bench_graphs.settings import WORD_BITS

MOST_VERTICES = WORD_BITS
MOST_STEPS = 10**15


@dataclass(frozen=True)
class ExactSettings:
    classifier: ClassVar[str] = "exact"
    labelled: bool = False
    """Whether a child's vertex v must be its parent's vertex v. It must agree with the dataset."""


@dataclass(frozen=True)
class BoundedSettings(ExactSettings):
    classifier: ClassVar[str] = "bounded_search"
    budgets: tuple[int, ...] = (30, 60, 100, 200, 300, 500, 700, 1000, 2000, 3000, 10_000)
    """Steps for each pair."""

    def __post_init__(self) -> None:
        if not self.budgets or not all(1 <= steps <= MOST_STEPS for steps in self.budgets):
            raise InputError(f"budgets={list(self.budgets)} must list numbers of steps from 1 to {MOST_STEPS:,}.")


@dataclass(frozen=True)
class ScreenedSettings(ExactSettings):
    classifier: ClassVar[str] = "screened_search"
    steps: Annotated[int, Ge(1), Le(MOST_STEPS)] = 1000
    """For each pair that is searched."""
    budgets: tuple[int, ...] = (5, 10, 15, 20, 30, 40, 50, 60, 80, 100)
    """The per cent of the pairs that are searched."""

    def __post_init__(self) -> None:
        if not self.budgets or not all(1 <= share <= 100 for share in self.budgets):
            raise InputError(f"budgets={list(self.budgets)} must list per cents from 1 to 100.")


def accepts(settings: ExactSettings, facts: Mapping[str, Any]) -> None:
    if (vertices := facts.get("max_vertices", 0)) > MOST_VERTICES:
        raise InputError(f"the solver takes graphs of up to {MOST_VERTICES} vertices, but the data has {vertices}")
    if (labelled := facts.get("labelled", False)) != settings.labelled:
        question = "labelled" if labelled else "up to isomorphism"
        setting = f"classifier.{settings.classifier}.labelled={str(labelled).lower()}"
        raise InputError(f"these pairs are {question}; set {setting}")
