"""A graph from lines of text: an edge list or an adjacency matrix.

Vertices without a name are numbered from 0, and a name that spells a whole number is that number, so that labelled
queries can mix formats.
"""

import csv
import re
from collections.abc import Hashable
from typing import NamedTuple

import networkx as nx

from bench_core import InputError
from bench_graphs.minors.settings import MOST_VERTICES

_MOST_LINES = 2 * MOST_VERTICES**2

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_DECIMAL = re.compile(r"-?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?|[0-9][eE][-+][0-9]+")
_WEIGHT = re.compile(r"""['"]weight['"]:\s*([^,}]+)""")
_END_HEADING = re.compile(r"source|target|src|dst|from|to|(node|vertex|qubit)[ _]?[12ab]", re.IGNORECASE)


class _Row(NamedTuple):
    line: int
    cells: list[str]


def read_table(texts: dict[int, str]) -> nx.Graph:
    """The graph in these lines, by line number, which are neither blank nor comments."""
    if len(texts) > _MOST_LINES:
        raise InputError(f"{len(texts)} lines are too many for a graph of at most {MOST_VERTICES} vertices")
    rows = _split(texts)
    if edges := _under_headings(rows):
        return _from_edge_list(edges)
    return _from_matrix(rows) if _is_matrix(rows) else _from_edge_list(rows)


def vertex_name(cell: str) -> Hashable:
    if _INTEGER.fullmatch(cell):
        return int(cell)
    return int(float(cell)) if _DECIMAL.fullmatch(cell) and float(cell).is_integer() else cell


def _split(texts: dict[int, str]) -> list[_Row]:
    """Cells are parted by the semicolon, comma or tab that most lines have, or else by blanks."""
    if all(len(text) == len(texts) and not text.strip("01") for text in texts.values()):
        return [_Row(number, list(text)) for number, text in texts.items()]
    bare = {}
    for number, text in texts.items():
        text = re.split(r"\s#\s", text)[0].strip()
        if weight := _WEIGHT.search(text):
            _require_unit(weight[1].strip(), number)
        bare[number] = text.partition("{")[0].strip() if text.endswith("}") else text
    lines_with = {mark: sum(mark in text for text in bare.values()) for mark in ";,\t"}
    delimiter = max(lines_with, key=lines_with.__getitem__)
    unparted = [number for number, text in bare.items() if delimiter not in text]
    if not lines_with[delimiter] or (delimiter == "\t" and any(" " in bare[number] for number in unparted)):
        delimiter, bare = " ", {number: " ".join(text.split()) for number, text in bare.items()}
    elif delimiter != "\t" and unparted:
        raise InputError(
            f"line {unparted[0]} has no '{delimiter}', unlike the others. "
            f"End a lone vertex with '{delimiter}', and start a title or note with #"
        )

    rows = []
    for number, text in bare.items():
        try:
            cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True, strict=True), [])
        except csv.Error as error:
            raise InputError(f"line {number}: {error}") from None
        rows.append(_Row(number, [cell.strip() for cell in cells]))
    filled = {column for _, cells in rows for column, cell in enumerate(cells) if cell}
    if not filled:
        raise InputError("the file holds no graph")
    for _, cells in rows:
        cells[:] = [cell for column, cell in enumerate(cells) if column in filled]
        while cells and not cells[-1]:
            cells.pop()
    return [row for row in rows if row.cells]


