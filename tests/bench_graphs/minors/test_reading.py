import networkx as nx
import numpy as np
import pandas as pd
import pytest

from bench_core import InputError
from bench_graphs.minors.command.reading import MOST_BYTES, read_graph

KITE = nx.Graph([(0, 1), (0, 2), (1, 2), (2, 3), (3, 4)])


def shape(graph):
    return set(graph), set(map(frozenset, graph.edges))


def read(tmp_path, content, name="graph.txt"):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_graph(str(path))


WRITERS = {
    "graph6": nx.write_graph6,
    "edge list": nx.write_edgelist,
    "bare edge list": lambda graph, path: nx.write_edgelist(graph, path, data=False),
    "GraphML": nx.write_graphml,
    "numpy matrix": lambda graph, path: np.savetxt(path, nx.to_numpy_array(graph)),
    "pandas matrix": lambda graph, path: nx.to_pandas_adjacency(graph).to_csv(path),
    "pandas matrix with tabs": lambda graph, path: nx.to_pandas_adjacency(graph).to_csv(path, sep="\t"),
    "pandas matrix without index": lambda graph, path: nx.to_pandas_adjacency(graph).to_csv(path, index=False),
    "pandas edge list": lambda graph, path: nx.to_pandas_edgelist(graph).to_csv(path, index=False),
}


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("graph", [KITE, nx.path_graph(3), nx.complete_graph(3), nx.cycle_graph(4), nx.cycle_graph(64)])
def test_what_libraries_write_is_read_back(tmp_path, writer, graph):
    WRITERS[writer](graph, tmp_path / "graph")
    assert shape(read_graph(str(tmp_path / "graph"))) == shape(graph)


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
        ("", "holds no graph"),
        ("0 1\n1 1\n", "line 2: vertex 1 has a self-loop"),
        ("0 1 1\n1 2 0.5\n", "line 2: '0.5' reads as a weight"),
        ("0 1 {'weight': 3}\n", "line 1: '3' reads as a weight"),
        ("0 2 1\n1 2\n", "line 2 has two entries"),
        ("My graph\n0 1\n1 2\n", "line 1: 'My graph' does not look like an edge"),
        ("A title\na,b\nb,c\n", "line 1 has no ','"),
        ("source,target\n", "holds no graph"),
        ("source,target,weight\na,b,2\n", "line 2: '2' reads as a weight"),
        ("Source,Target,Type\na,b,Directed\n", "line 2: the edge is directed"),
        pytest.param("0 1\n" * 10_000, "too many", id="long"),
        ("0-1\n1-2\n", "line 1: '0-1' does not look like an edge"),
        ("0,1\n,2\n", "line 2: an edge is two vertices"),
        ("0 1 0 0\n1 0 1 0\n0 0 0 1\n0 0 1 0\n", "line 2: the matrix is not symmetric"),
        ("0 1 0 0\n1 0 2 0\n0 2 0 1\n0 0 1 0\n", "line 2: the adjacency matrix holds '2'"),
        ("0 1 0 0\n1 0 1\n0 1 0 1\n0 0 1 0\n", "line 2 has 3 entries"),
        ("Bw\nBg\n", "line 2: a graph6 file must hold one graph"),
        ("Bww\n", "length does not fit"),
        ("<graphml><graph>", "not valid GraphML"),
        ("0 1\n".encode("utf-16"), "not UTF-8"),
        pytest.param(b"0" * (MOST_BYTES + 1), "too large", id="huge"),
    ],
)
def test_bad_files_get_their_cause_and_place(tmp_path, content, message):
    with pytest.raises(InputError, match=f"graph.txt: .*{message}"):
        read(tmp_path, content)


def test_a_missing_file_is_not_taken_for_a_graph(tmp_path):
    for name in ("parent.g6", "parent", "", "~"):
        with pytest.raises(InputError, match="is no file"):
            read_graph(name)
    with pytest.raises(InputError, match=tmp_path.name):
        read_graph(str(tmp_path))
