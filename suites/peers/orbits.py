"""What the features of `gbs_orbit` cost beyond their shots."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from bench_graphs import GraphPairs, Graphs
from bench_photonics import sample_graph
from bench_photonics.classifiers.orbits import tally_orbits
from bench_photonics.classifiers.shots import shot_blocks
from bench_photonics.settings import OrbitSettings
from suites.peers.comparison import Comparison
from suites.peers.gbs import connected_graph

SHOTS = 100_000
MOST_RATIO = 1.3


def comparisons(seed: int) -> Iterator[Comparison]:
    settings, graphs = OrbitSettings(), [connected_graph(modes, seed) for modes in (12, 6)]
    pair = GraphPairs(*(Graphs.from_networkx([graph]) for graph in graphs))

    def raw() -> list[Any]:
        return [
            sample_graph(each, SHOTS, transmissivity=settings.transmissivity(len(each)), seed=seed) for each in graphs
        ]

    def same_vacuum(tallies: Any, shots: list[Any]) -> bool:
        return np.allclose(tallies[0, :, 0] / SHOTS, [np.mean(~each.any(axis=1)) for each in shots], atol=0.01)

    yield Comparison(
        f"Orbit features of a pair, {SHOTS:,} shots",
        "our own raw shots",
        1 / MOST_RATIO,
        lambda: tally_orbits(shot_blocks(pair, SHOTS, settings, seed), 1, 2, settings.max_photons),
        raw,
        same_vacuum,
    )
