"""Registration."""

from collections.abc import Iterator

from bench_core import ClassifierSpec, DatasetSpec, SectionSpec, hookimpl
from bench_graphs.pairs.settings import (
    MatchedSettings,
    NetworkPairSettings,
    RandomSettings,
    TableSettings,
    accept_requests,
    check_invariant_limit,
)
from bench_graphs.settings import VERTEX_ORDER

BENCH_API = 1

_EXPORT = "bench_graphs.pairs.table_format:export"
_SIZE_LABEL = "parent vertices"


@hookimpl
def register_datasets() -> Iterator[DatasetSpec]:
    yield DatasetSpec(
        "random",
        "bench_graphs.pairs.random_pairs:build",
        "graph_pair",
        RandomSettings,
        "Random connected parents and children, labelled exactly and balanced.",
        size="nodes",
        size_label=_SIZE_LABEL,
        cache=True,
        sample={"nodes": 7, "pairs": 80},
        export=_EXPORT,
    )
    yield DatasetSpec(
        "matched",
        "bench_graphs.pairs.matched_pairs:build",
        "graph_pair",
        MatchedSettings,
        "For each parent, a minor and a non-minor with the same degrees, so that counting edges cannot work.",
        size="nodes",
        size_label=_SIZE_LABEL,
        cache=True,
        sample={"nodes": 8, "pairs": 80},
        export=_EXPORT,
    )
    yield DatasetSpec(
        "network",
        "bench_graphs.pairs.network_pairs:build",
        "graph_pair",
        NetworkPairSettings,
        "Networks whose named nodes ask for Bell pairs or a GHZ state, labelled exactly and balanced.",
        size="nodes",
        size_label=_SIZE_LABEL,
        cache=True,
        sample={"train_pairs": 60, "test_pairs": 24},
        export=_EXPORT,
    )
    yield DatasetSpec(
        "pair_table",
        "bench_graphs.pairs.table_pairs:build",
        "graph_pair",
        TableSettings,
        "Your own table of parents and children in graph6, with labels given or computed.",
        size_label=f"most {_SIZE_LABEL}",
        export=_EXPORT,
    )


@hookimpl
def register_classifiers() -> Iterator[ClassifierSpec]:
    yield ClassifierSpec(
        "lc_invariant",
        "bench_graphs.pairs.invariants.classifier:LcInvariant",
        ("graph_pair",),
        summary="Boosted trees on invariants of both graphs under local complementation, and comparisons of them.",
        invariances={
            **VERTEX_ORDER,
            "local complementation": "bench_graphs.pairs.invariants.transforms:complement_at_random",
        },
        reads="structure",
        accepts=lambda settings, facts: check_invariant_limit(facts.get("max_vertices", 0)),
    )
    yield ClassifierSpec(
        "planner",
        "bench_graphs.pairs.planner:Planner",
        ("graph_pair",),
        summary="The control for requests: boosted trees on degrees, distances and cuts among the named nodes.",
        reads="degrees, distances and cuts of the named vertices",
        accepts=lambda settings, facts: accept_requests(facts),
    )


@hookimpl
def register_sections() -> Iterator[SectionSpec]:
    yield SectionSpec("undecided", "bench_graphs.pairs.section:undecided_section", ("graph_pair",))
