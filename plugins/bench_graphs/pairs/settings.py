"""Settings of the pair datasets, and the limit of `lc_invariant`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from annotated_types import Ge, Gt, Le, Lt, MinLen, MultipleOf

from bench_core import InputError
from bench_graphs.minors.settings import MOST_STEPS, MOST_VERTICES

MOST_PAIRS = 1_000_000
PAPERS_PAIRS, PAPERS_TEST_SHARE = 1000, 0.25
DEFAULT_TEST_PAIRS = 2000
MOST_GENERATED_VERTICES = 20
MOST_INVARIANT_VERTICES = 20
MOST_NAMED = 16
CONNECTED_GRAPHS = {4: 6, 5: 21, 6: 112, 7: 853, 8: 11_117, 9: 261_080}
"""Up to isomorphism, by vertex count (OEIS A001349). Larger counts exceed any request."""
EQUIVALENT_PAIRS = {4: 20, 5: 149, 6: 1788}
"""The ordered pairs of those that are LC-equivalent: the minors that exist when a child is as large as its parent."""

Distribution = Literal["mixed", "uniform", "sparse", "geometric"]
Topology = Literal["sparse", "geometric", "grid"]
Request = Literal["bell", "ghz"]
Share = Annotated[float, Gt(0), Lt(1)]
PairCount = Annotated[int, Ge(2), Le(MOST_PAIRS), MultipleOf(2)]


@dataclass(frozen=True)
class GeneratedSettings:
    """What `random` and `matched` have in common."""

    nodes: Annotated[int, Ge(4), Le(MOST_GENERATED_VERTICES)] = 8
    """Vertices of each parent."""
    pairs: PairCount | None = None
    """Training and test pairs together; half are minors. By default 750 train, and 2,000 or all that exist test."""
    test_share: Share | None = None
    """The part of `pairs` that is tested. Given alone, each of the two takes the other from the paper: 1,000, 0.25."""
    test_pairs: PairCount | None = None
    """Another size for the test set, which leaves the training set as it is."""
    distribution: Distribution = "mixed"

    @property
    def class_sizes(self) -> tuple[int, int]:
        """Pairs of each class in the training set, and in the test set."""
        each = (self.pairs or PAPERS_PAIRS) // 2
        held_out = round(each * (self.test_share or PAPERS_TEST_SHARE))
        tested = self.test_pairs or (DEFAULT_TEST_PAIRS if self._is_default else 2 * held_out)
        return each - held_out, tested // 2

    @property
    def least_class_sizes(self) -> tuple[int, int]:
        """The same, where fewer pairs exist. Only the default test set may fall short."""
        training, test = self.class_sizes
        return training, 1 if self._is_default and self.test_pairs is None else test

    @property
    def tested_parents(self) -> float:
        """The share of all parents that belong to the test set.

        Leaving out repeats uses up the common graphs first. With each set's share of the parents equal to its share of
        the pairs, both get equally far into the rare ones, and so follow one distribution.
        """
        if not self._is_default:
            return self.test_share or PAPERS_TEST_SHARE
        if self.nodes <= 6:  # Of so few parents, a quarter might not hold the training pairs.
            return 0.5
        return DEFAULT_TEST_PAIRS / (DEFAULT_TEST_PAIRS + 2 * self.class_sizes[0])

    @property
    def _is_default(self) -> bool:
        return self.pairs is None and self.test_share is None

    def _check_counts(self, child_sizes: set[int]) -> None:
        if 0 in self.class_sizes:
            raise InputError(
                f"pairs={self.pairs or PAPERS_PAIRS} with test_share={self.test_share or PAPERS_TEST_SHARE} leaves the "
                "training or the test set empty. Raise dataset.pairs, or bring dataset.test_share nearer to 0.5."
            )
        if self.nodes in CONNECTED_GRAPHS:
            wanted = 2 * sum(self.least_class_sizes)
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
        minors = sum(self.least_class_sizes)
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
class NetworkPairSettings:
    nodes: Annotated[int, Ge(8), Le(MOST_VERTICES)] = 16
    """Vertices of each parent."""
    topologies: Annotated[tuple[Topology, ...], MinLen(1)] = ("sparse", "geometric", "grid")
    requests: Annotated[tuple[Request, ...], MinLen(1)] = ("bell", "ghz")
    bell_pairs: Annotated[int, Ge(2), Le(MOST_NAMED // 2)] | None = None
    ghz_qubits: Annotated[int, Ge(4), Le(MOST_NAMED)] | None = None
    """By default both grow with the parent. Any connected parent gives one Bell pair, or a GHZ state of three."""
    train_pairs: PairCount = 900
    test_pairs: PairCount = 1200
    steps: Annotated[int, Ge(1), Le(MOST_STEPS)] = 5_000_000
    """A draw that the solver has not decided after so many is counted, and left out."""

    def __post_init__(self) -> None:
        for request in self.requests:
            if (named := self.named(request)) > self.nodes:
                setting = "dataset.bell_pairs" if request == "bell" else "dataset.ghz_qubits"
                raise InputError(f"a request names {named} vertices, but a parent has {self.nodes}. Lower {setting}.")

    def named(self, request: Request) -> int:
        """The vertices that such a request names."""
        if request == "bell":
            return 2 * (self.bell_pairs or (2 if self.nodes < 32 else 3))
        return self.ghz_qubits or 4 + self.nodes // 12


@dataclass(frozen=True)
class TableSettings:
    path: str | None = None
    """A table with the columns `parent` and `child`, in graph6."""
    label: str | None = None
    """The column of the labels: a heading, or first, last or none. By default, a conventional heading."""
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


def accept_requests(facts: Mapping[str, Any]) -> None:
    if not facts.get("labelled"):
        raise InputError("it takes labelled pairs, but these name no vertices. The control for them is edge_count.")
