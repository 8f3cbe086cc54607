"""Tables of parents and children in graph6: reading the rows, and writing a dataset."""

import csv
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import networkx as nx
import numpy as np

from bench_core import Data, InputError
from bench_graphs.containers import sides
from bench_graphs.minors.bit_rows import MOST_VERTICES
from bench_graphs.pairs.settings import MOST_PAIRS

SEPARATORS = ",;\t| "
"""In order of preference. Of these, only the bar can occur in graph6."""
LONGEST_GRAPH6 = 4 + (MOST_VERTICES * (MOST_VERTICES - 1) // 2 + 5) // 6
HEADINGS = {
    "parent": "parent",
    "child": "child",
    "split": "split",
    **dict.fromkeys(["label", "class", "is_vertex_minor", "vertex_minor", "is_minor", "minor"], "label"),
    **dict.fromkeys(["labelled", "labeled"], "labelled"),
}
TRUTHS = {
    **dict.fromkeys(["true", "yes", "1", "t", "y", "1.0", "+1"], True),
    **dict.fromkeys(["false", "no", "0", "f", "n", "0.0", "-1", "-1.0"], False),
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
        if line.strip(',;\t "\xa0') and not line.lstrip().startswith("#")
    ]
    if len(lines) > MOST_PAIRS + 100:
        raise InputError(f"{path}: {len(lines):,} rows are past the limit of {MOST_PAIRS:,} pairs")
    separator, columns, start = _find_layout(path, lines)
    for number, line in lines[start:]:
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
    headers = [place for place, (_, line) in enumerate(lines) if len(line) < 10_000 and re.search("(?i)parent", line)]
    for separator in SEPARATORS:
        for place in headers:
            columns = [_heading(cell) for cell in _cells(lines[place][1], separator)]
            if "parent" in columns and "child" in columns:
                if twice := [role for role in HEADINGS.values() if columns.count(role) > 1]:
                    raise InputError(f"{path}, line {lines[place][0]}: two columns give the {twice[0]}; keep one")
                return separator, columns, place + 1
    if not lines:
        raise InputError(f"{path}: the file is empty")
    for separator in SEPARATORS:
        cells = _cells(lines[0][1][:10_000], separator)
        try:
            _parse_row(0, ["parent", "child", "label"], cells)
        except InputError:
            continue
        return separator, ["parent", "child", "label"], 0
    raise InputError(
        f"{path}, line {lines[0][0]}: this is no pair of graphs in graph6, and no line names the columns 'parent' and "
        "'child'. Add such a header, and save the table as UTF-8 text with commas, semicolons or tabs."
    )


def _cells(line: str, separator: str) -> list[str]:
    fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [field.strip() for field in fields]


def _word(cell: str) -> str:
    return re.sub(r"(?<=\w)[\s-]+(?=\w)", "_", cell.lower())


def _heading(cell: str) -> str:
    """A column's role; empty for one that is ignored."""
    return HEADINGS.get(_word(cell), "")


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
    if _word(cell) not in choices:
        raise InputError(f"the {role} '{cell[:40]}' is not understood. Write {remedy}.")
    return choices[_word(cell)]
