"""A graph from a table: an edge list or an adjacency matrix.

Vertices without a name are numbered from 0, and a name that spells a whole number is that number, so that labelled
queries can mix formats.
"""

import re
from collections.abc import Hashable
from pathlib import Path
from unicodedata import normalize

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from bench_core import InputError, TextTable, as_number, heading_of
from bench_graphs.minors.settings import MOST_VERTICES

_MOST_LINES = 2 * MOST_VERTICES**2
_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,14})([.,]0*)?|-?[0-9](\.[0-9]*)?[eE]\+?0[0-9]")
_NETWORKX_DATA = re.compile(r"""\{(?:.*['"]weight['"]: *(?:np\.\w+\()?([^,})]+))?.*\}[ \t]*$""", re.MULTILINE)
_OTHER_FORMAT = re.compile(r"(?m)^(?![ \t]*[#%])(?:.*?([][(){}])|\*)")
_NUMBERED = [
    (f"{word}{gap}{a}", f"{word}{gap}{b}")
    for word in ("node", "vertex", "qubit")
    for gap in ("", "_")
    for a, b in ("12", "ab")
]
_ENDS = [("source", "target"), ("src", "dst"), ("from", "to"), ("start", "end"), ("u", "v"), *_NUMBERED]
_NOTE = "Start any title, heading or note with #"

Rows = dict[int, list[str]]
"""Cells by line."""


def from_table(path: Path, text: str, form: str | None = None) -> nx.Graph:
    text = re.sub(r"(?m)(?<=\S)[ \t]+# .*", "", normalize("NFC", text))
    text = _NETWORKX_DATA.sub(lambda data: data[1] or "1", text)
    if re.fullmatch(r"(\s*[01]{3,}\b)+\s*", text) and {len(text.split())} == set(map(len, text.split())):
        text = "\n".join(map(" ".join, text.split("\n")))
    table = TextTable(path, text, {end for ends in _ENDS for end in ends}, numeric=False, separators=";,\t")
    names = list(map(heading_of, table.headings))
    ends = next(([names.index(end) for end in ends] for ends in _ENDS if set(ends) <= set(names)), None)
    goes_on = any(re.fullmatch(r"(node|vertex|qubit)_?\w+", cell) for row in table.layout.rows for cell in row.cells)
    if names and (form == "matrix" or ends is None or (goes_on and names[0][:-1] in text.split("\n", 1)[-1])):
        table, ends = TextTable(path, text, numeric=False, separators=";,\t"), None  # They were vertices' names.
    if not ends and (found := _OTHER_FORMAT.search(text)):
        cause = "brackets mean another format, or names with spaces. Save it as GraphML or GML, or use --format."
        raise table.error(text.count("\n", 0, found.end()) + 1, cause)
    if text.count("\n") > _MOST_LINES:
        raise InputError(f"{path}: it has too many lines for a graph of at most {MOST_VERTICES} vertices.")
    frame = table.parse(None, ragged=bool(ends) or table.layout.separator == " ")
    rows = {
        line: [cell.strip() if isinstance(cell, str) else "" for cell in cells] for line, *cells in frame.itertuples()
    }
    if ends:
        return _from_edges(table, _under_headings(table, rows, ends, names))
    if form == "matrix" or (form is None and _is_matrix(list(rows.values()))):
        return _from_square(table, rows)
    graph = _from_edges(table, rows)
    if form is None:
        _refuse_titles(table, rows, graph)
    return graph


def vertex_name(cell: str) -> Hashable:
    number = as_number(cell) if _WHOLE.fullmatch(cell) else np.nan
    return int(number) if number.is_integer() else cell


def from_matrix(matrix: NDArray, names: list[Hashable] | None = None) -> nx.Graph:
    if matrix.ndim != 2 or len(matrix) != matrix.shape[1]:
        raise ValueError(f"an adjacency matrix is square, and this has the shape {matrix.shape}")
    for row, column in np.argwhere((matrix != 0) & (matrix != 1))[:1]:
        raise ValueError(f"row {row + 1} of the matrix holds {matrix[row, column]}; it takes 0 and 1, and no weights")
    for row, column in np.argwhere(matrix != matrix.T)[:1]:
        raise ValueError(f"the matrix is not symmetric in row {row + 1}, column {column + 1}, so the graph is directed")
    return nx.from_numpy_array(matrix.astype(int), edge_attr=None, nodelist=names)


