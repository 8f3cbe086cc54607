"""One graph from a command-line argument: a graph6 string, or a graph6, edge-list, adjacency-matrix or GraphML file.

Vertices without a name are numbered from 0, and a name that spells a whole number is that number, so that labelled
queries can mix formats.
"""

import csv
import os
import re
from collections.abc import Hashable
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import ParseError

import networkx as nx

from bench_core import InputError
from bench_graphs.minors.settings import MOST_VERTICES

MOST_BYTES = 2**23

_GRAPH6 = re.compile(r"(?:>>graph6<<)?([?-~]+)")
_WHOLE_NUMBER = re.compile(r"0|-?[1-9]\d{0,17}|-?\d{1,15}\.0*|\d\.\d+[eE]\+0\d")
_ATTRIBUTES = re.compile(r"\{.*\}$")
_WEIGHT = re.compile(r"""['"]weight['"]:\s*([^,}]+)""")
_EDGE_HEADINGS = re.compile(r"(source|src|from|tail|start) (target|dst|to|head|end)|([a-z]{4,})_?[1a] \3_?[2b]")


class _Row(NamedTuple):
    line: int
    cells: list[str]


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
    except (InputError, csv.Error) as error:
        raise InputError(f"{argument}: {error}") from None


def _read_file(path: Path) -> nx.Graph:
    with path.open("rb") as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise InputError(f"the file is over {MOST_BYTES >> 20} MiB, too large for a graph of {MOST_VERTICES} vertices")
    if path.suffix.lower() in (".graphml", ".xml") or b"<graphml" in content:
        return _from_graphml(content)
    lines = enumerate((line.strip() for line in content.decode("utf-8-sig").splitlines()), 1)
    texts = {number: text for number, text in lines if text and not text.startswith(("#", "%"))}
    if not texts:
        raise InputError("the file holds no graph")
    if path.suffix.lower() in (".g6", ".graph6") or all(map(_GRAPH6.fullmatch, texts.values())):
        if len(texts) > 1:
            raise InputError(f"line {list(texts)[1]}: a graph6 file must hold one graph, on one line")
        return _from_graph6(*texts.values())
    rows = _split(texts)
    return _from_matrix(rows) if _is_matrix(rows) else _from_edge_list(rows)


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
    renamed = nx.relabel_nodes(graph, _name)
    return renamed if len(renamed) == len(graph) else graph


def _name(cell: str) -> Hashable:
    if _WHOLE_NUMBER.fullmatch(cell) and float(cell).is_integer():
        return int(float(cell)) if "." in cell else int(cell)
    return cell


def _split(texts: dict[int, str]) -> list[_Row]:
    """Cells are parted by semicolons or commas if any line has one, or else by tabs, or else by any blanks."""
    texts = {number: re.sub(r"\s+#\s.*", "", text) for number, text in texts.items()}
    if all(len(text) == len(texts) and not text.strip("01") for text in texts.values()):
        return [_Row(number, list(text)) for number, text in texts.items()]
    bare = {number: _ATTRIBUTES.sub("", text).strip() for number, text in texts.items()}
    delimiter = next((mark for mark in ";," if any(mark in text for text in bare.values())), "\t")
    if delimiter == "\t" and any(" " in text and "\t" not in text for text in bare.values()):
        delimiter, bare = " ", {number: " ".join(text.split()) for number, text in bare.items()}
    rows = []
    for number, text in bare.items():
        cells = [cell.strip() for cell in next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])]
        while cells and not cells[-1]:
            cells.pop()
        if weight := _WEIGHT.search(texts[number]):
            _require_unit(weight[1].strip(), number)
        if cells:
            rows.append(_Row(number, cells))
    if not rows:
        raise InputError("the file holds no graph")
    return rows


def _require_unit(weight: str, line: int) -> None:
    if _name(weight) != 1:
        raise InputError(f"line {line}: '{weight}' reads as a weight, but vertex-minors are for unweighted graphs")


