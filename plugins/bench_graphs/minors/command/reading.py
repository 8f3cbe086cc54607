"""One graph from a command's argument: a graph6 string, or a file whose name gives its format."""

import io
import json
import os
import re
from collections.abc import Callable
from pathlib import Path
from xml.etree.ElementTree import ParseError

import networkx as nx
import numpy as np

from bench_core import InputError, plain_name, read_bytes, read_text
from bench_graphs.graph6 import from_graph6
from bench_graphs.minors.command.formats import FORMAT_OF_SUFFIX
from bench_graphs.minors.command.tables import from_matrix, from_table, vertex_name
from bench_graphs.minors.settings import MOST_VERTICES

MOST_BYTES = 2**23


def read_graph(argument: str, form: str | None = None) -> nx.Graph:
    """The graph in the file of this name if there is one, or else the graph that the graph6 string spells."""
    # Unlike Path.exists, this is false for a string too long to be a file name.
    if not os.path.exists(argument):  # noqa: PTH110
        try:
            return from_graph6(argument.strip())
        except ValueError as error:
            raise InputError(f"'{argument}' is no file, and {error}") from None
    path = Path(argument)
    if (form := form or FORMAT_OF_SUFFIX.get(suffix := plain_name(path).suffix.lower())) is None:
        known = " ".join(filter(None, FORMAT_OF_SUFFIX))
        raise InputError(f"{path}: the format {suffix} is not read. Use one of {known}, or name it with --format.")
    try:
        graph = _READERS[form](path)
    except InputError:
        raise
    except (nx.NetworkXError, ParseError, ValueError, LookupError, TypeError, AttributeError, EOFError) as error:
        raise InputError(
            f"{path}: {error}" if form == "table" else f"{path}: cannot read it as {form}: {error}"
        ) from None
    if len(graph) > MOST_VERTICES:
        raise InputError(f"{path}: the graph has {len(graph):,} vertices, and the limit is {MOST_VERTICES}.")
    renamed = nx.relabel_nodes(graph, lambda vertex: vertex_name(str(vertex)))
    return renamed if len(renamed) == len(graph) else graph


def _text(path: Path) -> str:
    return read_text(path, MOST_BYTES)


def _binary(path: Path) -> io.BytesIO:
    return io.BytesIO(read_bytes(path, MOST_BYTES))


def _graph6(path: Path) -> nx.Graph:
    if len(lines := re.findall(r"(?m)^\s*([^#\s].*?)\s*$", _text(path))) != 1:
        raise ValueError(f"it must hold one graph, on one line, and has {len(lines)} lines")
    try:
        return from_graph6(lines[0])
    except ValueError as error:
        raise ValueError(f"its line {error}") from None


def _graphml(path: Path) -> nx.Graph:
    graphs = list(nx.readwrite.GraphMLReader()(path=io.BytesIO(_binary(path).read().strip())))
    if len(graphs) != 1:
        raise ValueError(f"it must hold one graph in the GraphML namespace, and has {len(graphs)}")
    if "weight" in (defaults := graphs[0].graph.get("edge_default", {})):
        for *_, attributes in graphs[0].edges(data=True):
            attributes.setdefault("weight", defaults["weight"])
    return graphs[0]


def _gml(path: Path) -> nx.Graph:
    graph = nx.parse_gml(_text(path), label=None)
    names = nx.get_node_attributes(graph, "label")
    return nx.relabel_nodes(graph, names) if len(set(names.values())) == len(graph) else graph


def _node_link(path: Path) -> nx.Graph:
    data = json.loads(_text(path))
    if not (edges := [key for key in ("edges", "links") if key in data and "nodes" in data]):
        raise ValueError("it lacks the node-link lists 'nodes', and 'edges' or 'links'")
    return nx.node_link_graph(data, multigraph=False, edges=edges[0])


def _matrix_market(path: Path) -> nx.Graph:
    from scipy import io as scipy_io
    from scipy import sparse

    if max(scipy_io.mminfo(_binary(path))[:2]) > MOST_VERTICES:
        raise ValueError(f"it is past the limit of {MOST_VERTICES} vertices")
    return from_matrix(sparse.coo_array(scipy_io.mmread(_binary(path), spmatrix=False)).toarray())


def _plain_text(path: Path) -> nx.Graph:
    """A name such as .txt leaves the format open. graph6 and GraphML cannot be taken for a table."""
    if "<graphml" in (text := _text(path)):
        return _graphml(path)
    return (
        _graph6(path)
        if re.fullmatch(r"\s*(#.*+\s*+)*+((>>\w+<<)?:?[?-~]+\n\s*)+", f"{text.rstrip()}\n")
        else from_table(path, text)
    )


_READERS: dict[str, Callable[[Path], nx.Graph]] = {
    "graph6": _graph6,
    "sparse6": _graph6,
    "graphml": _graphml,
    "gml": _gml,
    "gexf": lambda path: nx.read_gexf(_binary(path)),
    "json": _node_link,
    "adjlist": lambda path: nx.parse_adjlist(filter(str.strip, re.sub("#.*", "", _text(path)).split("\n"))),
    "mtx": _matrix_market,
    "npy": lambda path: from_matrix(np.load(_binary(path), allow_pickle=False)),
    "edgelist": lambda path: from_table(path, _text(path), "edgelist"),
    "matrix": lambda path: from_table(path, _text(path), "matrix"),
    "table": _plain_text,
}
