import re
from itertools import product

import networkx as nx
import numpy as np
import openqasm3
import pytest
import stim
from openqasm3 import ast

from bench_core import InputError
from bench_graphs import Undecided, extract, find_vertex_minor
from bench_graphs.minors.routes import leanest_path
from bench_graphs.pairs.topologies import draw_network
from tests.bench_graphs.minors.definition import awkward_graph

GRID = nx.grid_2d_graph(8, 8)


def requests(seed, count, size):
    """Parents whose names are not their places, and Bell pairs, GHZ states and any other graph on some vertices."""
    rng = np.random.default_rng(seed)
    for turn in range(count):
        topology = ("sparse", "geometric", "grid", None)[turn % 4]
        parent = nx.from_numpy_array(draw_network(topology, size, rng)) if topology else awkward_graph(size, rng)
        parent = nx.relabel_nodes(parent, {vertex: f"node {-vertex}" for vertex in parent})
        named = rng.permutation(list(parent))[:4].tolist()
        shapes = [nx.path_graph(2), nx.Graph([(0, 1), (2, 3)]), nx.star_graph(3), nx.gnp_random_graph(4, 0.4, turn)]
        yield parent, nx.relabel_nodes(shapes[rng.integers(4)], dict(enumerate(named)))


def stabilisers(parent, target):
    number = {vertex: place for place, vertex in enumerate(parent)}
    return ["*".join([f"X{number[vertex]}", *(f"Z{number[other]}" for other in target[vertex])]) for vertex in target]


def always_holds(circuit, parent, target):
    """stim's test of a flow is for every outcome, signs included."""
    resets = stim.Circuit(f"R {' '.join(map(str, range(len(parent))))}")
    flows = [stim.Flow(f"1 -> {each}") for each in stabilisers(parent, target)]
    return (resets + circuit).has_all_flows(flows)


def from_qasm(text):
    """The circuit that OpenQASM's reference parser finds in the text."""
    gates = {"h": "H", "s": "S", "sdg": "S_DAG", "x": "X", "y": "Y", "z": "Z", "sx": "SQRT_X", "cz": "CZ"}
    lines, outcomes = [], []

    def place(register):
        return register.indices[0][0].value

    for statement in openqasm3.parse(text).statements:
        if isinstance(statement, ast.QubitDeclaration):
            everything = range(statement.size.value)
        elif isinstance(statement, ast.QuantumGate):
            qubits = everything if isinstance(statement.qubits[0], ast.Identifier) else map(place, statement.qubits)
            lines.append(f"{gates[statement.name.name]} {' '.join(map(str, qubits))}")
        elif isinstance(statement, ast.QuantumMeasurementStatement):
            lines.append(f"M {place(statement.measure.qubit)}")
            outcomes.append(place(statement.target))
        elif isinstance(statement, ast.BranchingStatement):
            (gate,), back = statement.if_block, outcomes.index(statement.condition.index[0].value) - len(outcomes)
            lines.append(f"C{gates[gate.name.name]} rec[{back}] {place(gate.qubits[0])}")
        else:
            assert isinstance(statement, ast.Include | ast.ClassicalDeclaration | ast.QuantumReset)
    return stim.Circuit("\n".join(lines))


def is_pure_after(parent, bases, target):
    """Whether these measurements leave the target's qubits entangled with no other."""
    number = {vertex: place for place, vertex in enumerate(parent)}
    simulator = stim.TableauSimulator(seed=0)
    simulator.h(*number.values())
    simulator.cz(*(number[end] for edge in parent.edges for end in edge))
    for vertex, basis in bases.items():
        simulator.measure_observable(stim.PauliString(f"{basis}{number[vertex]}"))
    certain = 0
    for paulis in product("IXYZ", repeat=len(target)):
        string = stim.PauliString(len(parent))
        for vertex, pauli in zip(target, paulis, strict=True):
            string[number[vertex]] = pauli
        certain += abs(simulator.peek_observable_expectation(string))
    return certain == 2 ** len(target)