def _under_headings(rows: list[_Row]) -> list[_Row] | None:
    """The two ends in each row below headings such as source and target, if a row near the top has those."""
    for index, (heading_line, headings) in enumerate(rows[:3]):
        ends = [column for column, heading in enumerate(headings) if _END_HEADING.fullmatch(heading)]
        # Vertices may be called source or node1 too, but then that name, or node3, comes up below.
        below = {_stem(cell) for _, cells in rows[index + 1 :] for cell in cells}
        if len(ends) != 2 or any(_stem(headings[end]) in below for end in ends):
            continue
        if index and len(rows[index - 1].cells) > 1:
            raise InputError(f"line {heading_line}: headings must come first. Start any line above them with #")
        edges = []
        for line, cells in rows[index + 1 :]:
            if len(cells) > len(headings):
                raise InputError(f"line {line} has {len(cells)} entries under {len(headings)} headings")
            record = dict(zip(map(str.lower, headings), cells, strict=False))
            _require_unit(record.get("weight") or "1", line)
            if record.get("type", "").lower() == "directed":
                raise InputError(f"line {line}: the edge is directed, but vertex-minors are for undirected graphs")
            edges.append(_Row(line, [cells[end] for end in ends if end < len(cells)]))
        if not edges:
            raise InputError("the file holds no graph")
        return edges
    return None


def _stem(name: str) -> str:
    return re.sub(r"(?i)^(node|vertex|qubit).*", r"\1", name)


def _require_unit(weight: str, line: int) -> None:
    if vertex_name(weight) != 1:
        raise InputError(f"line {line}: '{weight}' reads as a weight, but vertex-minors are for unweighted graphs")


def _is_matrix(rows: list[_Row]) -> bool:
    """An edge list has at most three columns, so a table that narrow is a matrix only if it looks just like one."""
    width = len(rows[-1].cells)
    if width > 3 or not rows[0].cells[0]:
        return True
    body = rows[1:] if (len(rows), width) == (4, 3) else rows
    return all(
        len(cells) == len(body)
        and all(vertex_name(cell) in (0, 1) for cell in cells)
        and vertex_name(cells[index]) == 0
        for index, (_, cells) in enumerate(body)
    )


def _from_matrix(rows: list[_Row]) -> nx.Graph:
    """A square of zeros and ones, perhaps with the vertices' names above it, or above it and to its left."""
    width = len(rows[-1].cells)
    corner = len(rows) == width and (len(rows[0].cells) == width - 1 or vertex_name(rows[0].cells[0]) != 0)
    indexed = corner and [cells[0] for _, cells in rows[1:]] == rows[0].cells[1 - width :]
    headed = indexed or (len(rows) == width + 1 and len(set(rows[0].cells)) == width)
    names = [vertex_name(cell) for cell in rows[0].cells[indexed - width :]] if headed else list(range(len(rows)))
    body = [_Row(line, cells[indexed:]) for line, cells in rows[headed:]]
    if len(set(names)) < len(names):
        raise InputError(f"line {rows[0].line}: two vertices have the same name")
    for line, cells in body:
        if len(cells) != len(names):
            raise InputError(
                f"line {line} has {len(cells)} entries, but an adjacency matrix of {len(names)} rows needs "
                f"{len(names)}, and an edge list two. Start any title or note with #"
            )
        if stray := [cell for cell in cells if vertex_name(cell) not in (0, 1)]:
            raise InputError(f"line {line}: the adjacency matrix holds '{stray[0]}'; it takes 0 and 1, and no weights")
    edges = [
        (row, column)
        for row, (_, cells) in enumerate(body)
        for column, cell in enumerate(cells)
        if vertex_name(cell) == 1
    ]
    for row, column in edges:
        if vertex_name(body[column].cells[row]) != 1:
            raise InputError(
                f"line {body[row].line}: the matrix is not symmetric, so the graph is directed: "
                f"{names[row]!r} is joined to {names[column]!r}, but not the other way"
            )
    graph = nx.empty_graph(names)
    graph.add_edges_from((names[row], names[column]) for row, column in edges)
    return graph


def _from_edge_list(rows: list[_Row]) -> nx.Graph:
    """Two names on a line are an edge, and one is a vertex. An edge may be given twice, as in both directions."""
    numbered = [[isinstance(vertex_name(cell), int) for cell in cells[:2]] for _, cells in rows]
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
        ends = [vertex_name(cell) for cell in cells[:2]]
        if len(ends) > len(set(ends)):
            raise InputError(f"line {line}: vertex {ends[0]!r} has a self-loop; remove it")
        nx.add_path(graph, ends)
    return graph
