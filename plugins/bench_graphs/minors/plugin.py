"""Registers the solver's classifiers and the `vertex-minor` command."""

from collections.abc import Iterator

from bench_core import ClassifierSpec, CommandSpec, hookimpl
from bench_graphs.minors.settings import BoundedSettings, ExactSettings, ScreenedSettings, accepts
from bench_graphs.settings import VERTEX_ORDER

BENCH_API = 1


@hookimpl
def register_classifiers() -> Iterator[ClassifierSpec]:
    yield ClassifierSpec(
        "exact",
        "bench_graphs.minors.classifier:Search",
        kinds=("graph_pair",),
        settings=ExactSettings,
        summary="The exact vertex-minor solver, timed like any classifier.",
        invariances=VERTEX_ORDER,
        accepts=accepts,
        reads="structure",
        uneven=True,
    )
    yield ClassifierSpec(
        "bounded_search",
        "bench_graphs.minors.classifier:Search",
        kinds=("graph_pair",),
        settings=BoundedSettings,
        summary="The solver with a budget of steps for each pair. It answers no when they run out.",
        budget="steps",
        accepts=accepts,
        reads="structure",
        sample={"budgets": (30, 1000)},
        uneven=True,
    )
    yield ClassifierSpec(
        "screened_search",
        "bench_graphs.classifiers.screened_search:ScreenedSearch",
        kinds=("graph_pair",),
        settings=ScreenedSettings,
        summary="The control decides the easy pairs, and a bounded search the doubtful ones.",
        budget="per cent searched",
        accepts=accepts,
        reads="structure",
        sample={"budgets": (20, 100)},
        uneven=True,
    )


@hookimpl
def register_commands() -> Iterator[CommandSpec]:
    yield CommandSpec(
        "vertex-minor",
        "bench_graphs.minors.command.main:main",
        summary="Decide whether one graph is a vertex-minor of another, and show how.",
    )
