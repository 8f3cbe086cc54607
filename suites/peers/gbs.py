"""`sample_graph` beside piquasso, thewalrus and the modelled device."""

from collections.abc import Callable, Iterator
from functools import partial
from timeit import timeit

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from bench_photonics import sample_graph
from bench_photonics.settings import DeviceSettings
from suites.peers.comparison import Comparison

TRANSMISSIVITY = 0.76
PEER_CUTOFF = 5
"""Both peers' default limit on a mode's count."""
PEER_SHOTS = 1000
"""A peer's time is linear in the shots: at this many, its set-up is about a hundredth of it."""


def comparisons(seed: int) -> Iterator[Comparison]:
    graphs = {modes: connected_graph(modes, seed) for modes in (6, 12, 24)}
    yield of_graph(graphs[12], 100_000, 5.0, 50_000, seed, "thewalrus")
    for squeezing_db, target in ((5.0, 10_000), (10.0, 3000)):
        for graph in graphs.values():
            yield of_graph(graph, 10_000, squeezing_db, target, seed)
    exact = np.diag(plain_covariance(graphs[12], 5.0, TRANSMISSIVITY) - 1).sum() / 4
    yield Comparison(
        "GBS, 12 modes, 5 dB, 10,000 shots",
        "10 MHz device, pulses only",
        10,
        partial(sample_graph, graphs[12], 10_000, transmissivity=TRANSMISSIVITY, seed=seed),
        10_000 / DeviceSettings().repetition_hz,
        lambda ours, _: abs(ours.sum(axis=1).mean() - exact) < 5 * ours.sum(axis=1).std() / np.sqrt(len(ours)),
    )


def plain_covariance(graph: nx.Graph, squeezing_db: float, transmissivity: float) -> NDArray[np.float64]:
    """Of the lossy state, positions first, with the vacuum as the identity."""
    adjacency = nx.to_numpy_array(graph)
    encoded = adjacency * np.tanh(squeezing_db * np.log(10) / 20) / np.linalg.norm(adjacency, 2)
    identity, zero = np.eye(len(graph)), np.zeros_like(adjacency)
    positions = np.linalg.solve(identity - encoded, identity + encoded)
    pure = np.block([[positions, zero], [zero, np.linalg.inv(positions)]])
    return transmissivity * (pure + pure.T) / 2 + (1 - transmissivity) * np.eye(len(pure))


def _thewalrus(covariance: NDArray, shots: int, seed: int, cutoff: int) -> NDArray[np.integer]:
    from thewalrus.samples import hafnian_sample_state

    np.random.seed(seed)  # noqa: NPY002
    return hafnian_sample_state(covariance, shots, cutoff=cutoff, max_photons=1000)


def _piquasso(covariance: NDArray, shots: int, seed: int, cutoff: int) -> NDArray[np.integer]:
    import piquasso as pq

    simulator = pq.GaussianSimulator(
        d=len(covariance) // 2, config=pq.Config(seed_sequence=seed, measurement_cutoff=cutoff)
    )
    state = simulator.create_initial_state()
    state.xxpp_covariance_matrix = 2 * covariance  # its vacuum is 2I
    with pq.Program() as program:
        pq.Q(all) | pq.ParticleNumberMeasurement()
    return np.array(simulator.execute(program, shots=shots, initial_state=state).samples)


PEERS = {"piquasso": _piquasso, "thewalrus": _thewalrus}


def beside(
    work: str,
    ours: Callable[[], NDArray],
    covariance: NDArray,
    shots: int,
    target: float,
    seed: int,
    peer: str | None = None,
    peer_shots: int = PEER_SHOTS,
    cutoff: int = PEER_CUTOFF,
) -> Comparison:
    """Beside the `peer`, or the faster of the two on a tenth of its shots."""
    trials = {name: partial(draw, covariance, peer_shots // 10, seed, cutoff) for name, draw in PEERS.items()}
    peer = peer or min(trials, key=lambda name: _trial_seconds(trials[name]))
    theirs = partial(PEERS[peer], covariance, peer_shots, seed, cutoff)
    return Comparison(
        f"GBS, {work}, {shots:,} shots",
        peer,
        target,
        ours,
        theirs,
        _same_clicks,
        peer_share=peer_shots / shots,
        warm_peer=trials[peer],
    )


def of_graph(
    graph: nx.Graph, shots: int, squeezing_db: float, target: float, seed: int, peer: str | None = None
) -> Comparison:
    work = f"{len(graph)} modes, {'signed, ' if nx.is_weighted(graph) else ''}{squeezing_db:g} dB"
    ours = partial(sample_graph, graph, shots, squeezing_db=squeezing_db, transmissivity=TRANSMISSIVITY, seed=seed)
    return beside(work, ours, plain_covariance(graph, squeezing_db, TRANSMISSIVITY), shots, target, seed, peer)


def _same_clicks(ours: NDArray, theirs: NDArray) -> bool:
    """Clicks in each mode and in all. The peers keep their quick default cutoff, which bends the higher counts."""
    first, second = (np.column_stack([counts > 0, (counts > 0).sum(axis=1)]) for counts in (ours, theirs))
    error = np.sqrt((first.var(axis=0) + 1 / len(second)) * (1 / len(first) + 1 / len(second)))
    return bool(np.all(np.abs(first.mean(axis=0) - second.mean(axis=0)) < 5 * error))


def _trial_seconds(call: Callable[[], object]) -> float:
    call()
    return timeit(call, number=1)


def connected_graph(modes: int, seed: int) -> nx.Graph:
    rng = np.random.default_rng([seed, modes])
    while not nx.is_connected(graph := nx.gnp_random_graph(modes, 0.5, seed=rng)):
        pass
    return graph