def _under_headings(table: TextTable, rows: Rows, ends: list[int], names: list[str]) -> Rows:
    if table.layout.titles and table.layout.titles[-1].extent > 1:
        raise table.error(table.layout.titles[-1].line, f"this stands above the headings. {_NOTE}")
    edges = {}
    for line, cells in rows.items():
        record = dict(zip(names, cells, strict=False))
        if record.get("type", "").lower() == "directed":
            raise table.error(line, "the edge is directed, but vertex-minors are for undirected graphs")
        edges[line] = [*(cells[end] for end in ends), record.get("weight") or "1"]
    return edges


def _is_matrix(rows: list[list[str]]) -> bool:
    """An edge list has at most three columns, so a table that narrow is a matrix only if it looks just like one."""
    width = len(rows[0])
    body = [[vertex_name(cell) for cell in cells] for cells in rows[-width:]]
    other_names = set(rows[0]) - {"0", "1"}
    has_names_above = len(rows) == width + 1 and (width == 3 or len(other_names) in (0, 2))
    is_square = len(rows) == width or has_names_above
    plain = all(set(cells) <= {0, 1} and cells[place] == 0 for place, cells in enumerate(body))
    is_named_pair = len(rows) == width == 3 and rows[0][1:] == [rows[1][0], rows[2][0]] and vertex_name(rows[2][2]) == 0
    return width > 3 or not rows[0][0] or is_named_pair or (is_square and plain)


def _from_square(table: TextTable, rows: Rows) -> nx.Graph:
    """Perhaps with the vertices' names above it, or above it and to its left."""
    lines, (top, *rest) = list(rows), rows.values()
    side = [cells[0] for cells in rest]
    is_indexed = (top[1:] == side and vertex_name(top[0]) != 0) or top == [*side, ""]
    names = side if is_indexed else top if len(rest) == len(top) else None
    body = [[vertex_name(cell) for cell in cells[is_indexed:]] for cells in (rest if names else [top, *rest])]
    for line, cells in zip(lines[-len(body) :], body, strict=True):
        if len(cells) != len(body) or not set(cells) <= {0, 1}:
            cause = f"an adjacency matrix needs {len(body)} entries here, each 0 or 1, and an edge list two. {_NOTE}"
            raise table.error(line, cause)
    if names and len({*map(vertex_name, names)}) < len(names):
        raise table.error(lines[0], "two vertices have the same name")
    return from_matrix(np.array(body), [*map(vertex_name, names)] if names else None)


def _from_edges(table: TextTable, rows: Rows) -> nx.Graph:
    """Two names on a line are an edge, and one is a vertex. An edge may be given twice, as in both directions."""
    graph = nx.Graph()
    for line, cells in rows.items():
        ends = [vertex_name(cell) for cell in cells[:2] if cell]
        if len(ends) == 2 and cells[2:] and [vertex_name(cell) for cell in cells[2:]] != [1]:
            cause = f"'{' '.join(cells)}' is not two vertices with the weight 1, and vertex-minors take no weights."
            raise table.error(line, f"{cause} For an adjacency list, use --format adjlist.")
        if not cells[0] or len(set(ends)) < len(ends):
            raise table.error(line, "an edge is two different vertices; remove any self-loop")
        nx.add_path(graph, ends)
    return graph


def _refuse_titles(table: TextTable, rows: Rows, graph: nx.Graph) -> None:
    """A title or unknown headings would stand apart: words among numbers, or a first edge that touches no other."""
    first_line = min(rows)
    for line, cells in rows.items():
        own = [vertex_name(cell) for cell in cells[:2] if cell]
        is_suspect = line == first_line and _counts_the_rest(own, list(rows.values())[1:])
        if all(isinstance(each, str) and set(graph[each]) <= set(own) for each in own):
            rest = graph.subgraph(set(graph) - set(own))
            is_among_numbers = len(rest) > 0 and all(isinstance(each, int) for each in rest)
            is_above_a_graph = line == first_line and any(degree > 1 for _, degree in rest.degree)
            is_suspect = is_among_numbers or is_above_a_graph or not graph.edges
        if is_suspect:
            raise table.error(line, f"is '{' '.join(cells)}' part of the graph? If so, use --format edgelist. {_NOTE}")


def _counts_the_rest(first: list[Hashable], rest: list[list[str]]) -> bool:
    """Some programs write the numbers of vertices and of edges above the edges."""
    vertices = {vertex_name(cell) for cells in rest for cell in cells[:2] if cell}
    return bool(rest) and first == [len(vertices), len(rest)]