def _is_matrix(rows: list[_Row]) -> bool:
    """An edge list has at most three columns, so a table that narrow is a matrix only if it looks just like one."""
    width = len(rows[-1].cells)
    if width > 3 or not rows[0].cells[0]:
        return True
    body = rows[1:] if (len(rows), width) == (4, 3) else rows
    return all(
        len(cells) == len(body) and all(_name(cell) in (0, 1) for cell in cells) and _name(cells[index]) == 0
        for index, (_, cells) in enumerate(body)
    )


def _from_matrix(rows: list[_Row]) -> nx.Graph:
    """A square of zeros and ones, perhaps with the vertices' names above it, or above it and to its left."""
    width = len(rows[-1].cells)
    corner = len(rows) == width and (len(rows[0].cells) == width - 1 or _name(rows[0].cells[0]) != 0)
    indexed = corner and [cells[0] for _, cells in rows[1:]] == rows[0].cells[1 - width :]
    headed = indexed or (len(rows) == width + 1 and len(set(rows[0].cells)) == width)
    names = [_name(cell) for cell in rows[0].cells[indexed - width :]] if headed else list(range(len(rows)))
    body = [_Row(line, cells[indexed:]) for line, cells in rows[headed:]]
    if len(set(names)) < len(names):
        raise InputError(f"line {rows[0].line}: two vertices have the same name")
    for line, cells in body:
        if len(cells) != len(names):
            raise InputError(
                f"line {line} has {len(cells)} entries, but an adjacency matrix of {len(names)} rows needs "
                f"{len(names)}, and an edge list two. Start any title or note with #"
            )
        if stray := [cell for cell in cells if _name(cell) not in (0, 1)]:
            raise InputError(f"line {line}: the adjacency matrix holds '{stray[0]}'; it takes 0 and 1, and no weights")
    edges = [
        (row, column) for row, (_, cells) in enumerate(body) for column, cell in enumerate(cells) if _name(cell) == 1
    ]
    for row, column in edges:
        if _name(body[column].cells[row]) != 1:
            raise InputError(
                f"line {body[row].line}: the matrix is not symmetric, so the graph is directed: "
                f"{names[row]!r} is joined to {names[column]!r}, but not the other way"
            )
    graph = nx.empty_graph(names)
    graph.add_edges_from((names[row], names[column]) for row, column in edges)
    return graph


def _from_edge_list(rows: list[_Row]) -> nx.Graph:
    """Two names on a line are an edge, and one is a vertex. An edge may be given twice, as in both directions."""
    if _EDGE_HEADINGS.fullmatch(" ".join(rows[0].cells[:2]).lower()):
        rows = rows[1:]
    numbered = [[isinstance(_name(cell), int) for cell in cells[:2]] for _, cells in rows]
    wordy = [row for row, numbers in zip(rows, numbered, strict=True) if not any(numbers)]
    all_or_none = all(all(numbers) or not any(numbers) for numbers in numbered)
    if wordy and all_or_none and (len(wordy) < len(rows) or all(len(cells) == 1 for _, cells in rows)):
        raise InputError(
            f"line {wordy[0].line}: '{' '.join(wordy[0].cells)}' does not look like an edge of this graph. "
            "Give two vertices on a line, and start any title, heading or note with #"
        )
    width = max((len(cells) for _, cells in rows), default=0)
    graph = nx.Graph()
    for line, cells in rows:
        if len(cells) > 3 or not all(cells):
            raise InputError(f"line {line}: an edge is two vertices, not {cells}. Start any title or note with #")
        if len(cells) == 3:
            _require_unit(cells[2], line)
        elif len(cells) == 2 and width == 3:
            raise InputError(f"line {line} has two entries and others have three; give one edge on each line")
        ends = [_name(cell) for cell in cells[:2]]
        if len(ends) > len(set(ends)):
            raise InputError(f"line {line}: vertex {ends[0]!r} has a self-loop; remove it")
        nx.add_path(graph, ends)
    return graph
