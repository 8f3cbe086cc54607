"""Fills a balanced training set and test set from a stream of candidate pairs.

A parent's fingerprint alone decides its split, and each split takes the first new pairs of each class. So no parent is
in both splits, each split is balanced exactly, and a larger test set changes no training pair.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bench_core import Data, InputError, Split, derive_seed
from bench_graphs.containers import GraphPairs, Graphs
from bench_graphs.fingerprints import fingerprints, number_groups
from bench_graphs.hashing import GOLDEN
from bench_graphs.pairs.distributions import draw_connected
from bench_graphs.pairs.settings import GeneratedSettings

PARENTS_A_ROUND = 256
ROUNDS_A_REVIEW = 256
MOST_DRAWS = 20_000_000
TRAINING, TEST = 0, 1


@dataclass(frozen=True)
class Candidates:
    """Labelled children for some parents of a round. A parent's children are taken together or not at all."""

    owners: NDArray[np.intp]
    """The parents' places in the round."""
    children: Graphs
    """Those of the first owner, then those of the second, and so on."""
    labels: NDArray[np.bool_]
    """Of shape (owners, children of each)."""


Proposal = Callable[[NDArray[np.uint64], NDArray[np.bool_], np.random.Generator], Candidates]
"""Takes the parents' bit rows, and a mask of those still wanted. What it draws must not depend on the mask."""


def fill_splits(settings: GeneratedSettings, seed: int, propose: Proposal, note: str) -> Data:
    """Draw parents until both splits are full, or until it is plain that they never will be."""
    seed = derive_seed(seed, settings.nodes)
    pool = _Pool(settings, seed)
    rng = np.random.default_rng(seed)
    while pool.missing.any() and not pool.exhausted:
        rows = draw_connected(settings.distribution, "parent", PARENTS_A_ROUND, settings.nodes, rng)
        pool.draw_round(rows, propose, rng)
    return pool.to_data(note)


class _Pool:
    def __init__(self, settings: GeneratedSettings, seed: int) -> None:
        self.settings, self.seed = settings, seed
        self.missing = np.repeat(settings.class_sizes, 2).reshape(2, 2)
        """By split and label."""
        self.taken: dict[tuple[int, int], tuple[int, bool]] = {}
        """Split and label by the two fingerprints, in the order of `parents` and `children`."""
        self.parents: list[Graphs] = []
        self.children: list[Graphs] = []
        self.exhausted = False
        self.draws = self.draws_at_last_find = self.taken_at_last_review = 0

    def draw_round(self, rows: NDArray[np.uint64], propose: Proposal, rng: np.random.Generator) -> None:
        parents = Graphs.from_bit_rows(rows, self.settings.nodes)
        words = fingerprints(parents, self.seed)
        splits = np.where(words / 2.0**64 < self.settings.tested_parents, TEST, TRAINING)
        offer = propose(rows, self.missing.sum(axis=1)[splits] > 0, rng)
        self.draws += len(rows)
        if chosen := self._choose(offer, words[offer.owners], splits[offer.owners]):
            self.parents.append(parents[np.repeat(offer.owners, offer.labels.shape[1])[chosen]])
            self.children.append(offer.children[chosen])
            self.draws_at_last_find = self.draws
        if self.draws % (PARENTS_A_ROUND * ROUNDS_A_REVIEW) == 0:
            self._review()

    def _choose(self, offer: Candidates, parent_words: NDArray, splits: NDArray) -> list[int]:
        """Take what is new and still missing; gives places in `offer.children`."""
        labels = offer.labels.astype(np.intp)
        places = np.arange(labels.size).reshape(labels.shape)
        child_words = fingerprints(offer.children, self.seed).reshape(labels.shape)
        chosen: list[int] = []
        for index in np.flatnonzero(self.missing[splits[:, None], labels].all(axis=1)):
            split, keys = splits[index], [(int(parent_words[index]), word) for word in child_words[index].tolist()]
            if not any(key in self.taken for key in keys) and self.missing[split, labels[index]].all():
                self.missing[split, labels[index]] -= 1
                self.taken |= {key: (split, label) for key, label in zip(keys, offer.labels[index], strict=True)}
                chosen += places[index].tolist()
        return chosen

    def _review(self) -> None:
        """Give up by counts, never by the clock, so that a request fares the same on every machine."""
        window = PARENTS_A_ROUND * ROUNDS_A_REVIEW
        found, self.taken_at_last_review = len(self.taken) - self.taken_at_last_review, len(self.taken)
        usual_gap = self.draws_at_last_find / max(1, len(self.taken))
        dried_up = self.draws - self.draws_at_last_find >= max(window, 200 * usual_gap)
        # Three more than were found bounds the rate from above, so that bad luck refuses nothing.
        spare = np.subtract(self.settings.class_sizes, self.settings.least_class_sizes)[:, None]
        needed = np.maximum(self.missing - spare, 0)
        too_rare = self.draws + needed.sum() * window / (found + 3) > MOST_DRAWS
        if needed.any() and (dried_up or too_rare):
            split, label = np.unravel_index(needed.argmax(), needed.shape)
            wanted = self.settings.class_sizes[split]
            raise InputError(
                f"cannot fill the {('training', 'test')[split]} set for parents of {self.settings.nodes} vertices: "
                f"it needs {wanted:,} distinct {('non-minors', 'minors')[label]}, and {self.draws:,} draws gave "
                f"{wanted - self.missing[split, label]:,}. The rest do not exist or are too rare.\n"
                "Lower dataset.pairs or dataset.test_pairs, or change dataset.nodes, the child's size or "
                "dataset.distribution."
            )
        self.exhausted = dried_up or too_rare

    def to_data(self, note: str) -> Data:
        words = np.array(list(self.taken), dtype=np.uint64)
        splits, labels = np.array(list(self.taken.values())).T
        # Pairs arrive with the commoner class first; their fingerprints give an order that says nothing.
        order = np.lexsort((words.sum(axis=1) * GOLDEN, splits))
        if self.missing.any():
            fewer = self.settings.class_sizes[TEST] - self.missing[TEST].max()
            late = [np.flatnonzero((splits == TEST) & (labels == label))[fewer:] for label in (0, 1)]
            order = order[~np.isin(order, np.concatenate(late))]
            note += f" At {self.settings.nodes} vertices the test set is smaller, as one class ran out of new pairs."
        pairs = GraphPairs(Graphs.concatenate(self.parents), Graphs.concatenate(self.children))[order]
        train, test = (np.flatnonzero(splits[order] == split) for split in (TRAINING, TEST))
        groups = number_groups(words[order, 0])
        facts = {"max_vertices": self.settings.nodes, "parents": int(groups.max()) + 1, "draws": self.draws}
        facts["shuffle"] = False  # The vertices are in a random order already.
        return Data(pairs, labels[order].astype(bool), [Split(train, test)], groups, note=note, facts=facts)
