import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.io import mmwrite

from bench_core import InputError
from bench_graphs.minors.command.reading import MOST_BYTES, read_graph

KITE = nx.Graph([(0, 1), (0, 2), (1, 2), (2, 3), (3, 4)])


def shape(graph):
    return set(graph), set(map(frozenset, graph.edges))


def read(tmp_path, content, name="graph.txt"):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_graph(str(path))


def matrix(graph):
    return nx.to_numpy_array(graph, sorted(graph))


def adjacency(graph):
    return nx.to_pandas_adjacency(graph, sorted(graph))


NUMBERED_WRITERS = [
    ("g.g6", nx.write_graph6),
    ("g", nx.write_graph6),
    ("g.s6", nx.write_sparse6),
    ("g.txt", lambda graph, path: np.savetxt(path, matrix(graph))),
    ("g.csv", lambda graph, path: np.savetxt(path, matrix(graph), fmt="%d", delimiter=",")),
    ("g.npy", lambda graph, path: np.save(path, matrix(graph))),
    ("g.mtx", lambda graph, path: mmwrite(path, nx.to_scipy_sparse_array(graph, sorted(graph)))),
    ("g.mtx", lambda graph, path: mmwrite(path, matrix(graph))),
]
WRITERS = [
    ("g.edgelist", nx.write_edgelist),
    ("g.txt", nx.write_edgelist),
    ("g.edgelist.gz", lambda graph, path: nx.write_edgelist(graph, str(path), data=False)),
    ("g.csv", lambda graph, path: nx.write_edgelist(graph, path, delimiter=",")),
    ("g.txt", nx.write_weighted_edgelist),
    ("g.graphml", nx.write_graphml),
    ("g", nx.write_graphml),
    ("g.gml", nx.write_gml),
    ("g.gexf", nx.write_gexf),
    ("g.adjlist", nx.write_adjlist),
    ("g.json", lambda graph, path: path.write_text(json.dumps(nx.node_link_data(graph, edges="edges")))),
    ("g.json", lambda graph, path: path.write_text(json.dumps(nx.node_link_data(graph, edges="links")))),
    ("g.csv", lambda graph, path: adjacency(graph).to_csv(path)),
    ("g.tsv", lambda graph, path: adjacency(graph).to_csv(path, sep="\t")),
    ("g.csv", lambda graph, path: adjacency(graph).to_csv(path, sep=";", decimal=",")),
    ("g.csv", lambda graph, path: adjacency(graph).to_csv(path, index=False)),
    ("g.csv", lambda graph, path: adjacency(graph).astype(int).to_csv(path, index_label="vertex")),
    ("g.csv", lambda graph, path: nx.to_pandas_edgelist(graph).to_csv(path)),
    ("g.csv.bz2", lambda graph, path: nx.to_pandas_edgelist(graph, "u", "v").to_csv(path, index=False)),
    ("g.csv", lambda graph, path: nx.to_pandas_edgelist(graph, "node1", "node2").to_csv(path, index=False)),
]


@pytest.mark.parametrize(("name", "write"), NUMBERED_WRITERS + WRITERS)
def test_what_libraries_write_is_read_back(tmp_path, name, write):
    rng = np.random.default_rng(0)
    for size in (2, 3, 3, 3, 4, 4, 5, 9, 64):
        graph = nx.gnp_random_graph(size, 0.5, int(rng.integers(1000)))
        nx.add_path(graph, rng.permutation(size).tolist())
        if size % 2:
            nx.set_edge_attributes(graph, 1.0, "weight")
        named = nx.relabel_nodes(graph, lambda vertex: f"q{vertex}")
        for each in (graph, named) if (name, write) in WRITERS else (graph,):
            write(each, tmp_path / name)
            assert shape(read_graph(str(tmp_path / name))) == shape(each)


def test_an_unknown_format_is_refused_by_name_and_the_option_overrides_the_name(tmp_path):
    with pytest.raises(InputError, match=r"format \.tgf is not read"):
        read(tmp_path, "1 ann\n2 ben\n#\n1 2\n", "graph.tgf")
    (tmp_path / "g.txt").write_text("person friend\nann ben\nben cy\n")
    assert len(read_graph(str(tmp_path / "g.txt"), "edgelist")) == 5
    (tmp_path / "g.txt").write_text("0 1 3\n1 2\n")
    assert len(read_graph(str(tmp_path / "g.txt"), "adjlist").edges) == 3


