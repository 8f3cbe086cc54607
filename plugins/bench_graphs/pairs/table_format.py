"""Tables of parents and children in graph6: reading the rows, and writing a dataset."""

import csv
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import networkx as nx
import numpy as np

from bench_core import Data, InputError, TextTable, as_number, heading_of, read_text
from bench_graphs.containers import sides
from bench_graphs.graph6 import from_graph6
from bench_graphs.pairs.settings import MOST_PAIRS

UNNAMED_COLUMNS = {"parent": 0, "child": 1, "label": 2}
HEADINGS = {
    **{role: {role, f"{role}_graph", f"{role}_graph6", f"{role}_g6"} for role in ("parent", "child")},
    "label": {"label", "class", "is_vertex_minor", "vertex_minor", "is_minor", "minor", "y", "target"},
    "labelled": {"labelled", "labeled"},
    "split": {"split"},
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


def read_rows(path: Path, label: str | None = None) -> tuple[list[Row], str]:
    """The pairs, and the column of their labels. Without a header, the columns are parent, child and label."""
    text = re.sub(r">>(graph|sparse)6<<", "", read_text(path))
    table = TextTable(path, text, HEADINGS["parent"] | HEADINGS["child"], numeric=False, separators="\t;,")
    columns = {role: place for role, place in UNNAMED_COLUMNS.items() if place < table.width and not table.headings}
    for role, usual in HEADINGS.items():
        if (column := table.column(f"dataset.{role}", label if role == "label" else None, usual)) is not None:
            columns[role] = column
    if label == "none":
        columns.pop("label", None)
    for title in table.layout.titles:
        try:
            _parse_row(title.line, dict(zip(("parent", "child"), title.cells, strict=False)))
        except ValueError:
            continue
        raise table.error(title.line, "this pair stands above the header. Move the header to the top.")
    if len(frame := table.parse(None, ragged=True)) > MOST_PAIRS:
        raise InputError(f"{path}: {len(frame):,} rows are past the limit of {MOST_PAIRS:,} pairs")
    if not table.headings and not 2 <= table.width <= len(UNNAMED_COLUMNS):
        raise InputError(f"{path}: give it a header with 'parent' and 'child', parted by commas, semicolons or tabs.")
    rows = []
    for line, *cells in frame.itertuples():
        named = {role: cells[place].strip() for role, place in columns.items() if isinstance(cells[place], str)}
        if cells == table.headings:  # Tables that were joined repeat it.
            continue
        try:
            rows.append(_parse_row(line, named))
        except ValueError as error:
            hint = "" if table.headings or rows else " No line names the columns 'parent' and 'child'."
            raise table.error(line, f"{error}{hint}") from None
    return rows, table.title(columns["label"]) if "label" in columns else "no column"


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


def _parse_row(line: int, named: Mapping[str, str]) -> Row:
    parent, child = _parse_graph(named, "parent"), _parse_graph(named, "child")
    if len(child) > len(parent):
        raise ValueError(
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
        raise ValueError(f"the {role} is missing.")
    try:
        if graph := from_graph6(cell):
            return graph
        raise ValueError("has no vertex")
    except ValueError as error:
        raise ValueError(f"the {role} '{cell[:40]}' {error}.") from None


def _parse_choice(named: Mapping[str, str], role: str, choices: Mapping[str, bool], remedy: str) -> bool | None:
    if not (cell := named.get(role)):
        return None
    word = cell.lower() if cell.startswith("-") else heading_of(cell)
    if not np.isnan(number := as_number(cell)):
        word = f"{number:g}"
    if word not in choices:
        raise ValueError(f"the {role} '{cell[:40]}' is not understood. Write {remedy}.")
    return choices[word]
