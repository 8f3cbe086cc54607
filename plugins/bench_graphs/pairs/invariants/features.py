"""Invariants of a parent and of its child, and comparisons between them, as one row of numbers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bench_graphs.containers import GraphPairs
from bench_graphs.pairs.invariants.enumerators import weight_enumerators
from bench_graphs.pairs.invariants.martin import TABULATED_VERTICES, nullity_counts
from bench_graphs.pairs.invariants.signatures import signature_misfits
from bench_graphs.pairs.invariants.split_tree import ENDS, LARGEST_PRIME, LENGTH, split_shapes
from bench_graphs.pairs.settings import MOST_INVARIANT_VERTICES, check_invariant_limit

LIGHT_WEIGHTS = slice(1, TABULATED_VERTICES + 1)
NEARBY_NULLITIES = np.arange(-1, 3)


@dataclass(frozen=True)
class Invariants:
    """Of each graph of a batch."""

    sizes: NDArray[np.int64]
    weights: NDArray[np.float64]
    """The logarithms of the weight enumerator's first terms."""
    nullities: NDArray[np.float64]
    """`[g, j]` is the logarithm of the number of measurements with nullity j or more."""
    independence: NDArray[np.int64]
    """The largest nullity. Neither it nor the size less it is ever larger in a minor."""
    shapes: NDArray[np.int64]

    @classmethod
    def of(cls, rows: NDArray[np.uint64], sizes: NDArray[np.int64]) -> Invariants:
        tails = np.zeros((len(rows), MOST_INVARIANT_VERTICES + 1))
        tails[:, rows.shape[1] :: -1] = nullity_counts(rows, sizes)[:, ::-1].cumsum(axis=1)
        weights = np.log1p(weight_enumerators(rows, sizes)[:, LIGHT_WEIGHTS])
        return cls(sizes, weights, np.log1p(tails), np.count_nonzero(tails, axis=1) - 1, split_shapes(rows, sizes))

    @property
    def columns(self) -> NDArray[np.float64]:
        others = self.sizes - self.independence
        return np.column_stack([self.sizes, self.independence, others, self.weights, self.nullities, self.shapes])


def pair_features(pairs: GraphPairs) -> NDArray[np.float64]:
    """A row for each pair, which neither local complementation nor renumbering of either graph changes."""
    check_invariant_limit(pairs.max_vertices)
    width = max(pairs.max_vertices, TABULATED_VERTICES)
    parent_rows, child_rows = pairs.parents.bit_rows(width), pairs.children.bit_rows(width)
    parent = Invariants.of(parent_rows, pairs.parents.vertex_counts)
    child = Invariants.of(child_rows, pairs.children.vertex_counts)
    parent_columns, child_columns = parent.columns, child.columns
    nearby = np.clip(child.independence[:, None] + NEARBY_NULLITIES, 0, MOST_INVARIANT_VERTICES)
    return np.column_stack(
        [
            parent_columns,
            child_columns,
            parent_columns - child_columns,
            np.take_along_axis(parent.nullities - child.nullities, nearby, axis=1),
            _worst_margins(parent, child),
            signature_misfits(parent_rows, parent.sizes, child_rows, child.sizes),
        ]
    )


def _worst_margins(parent: Invariants, child: Invariants) -> NDArray[np.int64]:
    """By how much the parent clears inequalities that hold for minors, so that one split of a tree tests them all.

    The first three always hold; those on the length and the ends of the split tree nearly always.
    """
    independence = parent.independence - child.independence
    others = parent.sizes - child.sizes - independence
    prime, length, ends = (parent.shapes - child.shapes)[:, [LARGEST_PRIME, LENGTH, ENDS]].T
    prime = np.where(child.shapes[:, LARGEST_PRIME] > 0, prime, MOST_INVARIANT_VERTICES)
    margins = np.column_stack([others, independence, prime, length, ends])
    shortfalls = np.minimum(margins, 0)
    return np.column_stack(
        [shortfalls.sum(axis=1), shortfalls[:, :3].sum(axis=1), margins.min(axis=1), margins[:, 1:].min(axis=1)]
    )
