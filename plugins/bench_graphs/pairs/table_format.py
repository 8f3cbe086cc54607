"""Tables of parents and children in graph6: reading the rows, and writing a dataset."""

import csv
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import networkx as nx
import numpy as np

from bench_core import Data, InputError
from bench_graphs.containers import sides
from bench_graphs.minors.settings import MOST_VERTICES
from bench_graphs.pairs.settings import MOST_PAIRS

SEPARATORS = ",;\t| "
"""In order of preference. Of these, only the bar can occur in graph6."""
LONGEST_GRAPH6 = 4 + (MOST_VERTICES * (MOST_VERTICES - 1) // 2 + 5) // 6
LONGEST_HEADER = 10_000
COMMENT = re.compile(r"^\s*#(?![\d,;\t])\s*")
"""It may hold the header, as NumPy writes it. A row number such as #1 starts no comment."""
UNNAMED_COLUMNS = ["parent", "child", "label"]
HEADINGS = {
    "parent": "parent",
    "child": "child",
    "split": "split",
    **dict.fromkeys(["label", "class", "is_vertex_minor", "vertex_minor", "is_minor", "minor"], "label"),
    **dict.fromkeys(["labelled", "labeled"], "labelled"),
}
TRUTHS = {
    **dict.fromkeys(["true", "yes", "1", "t", "y"], True),
    **dict.fromkeys(["false", "no", "0", "f", "n", "-1"], False),
}
ANSWERS = {
    **TRUTHS,
    **dict.fromkeys(["minor", "vertex_minor", "positive"], True),
    **dict.fromkeys(["non_minor", "not_minor", "not_vertex_minor", "non_vertex_minor", "negative"], False),
}
TESTED = {"test": True, "train": False, "training": False}


@dataclass(frozen=True)
class Row:
    """One pair. A cell that is empty or absent is None."""

    line: int
    parent: nx.Graph
    child: nx.Graph
    is_minor: bool | None
    labelled: bool | None
    tested: bool | None


def read_rows(path: Path) -> Iterator[Row]:
    """The pairs below the header. Without a header, the columns are parent, child and label."""
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise InputError(f"{path}: cannot read the table of pairs: {error.strerror}") from error
    lines = [
        (number, line)
        for number, line in enumerate(text.replace(">>graph6<<", "").split("\n"), 1)
        if line.strip(',;\t "\xa0')
    ]
    if len(lines) > MOST_PAIRS + 100:
        raise InputError(f"{path}: {len(lines):,} rows are past the limit of {MOST_PAIRS:,} pairs")
    separator, columns, start = _find_layout(path, lines)
    for number, line in lines[start:]:
        if COMMENT.match(line):
            continue
        try:
            cells = _cells(line, separator)
            if [_heading(cell) for cell in cells[: len(columns)]] != columns:
                yield _parse_row(number, columns, cells)
        except (InputError, csv.Error) as error:
            bar = " The separator | also occurs in graph6: use commas or tabs." if separator == "|" else ""
            raise InputError(f"{path}, line {number}: {error}{bar}") from None


def export(data: Data, stem: Path) -> None:
    """Write `stem`.csv, which `dataset.path=` reads back as the same pairs, labels and split."""
    tested = np.isin(np.arange(len(data.inputs)), data.splits[0].test)
    parents, children = (
        [nx.to_graph6_bytes(graph, header=False).decode().strip() for graph in graphs.to_networkx()]
        for graphs in sides(data.inputs)
    )
    columns = {
        "parent": parents,
        "child": children,
        "labelled": ["true" if data.facts.get("labelled") else "false"] * len(parents),
        "is_vertex_minor": np.where(data.labels, "true", "false"),
        "split": np.where(tested, "test", "train"),
    }
    with stem.with_name(f"{stem.name}.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])


def _find_layout(path: Path, lines: list[tuple[int, str]]) -> tuple[str, list[str], int]:
    """The separator, each column's role, and the place in `lines` of the first pair."""
    if not lines:
        raise InputError(f"{path}: the file is empty")
    openings = [COMMENT.sub("", line[:LONGEST_HEADER]) for _, line in lines]
    plain = [place for place, (_, line) in enumerate(lines) if not COMMENT.match(line)] or [0]
    mentions = [place for place, line in enumerate(openings) if "parent" in line.lower()]
    for separator in SEPARATORS:
        roles = {place: [_heading(cell) for cell in _cells(openings[place], separator)] for place in mentions}
        if headers := [place for place in mentions if {"parent", "child"} <= set(roles[place])]:
            # A title may name both as well, among more other words.
            place = min(headers, key=lambda place: roles[place].count(""))
            columns, where = roles[place], f"{path}, line {lines[place][0]}"
            if twice := [role for role in HEADINGS.values() if columns.count(role) > 1]:
                raise InputError(f"{where}: two columns give the {twice[0]}. Keep one.")
            if any(_is_pair(openings[above], separator, columns) for above in plain if above < place):
                raise InputError(f"{where}: there are pairs above this header. Move it to the top.")
            return separator, columns, place + 1
    for separator in SEPARATORS:
        if _is_pair(openings[plain[0]], separator, UNNAMED_COLUMNS):
            return separator, UNNAMED_COLUMNS, 0
    raise InputError(
        f"{path}, line {lines[plain[0]][0]}: this is no pair of graphs in graph6, and no line names the columns "
        "'parent' and 'child'. Add such a header, and save the table as UTF-8 text with commas, semicolons or tabs."
    )


def _is_pair(line: str, separator: str, columns: list[str]) -> bool:
    try:
        _parse_row(0, columns, _cells(line, separator))
    except InputError:
        return False
    return True


def _cells(line: str, separator: str) -> list[str]:
    fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [field.strip() for field in fields]


def _word(cell: str) -> str:
    return re.sub(r"(?<=\w)[\s-]+(?=\w)", "_", cell.lower())


def _heading(cell: str) -> str:
    """A column's role; empty for one that is ignored."""
    return HEADINGS.get(re.sub(r"\s*\(.*\)$|_(graph6?|g6)$", "", _word(cell)), "")


def _parse_row(line: int, columns: list[str], cells: list[str]) -> Row:
    if any(cells[len(columns) :]):
        raise InputError(f"{len(cells)} cells, but the table has {len(columns)} columns.")
    named = dict(zip(columns, cells, strict=False))
    parent, child = _parse_graph(named, "parent"), _parse_graph(named, "child")
    if len(child) > len(parent):
        raise InputError(
            f"the child has {len(child)} vertices, but its parent only {len(parent)}. Are the two exchanged?"
        )
    return Row(
        line,
        parent,
        child,
        _parse_choice(named, "label", ANSWERS, "true or false (1 or 0, yes or no), or leave it empty to be computed"),
        _parse_choice(named, "labelled", TRUTHS, "true or false"),
        _parse_choice(named, "split", TESTED, "train or test"),
    )


def _parse_graph(named: Mapping[str, str], role: str) -> nx.Graph:
    if not (cell := named.get(role)):
        raise InputError(f"the {role} is missing.")
    shown = cell if len(cell) <= 40 else f"{cell[:40]}..."
    if stray := re.search("[^?-~]", cell):
        other = " sparse6 and digraph6 are not read." if cell[0] in ":&" else ""
        raise InputError(f"the {role} '{shown}' is not graph6, which has no character {stray[0]!r}.{other}")
    if len(cell) > LONGEST_GRAPH6:
        raise InputError(f"the {role} '{shown}' is past the limit of {MOST_VERTICES} vertices.")
    try:
        graph = nx.from_graph6_bytes(cell.encode())
    except (nx.NetworkXError, IndexError):
        raise InputError(
            f"the {role} '{shown}' is not graph6: its length does not fit the vertex count that it starts with."
        ) from None
    if not graph:
        raise InputError(f"the {role} '{shown}' has no vertex.")
    return graph


def _parse_choice(named: Mapping[str, str], role: str, choices: Mapping[str, bool], remedy: str) -> bool | None:
    if not (cell := named.get(role)):
        return None
    word = _word(cell)
    with suppress(ValueError):
        word = f"{float(cell):g}"
    if word not in choices:
        raise InputError(f"the {role} '{cell[:40]}' is not understood. Write {remedy}.")
    return choices[word]
