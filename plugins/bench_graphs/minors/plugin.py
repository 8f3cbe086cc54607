"""Registers the `exact` classifier and the `vertex-minor` command."""

from collections.abc import Iterator

from bench_core import ClassifierSpec, CommandSpec, hookimpl
from bench_graphs.minors.settings import ExactSettings, accepts

BENCH_API = 1


@hookimpl
def register_classifiers() -> Iterator[ClassifierSpec]:
    yield ClassifierSpec(
        "exact",
        "bench_graphs.minors.classifier:Exact",
        kinds=("graph_pair",),
        settings=ExactSettings,
        summary="The exact vertex-minor solver, timed like any classifier.",
        invariances={"vertex order": "bench_graphs.invariance:shuffle_vertices"},
        accepts=accepts,
    )


@hookimpl
def register_commands() -> Iterator[CommandSpec]:
    yield CommandSpec(
        "vertex-minor",
        "bench_graphs.minors.command.main:main",
        summary="Decide whether one graph is a vertex-minor of another, and show how.",
    )
