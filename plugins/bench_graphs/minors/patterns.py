"""A measurement pattern, and its circuit in stim's language and in OpenQASM 3."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass

_QASM_GATES = {
    "H": ("h",),
    "S": ("s",),
    "S_DAG": ("sdg",),
    "X": ("x",),
    "Y": ("y",),
    "Z": ("z",),
    "SQRT_X": ("sx",),
    "SQRT_X_DAG": ("h", "sdg", "h"),
}
_QASM_TO_Z_BASIS = {"X": ("h",), "Y": ("sdg", "h"), "Z": ()}


@dataclass(frozen=True)
class MeasurementPattern:
    """Measure, apply the Cliffords, then apply the corrections: the kept qubits hold the child's graph state."""

    bases: Mapping[Hashable, str]
    """"X", "Y" or "Z" for each measured vertex. They may be measured in any order, or at once."""
    cliffords: Mapping[Hashable, tuple[str, ...]]
    """For each kept vertex, at most two gates, named as in stim, in the order in which they act."""
    corrections: Mapping[Hashable, Mapping[Hashable, str]]
    """For each measured vertex, the Paulis on kept vertices that its outcome -1 calls for."""
    qubits: tuple[Hashable, ...] = ()
    """The parent's vertices. In a circuit, qubit i is the i-th."""
    edges: tuple[tuple[Hashable, Hashable], ...] = ()
    """The parent's."""

    def to_stim(self) -> str:
        """A circuit that prepares the parent's graph state and carries out the pattern, corrections included."""
        number = self._numbers()
        lines = [f"# {remark}" for remark in self._remarks()]
        lines += [f"H {qubit}" for qubit in number.values()]
        lines += [f"CZ {number[one]} {number[other]}" for one, other in self.edges]
        lines += [f"M{basis} {number[vertex]}" for vertex, basis in self.bases.items()]
        lines += [f"{gate} {number[vertex]}" for vertex, gates in self.cliffords.items() for gate in gates]
        for outcome, measured in enumerate(self.bases, -len(self.bases)):
            lines += [f"C{pauli} rec[{outcome}] {number[kept]}" for kept, pauli in self.corrections[measured].items()]
        return "\n".join(lines) + "\n"

    def to_qasm(self) -> str:
        """The same in OpenQASM 3, with its standard gates. The bits of `c` are in the order of `bases`."""
        qubit = {vertex: f"q[{number}]" for vertex, number in self._numbers().items()}
        lines = ["OPENQASM 3.0;", 'include "stdgates.inc";', *(f"// {remark}" for remark in self._remarks())]
        if qubit:
            lines += [f"qubit[{len(qubit)}] q;", "reset q;", "h q;"]
        if self.bases:
            lines.append(f"bit[{len(self.bases)}] c;")
        lines += [f"cz {qubit[one]}, {qubit[other]};" for one, other in self.edges]
        for outcome, (vertex, basis) in enumerate(self.bases.items()):
            lines += [f"{gate} {qubit[vertex]};" for gate in _QASM_TO_Z_BASIS[basis]]
            lines.append(f"c[{outcome}] = measure {qubit[vertex]};")
        for vertex, gates in self.cliffords.items():
            lines += [f"{part} {qubit[vertex]};" for gate in gates for part in _QASM_GATES[gate]]
        for outcome, measured in enumerate(self.bases):
            for kept, pauli in self.corrections[measured].items():
                lines.append(f"if (c[{outcome}]) {{ {pauli.lower()} {qubit[kept]}; }}")
        return "\n".join(lines) + "\n"

    def _numbers(self) -> dict[Hashable, int]:
        return {vertex: number for number, vertex in enumerate(self.qubits)}

    def _remarks(self) -> list[str]:
        """Names are escaped, so that none can end its comment."""
        number = self._numbers()
        return [
            f"Qubit {number[vertex]} ends in the target state, as vertex {str(vertex)!a}" for vertex in self.cliffords
        ]
