import shutil
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import networkx as nx
import numpy as np
import pytest

from bench_core import InputError, run_suite
from bench_graphs import Graphs, read_tu
from bench_graphs.datasets.collection import build
from bench_graphs.settings import TuSettings

FILES = {
    "A": "1, 2\n2, 1\n2, 3\n3, 2\n5, 6\n6, 5\n",
    "graph_indicator": "1\n1\n1\n1\n2\n2\n3\n",
    "graph_labels": "1\n-1\n1\n",
    "node_labels": "0\n1\n0\n2\n1\n1\n0\n",
}
TEMPORAL = "0, 0\n0, 0, 7, 1\n" + "0, 0\n" * 5
GRAPHS = Graphs.from_edges([4, 2, 1], [[0, 1], [1, 2], [4, 5]], [0, 1, 0, 2, 1, 1, 0])


def write(folder, name="Toy", **changes):
    folder.mkdir(parents=True, exist_ok=True)
    for part, text in (FILES | changes).items():
        if text is not None:
            (folder / f"{name}_{part}.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


SPELLINGS = {
    "clean": str,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "blank lines": lambda text: "\n" + text.replace("\n", "\n \n"),
    "no last newline": str.rstrip,
    "stray spaces": lambda text: text.replace("\n", "  \n ").replace(",", " ,"),
    "semicolons": lambda text: text.replace(", ", ";"),
    "tabs": lambda text: text.replace(", ", "\t"),
    "spaces": lambda text: text.replace(",", ""),
    "title and header": lambda text: "Toy set of 3 graphs\n\nfrom, to\n" + text,
    "comments": lambda text: "# 1 2\n" + text + "# end\n",
    "decimals": lambda text: text.replace("\n", ".0\n"),
    "quotes": lambda text: "".join(f'"{line}"\n' for line in text.replace(", ", '","').splitlines()),
}


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
def test_ordinary_files_read_like_clean_ones(spell, tmp_path):
    graphs, classes = read_tu(write(tmp_path / "mes données", **{part: spell(text) for part, text in FILES.items()}))
    assert graphs == GRAPHS
    assert classes.tolist() == [1, -1, 1]


@pytest.mark.parametrize(
    "changes",
    [
        {"A": FILES["A"] * 2 + "4, 4\n"},
        {"A": "1, 2\n3, 2\n5, 6\n"},
        {"node_labels": "C\nN\nC\nO\nN\nN\nC\n"},
        {"node_labels": "0, 0\n0, 1\n0, 0\n1, 0\n0, 1\n0, 1\n0, 0\n"},
        {"A": "2, 3\n3, 4\n6, 7\n", "graph_indicator": "3\n1\n1\n1\n1\n2\n2\n", "node_labels": "0\n0\n1\n0\n2\n1\n1\n"},
    ],
    ids=["repeats and a loop", "one direction", "text labels", "two label columns", "vertices out of order"],
)
def test_other_forms_of_the_same_graphs(changes, tmp_path):
    graphs = read_tu(write(tmp_path, **changes))[0]
    texts = [graphs.names.get(label, label) for label in graphs.labels.tolist()]
    assert replace(graphs, labels=np.unique(texts, return_inverse=True)[1]) == GRAPHS


def test_graphs_without_a_vertex_are_left_out_and_counted_and_unused_labels_are_not_opened(tmp_path):
    gaps = {"graph_indicator": "1\n1\n1\n1\n3\n3\n4\n", "graph_labels": "1\n7\n-1\n1\n7\n", "node_labels": b"\xff"}
    data = build(TuSettings(path=str(write(tmp_path, **gaps)), vertex_labels=False), 0)
    assert data.inputs == Graphs(*GRAPHS.csr) and data.labels.tolist() == [1, -1, 1]
    assert "2 more have no vertex" in data.note and data.ids.tolist() == [1, 3, 4]


def test_text_classes_and_no_vertex_labels(tmp_path):
    graphs, classes = read_tu(write(tmp_path, graph_labels="très actif \ninert\ntrès actif\n", node_labels=None))
    assert classes.tolist() == ["très actif", "inert", "très actif"]
    assert graphs == Graphs(*GRAPHS.csr)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"A": "1, 2\n\n2, x\n"}, "Toy_A.txt, line 3: column 2 holds 'x'"),
        ({"A": "1, x\n2, 3\n"}, "Toy_A.txt, line 1: column . holds"),
        ({"A": "l, 2\n2, 3\n"}, "Toy_A.txt, line 1: column . holds"),
        ({"A": "1, 2, 5\n"}, "line 1: the row has 3 cells, not 2"),
        ({"A": "1, 2\n1.5, 2\n"}, "line 2: .* but this is 1.5"),
        ({"A": "title\n1, 2\n0, 1\n"}, "line 3: vertices are numbered from 1 to 7"),
        ({"A": "1, 2\n4, 5\n"}, "line 2: this edge joins graph 1 to graph 2"),
        ({"A": "1, 2\n".encode("utf-16")}, "line 1: this is not UTF-8"),
        ({"graph_indicator": "0\n0\n0\n0\n1\n1\n2\n"}, "indicator.txt, line 1: graphs are numbered from 1"),
        ({"A": ""}, "Toy_A.txt: the file holds no rows"),
        ({"A": "#REF!, 2\n2, 3\n"}, "line 1: column 1 holds '#REF!'"),
        ({"graph_indicator": ""}, "indicator.txt: the file holds no rows"),
        ({"graph_labels": "1\n2\n"}, "2 labels, but there are 3 graphs"),
        ({"graph_labels": "class\na\nb\na\n"}, "4 labels, but there are 3 graphs"),
        ({"graph_labels": "1\n0.25\n1\n"}, "line 2: 0.25 is no label"),
        ({"graph_labels": "1\nx\n1\n"}, "line 2: column 1 holds 'x'"),
        ({"graph_labels": None}, "Toy_graph_labels.txt: cannot read the file"),
        ({"graph_labels": None, "graph_attributes": "0.5\n1\n2\n"}, "a regression set"),
        ({"node_labels": TEMPORAL}, "line 2: .*temporal.*vertex_labels=false"),
        ({"node_labels": "1\n"}, "1 labels, but there are 7 vertices"),
    ],
)
def test_a_broken_file_is_named_with_line_and_cause(changes, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read_tu(write(tmp_path, **changes))


@pytest.mark.parametrize("inside", [".", "Toy", "download/Toy/raw"])
def test_a_zip_may_have_folder_levels(inside, tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_CORE_CACHE", str(tmp_path / "cache"))
    write(tmp_path / "content" / inside)
    assert read_tu(shutil.make_archive(tmp_path / "my set", "zip", tmp_path / "content"))[0] == GRAPHS


def test_several_sets_need_a_name(tmp_path):
    write(tmp_path / "one")
    write(tmp_path / "two", "Other", graph_labels="7\n8\n9\n")
    assert read_tu(tmp_path, "other")[1].tolist() == [7, 8, 9]
    assert read_tu(tmp_path / "one" / "Toy_A.txt")[0] == GRAPHS
    with pytest.raises(InputError, match="several TU sets"):
        read_tu(tmp_path)
    with pytest.raises(InputError, match="Did you mean 'Toy'"):
        read_tu(tmp_path, "Toys")


def test_a_set_is_downloaded_by_name(tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_CORE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    shutil.make_archive(tmp_path / "Toy", "zip", write(tmp_path / "content"))
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        settings = partial(TuSettings, url=f"http://127.0.0.1:{server.server_port}/{{name}}.zip")
        try:
            assert build(settings(name="Toy"), 0).inputs == GRAPHS
            with pytest.raises(InputError, match=r"(?s)404.*dataset\.path"):
                build(settings(name="Absent"), 0)
        finally:
            server.shutdown()


def test_the_generated_set_has_no_shortcut():
    data = build(TuSettings(), seed=3)
    assert np.array_equal(data.inputs.edge_counts, 2 * data.inputs.vertex_counts)


def test_public_sets_load_to_their_published_counts(public_data):
    mutag, classes = read_tu(public_data / "tu" / "MUTAG")
    assert (len(mutag), len(mutag.labels), np.sum(classes == 1), np.sum(classes == -1)) == (188, 3371, 125, 63)
    enzymes, classes = read_tu(public_data / "tu" / "ENZYMES")
    assert (len(enzymes), len(enzymes.labels), len(set(classes))) == (600, 19580, 6)
    assert sum(map(nx.number_of_isolates, enzymes.to_networkx())) == 106
    imdb, _ = read_tu(public_data / "tu" / "IMDB-BINARY.zip")
    assert (len(imdb), imdb.vertex_counts.sum(), 2 * imdb.edge_counts.sum(), imdb.labels) == (1000, 19773, 193062, None)


@pytest.mark.slow
def test_wl_on_mutag_nears_its_published_accuracy(public_data, tmp_path):
    settings = [f"dataset.path={public_data}/tu/MUTAG", "classifiers=[wl]", f"output={tmp_path}"]
    assert run_suite("graph_classification", settings)["accuracy"].item() >= 0.82


@pytest.mark.parametrize(
    ("changes", "fault", "setting"),
    [
        ({"edge_labels": "1\n2\n1\n1\n1\n1\n"}, "edge_labels.txt: the edge 1, 2 has two different", "edge_labels"),
        ({"edge_attributes": "1\n1\n"}, "2 attributes, but there are 6 rows", "attributes"),
        ({"node_attributes": "1, 2\n" * 6 + "1, x\n"}, "line 7", "attributes"),
    ],
)
def test_bad_labels_or_attributes_are_refused_unless_they_are_left_unopened(changes, fault, setting, tmp_path):
    path = str(write(tmp_path, **changes))
    with pytest.raises(InputError, match=fault):
        build(TuSettings(path=path), 0)
    assert build(TuSettings(path=path, **{setting: False}), 0).inputs == GRAPHS


def test_graphs_chosen_by_size_keep_their_ids(tmp_path):
    assert build(TuSettings(path=str(write(tmp_path)), max_vertices=3), 0).ids.tolist() == [2, 3]


def test_classes_are_chosen_whatever_the_case_of_the_sets_name():
    assert set(build(TuSettings(classes={"Growth_Models": ("uniform", "small_world")}), 0).labels) == {
        "uniform",
        "small_world",
    }
