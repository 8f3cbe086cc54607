"""The chain-rule sampler beside piquasso and thewalrus: signed graphs, a real circuit, and bright light."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.stats import unitary_group
from thewalrus.symplectic import passive_transformation

from bench_photonics import sample_state
from suites.peers.comparison import Comparison
from suites.peers.gbs import PEER_CUTOFF, beside, connected_graph, of_graph

BRIGHT_CUTOFF = 16
"""At their default, the peers would lose a third of these photons. This keeps all but about 2%."""


def comparisons(seed: int) -> Iterator[Comparison]:
    rng = np.random.default_rng(seed)
    for modes in (12, 24):
        graph = connected_graph(modes, seed)
        for *_, data in graph.edges(data=True):
            data["weight"] = rng.choice([-1, 1])
        yield of_graph(graph, 100_000, 5.0, 200, seed)
    if (path := Path(os.environ.get("BENCH_DATA", "$BENCH_DATA"), "gbs", "borealis_16.npz")).exists():
        circuit = np.load(path)
        yield _of_circuit(
            "the Borealis circuit of 16 modes", circuit["squeezing"], circuit["transfer"], 10_000, 500, 50, seed
        )
    else:
        print(f"Left out Borealis: there is no {path}")
    transfer = np.sqrt(0.5) * unitary_group.rvs(10, random_state=rng)
    squeezing = np.full(10, np.arcsinh(2))
    yield _of_circuit("10 modes, 20 photons a shot", squeezing, transfer, 200, 200, 2, seed, BRIGHT_CUTOFF)


def _of_circuit(
    work: str,
    squeezing: NDArray,
    transfer: NDArray,
    shots: int,
    peer_shots: int,
    target: float,
    seed: int,
    cutoff: int = PEER_CUTOFF,
) -> Comparison:
    squeezed = np.diag(np.exp(2 * np.concatenate([-squeezing, squeezing])))
    _, covariance = passive_transformation(np.zeros(len(squeezed)), squeezed, transfer)
    ours = partial(sample_state, covariance, shots, seed=seed)
    return beside(work, ours, covariance, shots, target, seed, peer_shots=peer_shots, cutoff=cutoff)
