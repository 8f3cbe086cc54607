"""`gbs_clicks`: the two feature maps of Anteneh and Pfister (arXiv:2301.01232), from detectors that only click."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from bench_core import InputError, compiled
from bench_core.learning import Recipe, Svm
from bench_graphs import GraphPairs, Graphs, sides
from bench_photonics.classifiers.frequencies import Described, Draw, FrequencySvm
from bench_photonics.settings import ClickSettings

PUBLISHED = Recipe((1e-4, 1e-3, 0.01, 0.1, 1.0, 100.0, 1000.0), None, balanced=True, folds=10, stratified=False)
MOST_TURNS = 400


def click_svm(settings: ClickSettings, seed: int) -> FrequencySvm:
    svm = partial(Svm, "rbf", seed, standardise=False, recipe=PUBLISHED if settings.learner == "published" else None)
    return FrequencySvm(partial(click_frequencies, settings), svm, settings, seed)


def click_frequencies(settings: ClickSettings, inputs: Graphs | GraphPairs, shots: int, draw: Draw) -> Described:
    """Among the first `shots` of each graph that have at most `max_clicks` clicks."""
    modes = settings.modes if settings.features == "nu" else 0
    tallies = np.zeros(
        (len(inputs), len(sides(inputs)), 2**modes if modes else settings.max_clicks + 1), dtype=np.int64
    )
    drawn, rows = np.zeros(tallies.shape[:2], dtype=np.int64), np.arange(len(inputs))
    for turn in range(MOST_TURNS):
        for block in draw(rows, shots // 4 + 1 if turn else shots, turn):
            for side, patterns in enumerate(block.counts):
                _tally(patterns, rows[block.members], side, modes, settings.max_clicks, shots, tallies, drawn)
        if not len(rows := np.flatnonzero((tallies.sum(axis=2) < shots).any(axis=1))):
            return Described(tallies.reshape(len(inputs), -1) / shots, float(drawn.max(axis=1).mean()))
    raise InputError(
        f"nearly all shots of a graph have over {settings.max_clicks} clicks. Raise max_clicks, or dim the light."
    )


@compiled
def _tally(
    patterns: NDArray, members: NDArray, side: int, modes: int, most: int, wanted: int, tallies: NDArray, drawn: NDArray
) -> None:
    """Count shots by the pattern of their first `modes`, or with none by their clicks, until `wanted` are kept."""
    graphs, shots, width = patterns.shape
    for graph in range(graphs):
        tally, kept = tallies[members[graph], side], 0
        for count in tally:
            kept += count
        for shot in range(shots):
            if kept == wanted:
                break
            clicks = pattern = 0
            for mode in range(width):
                clicks += patterns[graph, shot, mode] > 0
            for mode in range(min(modes, width)):
                pattern |= int(patterns[graph, shot, mode] > 0) << mode
            tally[pattern if modes else min(clicks, most)] += clicks <= most
            kept += clicks <= most
            drawn[members[graph], side] += 1