def test_both_circuits_give_the_target_for_every_outcome_and_no_measurement_can_be_dropped():
    possible, gates = 0, set()
    for parent, target in requests(0, 40, 14):
        pattern = extract(parent, target)
        assert (pattern is None) == (find_vertex_minor(parent, target, labelled=True) is None)
        if pattern is None:
            continue
        possible += 1
        gates |= {gate for word in pattern.cliffords.values() for gate in word}
        assert always_holds(stim.Circuit(pattern.to_stim()), parent, target)
        assert always_holds(from_qasm(pattern.to_qasm()), parent, target)
        assert set(pattern.cliffords) == set(target) and not set(pattern.bases) & set(target)
        uncorrected = stim.Circuit(re.sub(r".*rec.*", "", pattern.to_stim()))
        assert always_holds(uncorrected, parent, target) == (not pattern.bases)
        assert is_pure_after(parent, pattern.bases, target)
        for spared in pattern.bases:
            assert not is_pure_after(parent, {v: basis for v, basis in pattern.bases.items() if v != spared}, target)
    assert 20 < possible < 40 and {"H", "S", "SQRT_X", "SQRT_X_DAG"} <= gates


def disturbed(graph, path):
    return len(set(path).union(*(graph[vertex] for vertex in path)))


@pytest.mark.parametrize("topology", ["sparse", "geometric", "grid"])
def test_a_bell_pair_never_costs_more_than_cutting_any_shortest_path_free(topology, monkeypatch):
    monkeypatch.setattr("bench_graphs.minors.extraction.MOVES_A_VERTEX", 0)  # The promise must not rest on luck.
    rng = np.random.default_rng(1)
    for _ in range(15):
        parent = nx.from_numpy_array(draw_network(topology, 64, rng))
        fewest = min(disturbed(parent, path) for path in nx.all_shortest_paths(parent, 0, 1))
        assert disturbed(parent, leanest_path(parent, 0, 1)) == fewest
        assert len(extract(parent, nx.path_graph(2)).bases) <= fewest - 2


def test_neighbours_in_a_grid_take_six_measurements_and_a_corner_of_four_takes_four():
    around = {(2, 3), (2, 4), (3, 2), (3, 5), (4, 3), (4, 4)}
    assert extract(GRID, nx.Graph([((3, 3), (3, 4))])).bases == dict.fromkeys(around, "Z")
    assert len(extract(GRID, GRID.subgraph([(0, 0), (0, 1), (1, 0), (1, 1)])).bases) == 4


def fewest_for_a_bell_pair(graph):
    """Over all two stabiliser elements that anticommute on the vertices 0 and 1, and on no other."""
    x = np.arange(2 ** len(graph))
    z = np.bitwise_xor.reduce([(x >> vertex & 1) * sum(1 << other for other in graph[vertex]) for vertex in graph])
    x, z = x[(x | z) & 3 == 3], z[(x | z) & 3 == 3]
    return np.bitwise_count((x | z)[:, None] | x | z)[(x[:, None] & z) ^ (z[:, None] & x) == 3].min() - 2


def test_small_bell_requests_nearly_always_take_the_fewest_measurements_possible():
    rng = np.random.default_rng(2)
    parents = [nx.from_numpy_array(draw_network(each, 10, rng)) for each in ("sparse", "geometric", "grid") * 20]
    excess = [len(extract(parent, nx.path_graph(2)).bases) - int(fewest_for_a_bell_pair(parent)) for parent in parents]
    assert min(excess) == 0 and max(excess) <= 1 and sum(excess) <= 3


def test_a_name_cannot_break_out_of_a_circuits_comment():
    names = ["a\nX 0", "*/ é\r"]
    parent = nx.path_graph(names)
    pattern = extract(parent, parent)
    assert stim.Circuit(pattern.to_stim()) == from_qasm(pattern.to_qasm()) == stim.Circuit("H 0 1\nCZ 0 1")


def test_odd_requests():
    assert extract(GRID, nx.Graph()).bases == {}
    assert len(extract(GRID, nx.empty_graph([(0, 0)])).bases) <= 2
    assert extract(nx.empty_graph(2), nx.path_graph(2)) is None
    with pytest.raises(InputError, match="vertex 9"):
        extract(nx.path_graph(3), nx.Graph([(0, 9)]))
    with pytest.raises(Undecided):
        extract(nx.gnp_random_graph(64, 0.5, 0), nx.gnp_random_graph(24, 0.5, 1), timeout=0.01)
