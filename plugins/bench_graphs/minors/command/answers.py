"""An answer of the `vertex-minor` command, as JSON facts and as text."""

from typing import Any

import networkx as nx

from bench_graphs.minors.extraction import Extraction

_HEADLINES = {
    "yes": "the child is a vertex-minor of the parent",
    "no": "the child is not a vertex-minor of the parent",
    "undecided": "time ran out; the child may or may not be a vertex-minor of the parent",
}


def describe(
    answer: str, parent: nx.Graph, child: nx.Graph, labelled: bool, found: Extraction | None
) -> dict[str, Any]:
    """Tables are lists of pairs, because JSON would turn a vertex that is a key into text."""
    facts: dict[str, Any] = {
        "answer": answer,
        "labelled": labelled,
        "parent": {"vertices": len(parent), "edges": parent.number_of_edges()},
        "child": {"vertices": len(child), "edges": child.number_of_edges()},
    }
    if found:
        certificate, pattern = found
        facts["steps"] = certificate.steps
        facts["mapping"] = list(certificate.mapping.items())
        facts["bases"] = list(pattern.bases.items())
        facts["cliffords"] = list(pattern.cliffords.items())
        facts["corrections"] = [(vertex, list(paulis.items())) for vertex, paulis in pattern.corrections.items()]
    return facts


def write_text(facts: dict[str, Any]) -> str:
    question = "labelled" if facts["labelled"] else "up to isomorphism"
    lines = [f"{facts['answer']}: {_HEADLINES[facts['answer']]} ({question})"]
    lines += [
        f"{role}: {facts[role]['vertices']} vertices, {facts[role]['edges']} edges" for role in ("parent", "child")
    ]
    if facts["answer"] != "yes":
        return "\n".join(lines)
    lines.append(f"steps: {', '.join(f'{action} {vertex}' for action, vertex in facts['steps']) or 'none'}")
    lines.append(f"child -> parent: {', '.join(f'{vertex} -> {player}' for vertex, player in facts['mapping'])}")
    operations = [f"measure {basis} on {vertex}" for vertex, basis in facts["bases"]]
    operations += [f"apply {' then '.join(gates)} to {vertex}" for vertex, gates in facts["cliffords"] if gates]
    operations += [
        f"if {vertex} gave -1, apply {', '.join(f'{pauli} to {target}' for target, pauli in paulis)}"
        for vertex, paulis in facts["corrections"]
        if paulis
    ]
    if spared := facts["parent"]["vertices"] - facts["child"]["vertices"] - len(facts["bases"]):
        operations.append(f"leave the other {spared} qubits alone" if spared > 1 else "leave the other qubit alone")
    return "\n".join([*lines, "on the graph state:", *(f"  {line}" for line in operations or ["do nothing"])])
