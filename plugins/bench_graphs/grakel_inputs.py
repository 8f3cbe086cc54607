"""What each GraKeL kernel reads and needs. This module imports no GraKeL, so that planning stays quick."""

from collections.abc import Mapping
from typing import Any

from bench_core import InputError
from bench_graphs.reads import CARRIED, reading
from bench_graphs.settings import GrakelSettings

_KERNELS_THAT_READ = {
    "labels": (
        *("WeisfeilerLehman", "WeisfeilerLehmanOptimalAssignment", "HadamardCode", "CoreFramework", "VertexHistogram"),
        *("ShortestPath", "RandomWalkLabeled", "NeighborhoodHash", "PyramidMatch", "OddSth", "Propagation"),
        *("NeighborhoodSubgraphPairwiseDistance", "SubgraphMatching"),
    ),
    "attributes": ("GraphHopper", "MultiscaleLaplacian", "PropagationAttr", "ShortestPathAttr"),
    "edge_labels": ("EdgeHistogram", "NeighborhoodSubgraphPairwiseDistance", "SubgraphMatching"),
    "weights": (
        *("RandomWalk", "RandomWalkLabeled", "ShortestPath", "ShortestPathAttr", "PyramidMatch", "GraphHopper"),
        *("MultiscaleLaplacian", "CoreFramework"),
    ),
}
_COUNTS_OF = {"vertexhistogram": "labels", "edgehistogram": "edge_labels"}
"""These see nothing else."""


def folded_name(kernel: str) -> str:
    """A kernel may be named as its class is, or in GraKeL's snake case."""
    return kernel.replace("_", "").lower()


def base_of(settings: GrakelSettings) -> GrakelSettings | None:
    if not isinstance(base := settings.options.get("base_graph_kernel"), str | dict):
        return None
    given: dict[str, Any] = {"kernel": base} if isinstance(base, str) else base
    if given.keys() - {"kernel", "options"}:
        raise InputError("base_graph_kernel is a kernel's name, or {kernel: NAME, options: {...}}.")
    return GrakelSettings(**given)


def read_by(settings: GrakelSettings) -> set[str]:
    """Among `CARRIED`, by the kernel or its base kernel."""
    name, base = folded_name(settings.kernel), base_of(settings)
    used = {each for each, kernels in _KERNELS_THAT_READ.items() if name in map(folded_name, kernels)}
    used = (used - {"weights"} | read_by(base)) if base else used
    unused = {"weights": not settings.weights, "labels": settings.options.get("with_labels") is False}
    return {each for each in used if not unused.get(each)}


def reads(settings: GrakelSettings, facts: Mapping[str, Any]) -> str:
    used = read_by(settings)
    if "attributes" in used and "attributes" not in facts.get("carried", ()):
        used.add("labels")
    return reading(facts, *used, structure="counts" if folded_name(settings.kernel) in _COUNTS_OF else "structure")


def require(settings: GrakelSettings, facts: Mapping[str, Any]) -> None:
    """Other kernels have a meaning without labels, and get one constant label."""
    carried, base = facts.get("carried", CARRIED), base_of(settings)
    needed = [_COUNTS_OF[name]] if (name := folded_name(settings.kernel)) in _COUNTS_OF else []
    if base and folded_name(base.kernel) == "edgehistogram":
        needed = ["edge_labels"]
    if "attributes" in read_by(settings):
        needed = ["attributes", "labels"]
    if needed and not any(each in carried for each in needed):
        raise InputError(
            f"{settings.kernel} needs {' or '.join(CARRIED[each] for each in needed)}, and the data has none."
        )
