import networkx as nx
import numpy as np
import pytest
import stim

from bench_core import InputError
from bench_graphs import Certificate, as_measurements, find_vertex_minor
from tests.bench_graphs.minors.definition import awkward_graph, replay, scrambled


def run(parent, pattern, seed, correct=True):
    simulator = stim.TableauSimulator(seed=seed)
    simulator.h(*parent)
    for edge in parent.edges:
        simulator.cz(*edge)
    flipped = [
        qubit
        for qubit, basis in sorted(pattern.bases.items())
        if simulator.measure_observable(stim.PauliString(f"{basis}{qubit}"))
    ]
    gates = [f"{gate} {qubit}" for qubit, word in pattern.cliffords.items() for gate in word]
    if correct:
        gates += [f"{pauli} {qubit}" for source in flipped for qubit, pauli in pattern.corrections[source].items()]
    simulator.do(stim.Circuit("\n".join(gates)))
    return simulator


def holds(simulator, graph):
    """Whether the qubits are in exactly this graph state, signs included."""
    generators = ("*".join([f"X{vertex}", *(f"Z{other}" for other in graph[vertex])]) for vertex in graph)
    return all(simulator.peek_observable_expectation(stim.PauliString(text)) == 1 for text in generators)


@pytest.mark.parametrize("labelled", [False, True])
def test_the_solvers_certificates_prepare_the_child_state(labelled):
    rng = np.random.default_rng(0)
    uncorrected = []
    for _ in range(40):
        parent = awkward_graph(10, rng)
        child = nx.Graph(scrambled(parent, rng, relabel=not labelled).subgraph(range(5)))
        certificate = find_vertex_minor(parent, child, labelled=labelled)
        pattern, target = as_measurements(parent, certificate), nx.relabel_nodes(child, certificate.mapping)
        assert set(pattern.bases) == set(parent) - set(target)
        assert all(len(word) <= 2 for word in pattern.cliffords.values())
        assert all(holds(run(parent, pattern, seed), target) for seed in range(5))
        uncorrected.append(holds(run(parent, pattern, 0, correct=False), target))
    assert not all(uncorrected)


def test_any_sequence_of_steps_can_be_read():
    rng = np.random.default_rng(1)
    for seed in range(40):
        parent = nx.gnp_random_graph(8, 0.5, seed)
        steps = []
        for last in range(7, 3, -1):
            steps += [*(("lc", int(vertex)) for vertex in rng.integers(last + 1, size=5)), ("delete", last)]
        pattern = as_measurements(parent, Certificate(tuple(steps), {vertex: vertex for vertex in range(4)}))
        assert all(holds(run(parent, pattern, shot), replay(parent, steps)) for shot in range(5))


def test_a_certificate_for_another_parent_is_refused():
    with pytest.raises(InputError, match="vertex 9"):
        as_measurements(nx.path_graph(3), Certificate((("lc", 9),), {}))
