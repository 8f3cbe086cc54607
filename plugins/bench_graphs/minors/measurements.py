"""A certificate as an experiment on the parent's graph state (Hein, Eisert and Briegel 2004).

Local complementation is `SQRT_X` on the vertex and `S_DAG` on its neighbours. Deletion is a Z measurement, with Z on
the neighbours after the outcome -1. Moving every gate past the measurements gives bases that depend on no outcome.
"""

from collections.abc import Hashable
from dataclasses import replace
from functools import cache

import networkx as nx

from bench_core import InputError
from bench_graphs.minors.certificate import Certificate, apply_step
from bench_graphs.minors.patterns import MeasurementPattern

Clifford = tuple[int, ...]
"""What conjugation makes of X, Y and Z, which are 1, 2 and 3, with signs."""

_IDENTITY = (1, 2, 3)
_GATES: dict[str, Clifford] = {
    "H": (3, -2, 1),
    "S": (2, -1, 3),
    "S_DAG": (-2, 1, 3),
    "X": (1, -2, -3),
    "Y": (-1, 2, -3),
    "Z": (-1, -2, 3),
    "SQRT_X": (1, 3, -2),
    "SQRT_X_DAG": (1, -3, 2),
}
_PAULIS = {(1, 0): "X", (1, 1): "Y", (0, 1): "Z"}
_ALWAYS = 1


def as_measurements(parent: nx.Graph, certificate: Certificate) -> MeasurementPattern:
    """Read a certificate for `parent` as single-qubit Pauli measurements and local Cliffords."""
    graph = nx.Graph(parent)
    frame: dict[Hashable, Clifford] = dict.fromkeys(graph, _IDENTITY)
    # The stray Pauli on each qubit, as parities: bit 0 is a constant, and each later bit is one outcome.
    stray_x, stray_z = dict.fromkeys(graph, 0), dict.fromkeys(graph, 0)
    bases: dict[Hashable, str] = {}
    for action, vertex in certificate.steps:
        if vertex not in graph:
            raise InputError(f"the certificate is not for this parent: vertex {vertex!r} is missing at its step")
        if action == "lc":
            frame[vertex] = _then(frame[vertex], "SQRT_X")
            stray_x[vertex] ^= stray_z[vertex]
            for neighbour in graph[vertex]:
                frame[neighbour] = _then(frame[neighbour], "S_DAG")
                stray_z[neighbour] ^= stray_x[neighbour]
        else:
            bases[vertex] = "XYZ"[[abs(image) for image in frame[vertex]].index(3)]
            outcome = (1 << len(bases)) ^ stray_x[vertex] ^ (_ALWAYS if -3 in frame[vertex] else 0)
            for neighbour in graph[vertex]:
                stray_z[neighbour] ^= outcome
        apply_step(graph, (action, vertex))

    def paulis(parity_bit: int) -> dict[Hashable, str]:
        parts = {vertex: (stray_x[vertex] >> parity_bit & 1, stray_z[vertex] >> parity_bit & 1) for vertex in graph}
        return {vertex: _PAULIS[part] for vertex, part in parts.items() if any(part)}

    for vertex, pauli in paulis(0).items():
        frame[vertex] = _then(frame[vertex], pauli)
    return MeasurementPattern(
        bases,
        {vertex: _shortest_words()[frame[vertex]] for vertex in graph},
        {vertex: paulis(parity_bit) for parity_bit, vertex in enumerate(bases, 1)},
        tuple(parent),
        tuple(parent.edges()),
    )


def only_needed(pattern: MeasurementPattern, child: nx.Graph) -> MeasurementPattern:
    """Without the measurements on which the kept qubits do not depend. `child` has the parent's names.

    On a graph state, X on a vertex acts as Z on its neighbours, so each correction is a set of Z gates. The outcomes of
    a certificate are fair and independent. So one with an empty set need not be known, and any other must be.
    """
    corrections = {}
    for measured, paulis in pattern.corrections.items():
        flipped = {vertex for vertex, pauli in paulis.items() if pauli != "X"}
        for vertex, pauli in paulis.items():
            if pauli != "Z":
                flipped ^= set(child[vertex])
        if flipped:
            corrections[measured] = {vertex: "Z" for vertex in pattern.cliffords if vertex in flipped}
    return replace(pattern, bases={vertex: pattern.bases[vertex] for vertex in corrections}, corrections=corrections)


def _then(clifford: Clifford, gate: str) -> Clifford:
    return tuple(_GATES[gate][abs(image) - 1] * (1 if image > 0 else -1) for image in clifford)


@cache
def _shortest_words() -> dict[Clifford, tuple[str, ...]]:
    words: dict[Clifford, tuple[str, ...]] = {_IDENTITY: ()}
    queue: list[Clifford] = [_IDENTITY]
    for clifford in queue:
        for gate in _GATES:
            if (product := _then(clifford, gate)) not in words:
                words[product] = (*words[clifford], gate)
                queue.append(product)
    return words
