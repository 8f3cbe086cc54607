"""Settings of the pair datasets, and the limit of `lc_invariant`."""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge, Gt, Le, Lt, MultipleOf

from bench_core import InputError

MOST_PAIRS = 1_000_000
MOST_GENERATED_VERTICES = 20
MOST_INVARIANT_VERTICES = 20
CONNECTED_GRAPHS = {4: 6, 5: 21, 6: 112, 7: 853, 8: 11_117, 9: 261_080}
"""Up to isomorphism, by vertex count (OEIS A001349). Larger counts exceed any request."""
EQUIVALENT_PAIRS = {4: 20, 5: 149, 6: 1788}
"""The ordered pairs of those that are LC-equivalent: the minors that exist when a child is as large as its parent."""

Distribution = Literal["mixed", "uniform", "sparse", "geometric"]
Share = Annotated[float, Gt(0), Lt(1)]
PairCount = Annotated[int, Ge(2), Le(MOST_PAIRS), MultipleOf(2)]


@dataclass(frozen=True)
class GeneratedSettings:
    """What `random` and `matched` have in common."""

    nodes: Annotated[int, Ge(4), Le(MOST_GENERATED_VERTICES)] = 8
    """Vertices of each parent."""
    pairs: PairCount = 1000
    """Training and test pairs together; half are minors."""
    test_share: Share = 0.25
    test_pairs: PairCount | None = None
    """Another size for the test set, which leaves the training set as it is."""
    distribution: Distribution = "mixed"

    @property
    def class_sizes(self) -> tuple[int, int]:
        """Pairs of each class in the training set, and in the test set."""
        held_out = round(self.pairs // 2 * self.test_share)
        return self.pairs // 2 - held_out, held_out if self.test_pairs is None else self.test_pairs // 2

    def _check_counts(self, child_sizes: set[int]) -> None:
        if 0 in self.class_sizes:
            raise InputError(
                f"pairs={self.pairs} with test_share={self.test_share} leaves the training or the test set empty. "
                "Raise dataset.pairs, or bring dataset.test_share nearer to 0.5."
            )
        if self.nodes in CONNECTED_GRAPHS:
            wanted = 2 * sum(self.class_sizes)
            existing = CONNECTED_GRAPHS[self.nodes] * sum(CONNECTED_GRAPHS[size] for size in child_sizes)
            if wanted > existing:
                raise InputError(
                    f"{wanted:,} distinct pairs were asked for, but connected parents of {self.nodes} vertices and "
                    f"children of {' or '.join(map(str, sorted(child_sizes)))} form only {existing:,}. "
                    "Lower dataset.pairs or dataset.test_pairs, or raise dataset.nodes."
                )


@dataclass(frozen=True)
class RandomSettings(GeneratedSettings):
    child_nodes: int = 6
    """Vertices of each child."""

    def __post_init__(self) -> None:
        if self.child_nodes > self.nodes:
            raise InputError(
                f"a child of {self.child_nodes} vertices is larger than its parent of {self.nodes}. "
                f"Raise dataset.nodes, or set dataset.child_nodes to {self.nodes} or less."
            )
        if self.child_nodes < 4:
            raise InputError(
                f"child_nodes={self.child_nodes} gives only one class: every connected parent holds every connected "
                f"child of up to 3 vertices. Set dataset.child_nodes to between 4 and {self.nodes}."
            )
        self._check_counts({self.child_nodes})
        minors = sum(self.class_sizes)
        if self.child_nodes == self.nodes and minors > EQUIVALENT_PAIRS.get(self.nodes, minors):
            raise InputError(
                f"{minors:,} distinct minors were asked for, but connected parents and children of {self.nodes} "
                f"vertices form only {EQUIVALENT_PAIRS[self.nodes]:,}. "
                "Lower dataset.pairs or dataset.test_pairs, or raise dataset.nodes."
            )


@dataclass(frozen=True)
class MatchedSettings(GeneratedSettings):
    removed: tuple[int, ...] = (1, 2)
    """How many vertices a child may have fewer than its parent."""

    def __post_init__(self) -> None:
        if not self.removed or min(self.removed) < 0:
            raise InputError(
                f"removed={list(self.removed)} must list counts of 0 or more, such as [1,2]: "
                "a child is never larger than its parent."
            )
        if self.nodes - max(self.removed) < 5:
            raise InputError(
                f"nodes={self.nodes} with removed={list(self.removed)} leaves a child of under 5 vertices, which no "
                "rewiring changes. Raise dataset.nodes or lower dataset.removed."
            )
        self._check_counts({self.nodes - count for count in self.removed})


@dataclass(frozen=True)
class TableSettings:
    path: str | None = None
    """A table with the columns `parent` and `child`, in graph6."""
    test_share: Share = 0.25
    """Used where the table has no `split` column."""
    labelled: bool = False
    """Whether child vertex i must be parent vertex i. Rows whose `labelled` column differs are left out."""


def check_invariant_limit(vertices: int) -> None:
    if vertices > MOST_INVARIANT_VERTICES:
        raise InputError(
            f"lc_invariant takes graphs of up to {MOST_INVARIANT_VERTICES} vertices, because its cost triples with "
            f"each one, but a graph has {vertices}. Leave it out of `classifiers`."
        )
