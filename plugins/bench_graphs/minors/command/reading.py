"""One graph from a command's argument: a graph6 string, or a graph6, edge-list, adjacency-matrix or GraphML file."""

import os
import re
from io import BytesIO
from pathlib import Path
from unicodedata import normalize
from xml.etree.ElementTree import ParseError

import networkx as nx

from bench_core import InputError
from bench_graphs.minors.command.tables import read_table, vertex_name
from bench_graphs.minors.settings import MOST_VERTICES

MOST_BYTES = 2**23

_GRAPH6 = re.compile(r"(?:>>graph6<<)?([?-~]+)")
_IGNORED_LINES = ("#", "%", "```", "sep=")


def read_graph(argument: str) -> nx.Graph:
    """The graph in the file of this name if there is one, or else the graph that the graph6 string spells."""
    # Unlike Path.exists, this is false for a string too long to be a file name.
    if not os.path.exists(argument):  # noqa: PTH110
        try:
            return _from_graph6(argument.strip())
        except InputError as error:
            raise InputError(f"'{argument}' is no file, and {error}") from None
    try:
        return _read_file(Path(argument))
    except OSError as error:
        raise InputError(f"{argument}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{argument}: this is not UTF-8 text; save it as UTF-8") from None
    except InputError as error:
        raise InputError(f"{argument}: {error}") from None


def _read_file(path: Path) -> nx.Graph:
    with path.open("rb") as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise InputError(f"the file is over {MOST_BYTES >> 20} MiB, too large for a graph of {MOST_VERTICES} vertices")
    if path.suffix.lower() in (".graphml", ".xml") or b"<graphml" in content:
        return _from_graphml(content)
    lines = enumerate(map(str.strip, normalize("NFC", content.decode("utf-8-sig")).splitlines()), 1)
    texts = {number: text for number, text in lines if text and not text.startswith(_IGNORED_LINES)}
    if not texts:
        raise InputError("the file holds no graph")
    if path.suffix.lower() in (".g6", ".graph6") or all(map(_GRAPH6.fullmatch, texts.values())):
        if len(texts) > 1:
            raise InputError(f"line {list(texts)[1]}: a graph6 file must hold one graph, on one line")
        return _from_graph6(*texts.values())
    return read_table(texts)


def _from_graph6(text: str) -> nx.Graph:
    if text.startswith((":", "&", ">>sparse6", ">>digraph6")):
        raise InputError("it is sparse6 or digraph6, not graph6")
    if not (match := _GRAPH6.fullmatch(text)):
        raise InputError("it is not graph6, which has only the characters from ? to ~")
    try:
        return nx.from_graph6_bytes(match[1].encode())
    except (nx.NetworkXError, IndexError):
        raise InputError("it is not graph6: its length does not fit its number of vertices") from None


def _from_graphml(content: bytes) -> nx.Graph:
    try:
        graphs = list(nx.readwrite.GraphMLReader()(path=BytesIO(content.strip())))
    except (nx.NetworkXError, ParseError, ValueError, LookupError) as error:
        raise InputError(f"it is not valid GraphML: {error}") from None
    if len(graphs) != 1:
        raise InputError(f"a GraphML file must hold one graph in the GraphML namespace, and this has {len(graphs)}")
    graph = graphs[0]
    if "weight" in (defaults := graph.graph.get("edge_default", {})):
        for *_, attributes in graph.edges(data=True):
            attributes.setdefault("weight", defaults["weight"])
    renamed = nx.relabel_nodes(graph, vertex_name)
    return renamed if len(renamed) == len(graph) else graph