@pytest.mark.parametrize("graph", [KITE, nx.empty_graph(1), nx.cycle_graph(64)])
def test_graph6_strings_are_read(graph):
    for header in (False, True):
        assert shape(read_graph(nx.to_graph6_bytes(graph, header=header).decode())) == shape(graph)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff# a kite\r\n0 1\r\n\r\n0   2  # note\r\n1 2\r\n2 3\r\n3 4\r\n4 3",
        '"Source";"Target";"Weight"\n0;1;1\n0;2;1\n1;2;1.0\n;;\n2;3;1\n3;4;1;\n',
        "node1, node2\n0, 1\n0, 2\n1, 2\n2, 3\n3, 4\n",
        "0 1\n0\t2\n1 \t2\n2 3\n3 4\n",
        "Target,,Id,Source,Type\n1,,a,0,Undirected\n2,,b,0,\n2,,c,1,\n3,,d,2,\n4,,e,3,\n",
        "sep=;\nA kite;\n;source;target\n0;0;1\n1;0;2\n2;1;2\n3;2;3\n4;3;4\n",
        "01100\n10100\n11010\n00101\n00010\n",
    ],
)
def test_files_as_people_type_them_give_the_same_graph(tmp_path, text):
    assert shape(read(tmp_path, text)) == shape(KITE)


def test_names_and_lone_vertices_are_kept(tmp_path):
    graph = read(tmp_path, "Alice,007\n007,7\n7,New York\nEve,\n")
    assert shape(graph) == shape(nx.Graph({"007": ["Alice", 7], 7: ["New York"], "Eve": []}))
    named = nx.relabel_nodes(KITE, dict(enumerate("edcba")))
    assert shape(read(tmp_path, pd.DataFrame(nx.to_pandas_adjacency(named)).to_csv())) == shape(named)


@pytest.mark.parametrize("text", ["node1 node2\nnode3 node4\n", "source target\ntarget relay\n"])
def test_vertices_named_like_headings_are_still_vertices(tmp_path, text):
    assert shape(read(tmp_path, text)) == shape(nx.parse_edgelist(text.splitlines()))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no rows"),
        ("0 1\n1 1\n", "line 2: .*self-loop"),
        ("0 1 1\n1 2 0.5\n", "line 2: .*no weights"),
        ("0 1 {'weight': 3}\n", "line 1: .*no weights"),
        ("0 1 3\n1 2\n", "line 1: .*--format adjlist"),
        ("My graph\n0 1\n1 2\n", "line 1: is 'My graph' part of the graph"),
        ("person,friend\nann,ben\nben,cy\n", "line 1: is 'person friend' part of the graph"),
        ("A title\na,b\nb,c\n", "line 1: .*start a note with #"),
        ("source,target\n", "holds no rows"),
        ("source,target,weight\na,b,2\n", "line 2: .*no weights"),
        ("Source,Target,Type\na,b,Directed\n", "line 2: the edge is directed"),
        pytest.param("0 1\n" * 10_000, "too many", id="long"),
        ("0-1\n1-2\n", "line 1: is '0-1' part of the graph"),
        ("0,1\n,2\n", "line 2: an edge is two"),
        ("(0, 1)\n(1, 2)\n", "line 1: brackets"),
        ("graph [\n  node [\n    id 0\n  ]\n]\n", "line 1: brackets mean another format"),
        ("0 1 0 0\n1 0 1 0\n0 0 0 1\n0 0 1 0\n", "not symmetric in row 2, column 3"),
        ("0 1 0 0\n1 0 2 0\n0 2 0 1\n0 0 1 0\n", "line 2: .*each 0 or 1"),
        ("0 1 0 0\n1 0 1\n0 1 0 1\n0 0 1 0\n", "line 2: .*needs 4 entries"),
        ("Bw\nBg\n", "must hold one graph"),
        ("Bww\n", "length does not fit"),
        (":~~~~~~~~\n", "past the limit"),
        ("<graphml><graph>", "no element found"),
        ("0 1\n".encode("utf-16"), "not UTF-8"),
        pytest.param(b"0" * (MOST_BYTES + 1), "too large", id="huge"),
    ],
)
def test_bad_files_get_their_cause_and_place(tmp_path, content, message):
    with pytest.raises(InputError, match=f"graph.txt.*{message}"):
        read(tmp_path, content)


def test_a_missing_file_is_not_taken_for_a_graph(tmp_path):
    for name in ("parent.g6", "parent", "", "~"):
        with pytest.raises(InputError, match="is no file"):
            read_graph(name)
    with pytest.raises(InputError, match=tmp_path.name):
        read_graph(str(tmp_path))


def test_a_banner_of_comment_signs_is_skipped(tmp_path):
    assert shape(read(tmp_path, "#" * 80 + "\n0 1\n1 2\n")) == shape(nx.path_graph(3))


def test_a_first_row_that_could_count_the_vertices_and_edges_is_refused(tmp_path):
    with pytest.raises(InputError, match="line 1: is '4 3' part of the graph"):
        read(tmp_path, "4 3\n0 1\n1 2\n2 3\n")
    assert shape(read(tmp_path, "4 3\n0 1\n1 2\n2 3\n", "g.edgelist")) == shape(nx.path_graph(5))
