"""`gbs`: Section IV-B of Sureka and Guha (arXiv:2402.03524)."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench_core import MajorityVote, Metric, compiled, derive_seed, timed
from bench_core.learning import Svm
from bench_graphs import GraphPairs, sides
from bench_photonics.classifiers.shots import Block, shot_blocks
from bench_photonics.classifiers.workload import Training, gbs_workload
from bench_photonics.sampling.walks import UNUSUAL
from bench_photonics.settings import VoteSettings

MOST_TRAINING_ROWS = 200_000
"""With many training pairs, each gives fewer trials than `training_trials`, but at least one."""


class PatternVote(MajorityVote):
    """A linear SVM judges each trial's photon patterns, joined parent first, and the majority wins."""

    def __init__(self, settings: VoteSettings, seed: int) -> None:
        self.settings, self.seed = settings, seed

    def fit(
        self,
        inputs: GraphPairs,
        labels: NDArray[np.integer],
        groups: NDArray | None = None,
        metric: Metric = "accuracy",
    ) -> PatternVote:
        self.widths = [graphs.max_vertices for graphs in sides(inputs)]
        trials = max(1, min(self.settings.training_trials, MOST_TRAINING_ROWS // len(inputs)))
        shots = trials * self.settings.pool_shots
        blocks = shot_blocks(inputs, shots, self.settings, derive_seed(self.seed, "fit"))
        features, owners = map(np.concatenate, zip(*self._trials(blocks, shots), strict=True))
        lit = features.any(axis=1)
        if self.settings.skip_empty and lit.any():
            features, owners = features[lit], owners[lit]
        self.classes = int(np.max(labels)) + 1
        self.svm = Svm("linear", self.seed)
        groups = owners if groups is None else groups[owners]
        learning = timed(partial(self.svm.fit, features, np.asarray(labels)[owners], groups, metric))
        self.training = Training(len(inputs), shots, learning.seconds)
        return self

    def count_votes(self, inputs: GraphPairs, budget: int) -> NDArray[np.int64]:
        return self._votes(len(inputs), self._blocks(inputs, budget), budget)

    def workload(self, inputs: GraphPairs, budget: int) -> dict[str, float]:
        last_shots = list(self._blocks(inputs, 1))
        return gbs_workload(
            inputs, budget, lambda: self._votes(len(inputs), last_shots, 1).argmax(axis=1), self.training
        )

    def details(self) -> dict[str, Any]:
        return self.svm.details()

    def _blocks(self, inputs: GraphPairs, shots: int) -> Iterator[Block]:
        return shot_blocks(inputs, shots, self.settings, derive_seed(self.seed, "predict"))

    def _votes(self, count: int, blocks: Iterable[Block], shots: int) -> NDArray[np.int64]:
        votes = np.zeros((count, self.classes), dtype=np.int64)
        for features, owners in self._trials(blocks, shots):
            _add_votes(self.svm.predict(features), features, owners, self.settings.skip_empty, votes)
        return votes

    def _trials(self, blocks: Iterable[Block], shots: int) -> Iterator[tuple[NDArray[np.float64], NDArray[np.intp]]]:
        """The features of the trials that each block completes, and the input of each.

        The last trial takes the shots that are left over, so that no vote rests on a handful.
        """
        pool = self.settings.pool_shots
        last = max(0, shots // pool - 1)
        unfinished, add = np.zeros(0), _add_sorted_patterns if self.settings.sort_patterns else _add_patterns
        for block in blocks:
            members, start, stop = block.members, block.start, block.start + block.counts[0].shape[1]
            trials = np.arange(min(start // pool, last), min((stop - 1) // pool, last) + 1)
            begins, ends = trials * pool, np.where(trials == last, shots, (trials + 1) * pool)
            means = np.zeros((len(members), len(trials), sum(self.widths)))
            if begins[0] < start:
                means[:, 0] = unfinished
            column, shares = 0, 1 / (ends - begins)
            bounds = np.append(0, np.minimum(ends, stop) - start).astype(np.uint64)
            for (patterns, marks), width in zip(block.marked(), self.widths, strict=True):
                add(patterns, marks, bounds, shares, column, width, means)
                column += width
            if ends[-1] > stop:
                means, unfinished = means[:, :-1], means[:, -1]
            yield means.reshape(-1, column), members.repeat(means.shape[1])


@compiled
def _add_patterns(
    patterns: NDArray, marks: NDArray, bounds: NDArray, shares: NDArray, column: int, width: int, means: NDArray
) -> None:
    """Add the shots between two `bounds` to their trial's mean, from `column` on. Modes past `width` are left out."""
    chosen = np.empty(marks.shape[1], np.uint32)
    for graph in range(len(marks)):
        for trial in range(len(shares)):
            mean, share = means[graph, trial, column : column + width], shares[trial]
            lit = 0
            for shot in range(bounds[trial], bounds[trial + 1]):
                chosen[np.uint32(lit)] = shot  # It stays only if `lit` moves on: a branch would often be guessed wrong.
                lit += marks[graph, shot] != 0
            for at in range(lit):
                for mode in range(min(patterns.shape[2], width)):
                    mean[mode] += share * patterns[graph, chosen[at], mode]


@compiled
def _add_sorted_patterns(
    patterns: NDArray, marks: NDArray, bounds: NDArray, shares: NDArray, column: int, width: int, means: NDArray
) -> None:
    """The same, with each pattern in descending order. A usual shot is then (1, 0, ...) or (1, 1, 0, ...)."""
    chosen = np.empty(marks.shape[1], np.uint32)
    for graph in range(len(marks)):
        for trial in range(len(shares)):
            mean, share = means[graph, trial, column : column + width], shares[trial]
            unusual = singles = doubles = 0
            for shot in range(bounds[trial], bounds[trial + 1]):
                chosen[np.uint32(unusual)] = shot
                unusual += marks[graph, shot] == UNUSUAL
                singles += marks[graph, shot] == 1
                doubles += marks[graph, shot] == 2
            if width > 0:
                mean[0] += share * (singles + doubles)
            if width > 1:
                mean[1] += share * doubles
            for at in range(unusual):
                _add_sorted(patterns[graph, chosen[at]], share, mean)


@compiled(inline="always")
def _add_sorted(pattern: NDArray, share: float, mean: NDArray) -> None:
    """The sorted pattern is a sum of layers: layer c covers as many modes as have more than c photons."""
    layer, covered = 0, 1
    while covered:
        covered = 0
        for mode in range(len(pattern)):
            covered += pattern[mode] > layer
        for rank in range(min(covered, len(mean))):
            mean[rank] += share
        layer += 1


@compiled
def _add_votes(verdicts: NDArray, features: NDArray, owners: NDArray, skip_empty: bool, votes: NDArray) -> None:
    for trial in range(len(verdicts)):
        cast = not skip_empty
        if skip_empty:
            for column in range(features.shape[1]):
                cast |= features[trial, column] != 0
        votes[owners[trial], verdicts[trial]] += cast
