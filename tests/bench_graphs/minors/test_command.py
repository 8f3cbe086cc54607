import json
import subprocess
import sys

import networkx as nx
import pytest
import stim

from bench_core import InputError
from bench_graphs import Certificate, find_vertex_minor, verify
from bench_graphs.minors import extraction
from bench_graphs.minors.command.drawing import MOST_PANELS, draw_steps
from bench_graphs.minors.command.main import main


def graph6(graph):
    return nx.to_graph6_bytes(graph, header=False).decode().strip()


RING, GHZ, WHEEL = graph6(nx.cycle_graph(7)), graph6(nx.star_graph(3)), graph6(nx.wheel_graph(6))


def test_exit_codes_tell_the_answers_apart(capsys):
    hopeless = [graph6(nx.gnp_random_graph(size, 0.5, seed=size)) for size in (60, 24)]
    for arguments, code, answer in (
        ([RING, GHZ], 0, "yes"),
        ([RING, GHZ, "--labelled"], 1, "no"),
        ([RING, WHEEL], 1, "no"),
        ([*hopeless, "--timeout", "0.05"], 3, "undecided"),
    ):
        assert main(arguments) == code
        assert capsys.readouterr().out.startswith(f"{answer}: ")


def test_bad_input_exits_with_2_and_no_traceback(tmp_path):
    nx.write_graphml(nx.DiGraph([(0, 1)]), tmp_path / "arrow.graphml")
    command = [sys.executable, "-m", "bench_core", "vertex-minor", str(tmp_path / "arrow.graphml"), GHZ]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 2
    assert result.stderr.startswith("error: the parent is directed")


def test_a_closed_pipe_is_no_fault():
    command = [sys.executable, "-u", "-m", "bench_core", "vertex-minor", RING, GHZ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 141)


def test_a_fault_is_never_reported_as_no(monkeypatch, capsys):
    monkeypatch.setattr(extraction, "find_vertex_minor", lambda *_, **__: Certificate((), {}))
    assert main([RING, GHZ]) == 4
    assert not capsys.readouterr().out


def test_json_holds_a_certificate_in_the_users_names(tmp_path, capsys):
    parent, child = nx.path_graph(["Alice", 1, 2, "Bob"]), nx.Graph([("Alice", "Bob")])
    nx.write_graphml(parent, tmp_path / "parent.graphml")
    nx.write_edgelist(child, tmp_path / "child.txt")
    assert main([str(tmp_path / "parent.graphml"), str(tmp_path / "child.txt"), "--labelled", "--json"]) == 0
    facts = json.loads(capsys.readouterr().out)
    assert verify(parent, child, Certificate(facts["steps"], dict(facts["mapping"])), labelled=True)
    assert set(dict(facts["bases"])) == {1, 2}


@pytest.mark.parametrize("labelled", [["--labelled"], []])
def test_the_circuit_is_that_of_the_printed_pattern_which_measures_few_qubits(tmp_path, capsys, labelled):
    grid = graph6(nx.grid_2d_graph(8, 8))
    for name in ("bell.stim", "bell.qasm"):
        assert main([grid, "A_", *labelled, "--circuit", str(tmp_path / name)]) == 0
    circuit, printed = stim.Circuit.from_file(tmp_path / "bell.stim"), capsys.readouterr().out
    assert circuit.num_measurements == 3 == (tmp_path / "bell.qasm").read_text().count("measure")
    assert printed.count("measure") == 2 * 3 and "leave the other 59 qubits alone" in printed


def test_names_are_drawn_as_plain_text(tmp_path):
    (tmp_path / "parent.txt").write_text("$\\bad$ <b>\n<b> c\n", encoding="utf-8")
    assert main([str(tmp_path / "parent.txt"), "A_", "--draw", str(tmp_path / "steps.svg")]) == 0
    assert "$\\bad$" in (tmp_path / "steps.svg").read_text(encoding="utf-8")


def test_a_long_certificate_shares_panels():
    ring = nx.cycle_graph(40)
    certificate = find_vertex_minor(ring, nx.star_graph([0, 10, 20, 30]), labelled=True)
    panels = draw_steps(ring, certificate).axes
    assert len(panels) <= MOST_PANELS
    assert {text.get_text() for text in panels[-1].texts} == {"0", "10", "20", "30"}


@pytest.mark.parametrize(("name", "message"), [("steps.doc", "must end in"), ("absent/steps.{}", "no folder")])
@pytest.mark.parametrize("option", ["--draw", "--circuit"])
def test_a_file_that_cannot_be_written_is_refused_before_the_search(tmp_path, option, name, message):
    with pytest.raises(InputError, match=message):
        main([RING, GHZ, option, str(tmp_path / name.format("png" if option == "--draw" else "stim"))])
