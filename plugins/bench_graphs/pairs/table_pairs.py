"""The dataset `pair_table`: a user's own pairs, with labels and a split that are given or computed."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench_core import Data, InputError, Split, derive_seed, plain_name
from bench_graphs.containers import GraphPairs, Graphs
from bench_graphs.fingerprints import fingerprints, number_groups
from bench_graphs.minors.batch import decide_pairs
from bench_graphs.pairs.requests import with_request_labels
from bench_graphs.pairs.settings import TableSettings
from bench_graphs.pairs.table_format import Row, read_rows


def build(settings: TableSettings, seed: int) -> Data:
    if settings.path is None:
        raise InputError("the dataset 'pair_table' needs a file: dataset.path=pairs.csv")
    path = Path(settings.path).expanduser()
    found, label_column = read_rows(path, settings.label)
    rows = [row for row in found if row.labelled in (None, settings.labelled)]
    other_form = f"dataset.labelled={str(not settings.labelled).lower()}"
    if not rows:
        raise InputError(f"{path}: the column 'labelled' leaves out every row. Set {other_form}.")

    pairs = GraphPairs(
        Graphs.from_networkx(row.parent for row in rows), Graphs.from_networkx(row.child for row in rows)
    )
    labels = _complete_labels(rows, pairs, settings.labelled)
    _check_repeats(path, rows, pairs, labels)
    words = fingerprints(pairs.parents, derive_seed(seed, "split"))
    groups = number_groups(words)
    if any(row.tested is not None for row in rows):
        tested = _given_split(path, rows, groups)
    else:
        tested = _draw_split(words, labels, settings.test_share)
    _check_split(path, labels, groups, tested)

    computed = sum(row.is_minor is None for row in rows)
    note = (
        f"Parents of {pairs.parents.vertex_counts.min()} to {pairs.max_vertices} vertices, from {path.name}: "
        f"{len(rows) - computed:,} labels from {label_column}, {computed:,} computed."
    )
    if len(rows) < len(found):
        note += f" {len(found) - len(rows):,} rows are left out by their column 'labelled'; {other_form} selects them."
    return Data(
        with_request_labels(pairs) if settings.labelled else pairs,
        labels,
        [Split(np.flatnonzero(~tested), np.flatnonzero(tested))],
        groups,
        size=pairs.max_vertices,
        name=plain_name(path).stem,
        note=note,
        facts={"shuffle": not settings.labelled, "parents": int(groups.max()) + 1, "labelled": settings.labelled},
    )


def _complete_labels(rows: list[Row], pairs: GraphPairs, labelled: bool) -> NDArray[np.bool_]:
    labels = np.array([bool(row.is_minor) for row in rows])
    if open_rows := [place for place, row in enumerate(rows) if row.is_minor is None]:
        parents, children = pairs.parents[open_rows], pairs.children[open_rows]
        labels[open_rows] = decide_pairs(
            parents.bit_rows(), parents.vertex_counts, children.bit_rows(), children.vertex_counts, labelled=labelled
        )
    return labels


def _check_repeats(path: Path, rows: list[Row], pairs: GraphPairs, labels: NDArray[np.bool_]) -> None:
    if clash := _first_clash(rows, pairs.hashes(), labels):
        raise InputError(f"{path}, line {clash[1]}: this pair has the opposite label on line {clash[0]}. Correct one.")


def _given_split(path: Path, rows: list[Row], groups: NDArray[np.intp]) -> NDArray[np.bool_]:
    for row in rows:
        if row.tested is None:
            raise InputError(f"{path}, line {row.line}: the split is missing. Write train or test in every row.")
    tested = np.array([row.tested for row in rows])
    if clash := _first_clash(rows, groups, tested):
        raise InputError(
            f"{path}, line {clash[1]}: this parent is also in the other split, on line {clash[0]} (up to isomorphism), "
            "which would flatter the scores. Move one of them, or remove the column 'split'."
        )
    return tested


def _first_clash(rows: list[Row], keys: NDArray, values: NDArray) -> tuple[int, int] | None:
    """The lines of the first two rows with the same key and different values."""
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    clashes = np.flatnonzero(values != values[first[inverse]])
    return (rows[first[inverse[clashes[0]]]].line, rows[clashes[0]].line) if len(clashes) else None


def _draw_split(words: NDArray[np.uint64], labels: NDArray[np.bool_], share: float) -> NDArray[np.bool_]:
    """In the seeded order of their fingerprints, test each parent that brings the classes nearer to their shares."""
    _, groups = np.unique(words, return_inverse=True)
    sizes = np.zeros((groups.max() + 1, 2), dtype=np.int64)
    np.add.at(sizes, (groups, labels.astype(np.intp)), 1)
    totals = sizes.sum(axis=0)
    wanted, held = np.maximum(1, share * totals), np.zeros(2, dtype=np.int64)
    chosen = np.zeros(len(sizes), dtype=bool)
    for group, size in enumerate(sizes):
        nearer = np.square(held + size - wanted).sum() < np.square(held - wanted).sum()
        if (held + size < totals).all() and (nearer or (group == len(sizes) - 1 and not held.any())):
            chosen[group] = True
            held += size
    return chosen[groups]


def _check_split(path: Path, labels: NDArray[np.bool_], groups: NDArray[np.intp], tested: NDArray[np.bool_]) -> None:
    if len(set(labels)) < 2:
        raise InputError(f"{path}: {'every' if labels[0] else 'no'} child is a minor; a classifier needs both classes.")
    if len(set(labels[~tested])) < 2 or not tested.any():
        raise InputError(
            f"{path}: {len(labels):,} pairs with {groups.max() + 1:,} different parents give no test set beside a "
            "training set with both classes. A parent stays in one split: add pairs with other parents, or mend the "
            "column 'split'."
        )
