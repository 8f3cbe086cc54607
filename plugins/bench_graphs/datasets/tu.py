"""Reading the TU format (Morris et al. 2020)."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench_core import InputError, TextTable, read_table, unknown, unpack_archive
from bench_graphs.arrays import ConflictError
from bench_graphs.containers import OF_VERTICES, Graphs
from bench_graphs.conversion import as_weights
from bench_graphs.settings import TuSettings

EDGES, OWNERS, CLASSES = "_A.txt", "_graph_indicator.txt", "_graph_labels.txt"
CARRIED_FILES = {
    "labels": ("_node_labels.txt", "vertex_labels"),
    "attributes": ("_node_attributes.txt", "attributes"),
    "edge_labels": ("_edge_labels.txt", "edge_labels"),
    "edge_attributes": ("_edge_attributes.txt", "attributes"),
}
"""For what graphs may carry: the ending of its file, and the setting that leaves that unopened."""
ENDINGS = (EDGES, OWNERS, CLASSES, *(ending for ending, _ in CARRIED_FILES.values()))
TARGETS = "_graph_attributes.txt"
FOLDER_LEVELS = 4
_EVERYTHING = TuSettings()


def read_tu(path: str | PathLike[str], name: str | None = None) -> tuple[Graphs, NDArray]:
    """The graphs, with their labels and attributes, and their classes, from a folder or a zip.

    `name` picks one of several sets. Edges are made undirected and simple. Graphs without a vertex are left out.
    """
    return read_set(find_set(Path(path), name))[:2]


def find_set(path: Path, name: str | None) -> Path:
    """The set's files less their endings, such as `data/MUTAG/MUTAG`. `path` may be one of the files, too."""
    path = path.expanduser()
    if not path.exists():
        raise InputError(f"{path}: no such folder or file. Give a TU folder, which holds NAME{EDGES}, or a zip of one.")
    folder = path
    if path.is_file():
        for ending in ENDINGS:
            if path.name.endswith(ending):
                return path.with_name(path.name.removesuffix(ending))
        folder = unpack_archive(path)
    found: list[Path] = []
    for level in range(FOLDER_LEVELS):
        files = (file for ending in (EDGES, OWNERS) for file in folder.glob("*/" * level + "[!.]*" + ending))
        found += sorted({file.with_name(file.name.removesuffix(EDGES).removesuffix(OWNERS)) for file in files})
        chosen = [stem for stem in found if name is None or stem.name.casefold() == name.casefold()]
        if len(chosen) == 1:
            return chosen[0]
        if chosen:
            places = ", ".join(str(stem.relative_to(folder)) for stem in chosen)
            raise InputError(f"{path} holds several TU sets: {places}. Pick one with dataset.name or dataset.path.")
    if found:
        raise unknown(f"TU set in {path}:", name, {stem.name for stem in found})
    raise InputError(f"{path} holds no TU set: there is no file NAME{EDGES} in it or in its subfolders.")


def read_set(stem: Path, settings: TuSettings = _EVERYTHING) -> tuple[Graphs, NDArray, NDArray[np.bool_]]:
    """The graphs, their classes, and which of those that the files list are kept, for having a vertex."""
    edge_file, owner_file, class_file, target_file = (
        stem.with_name(stem.name + ending) for ending in (EDGES, OWNERS, CLASSES, TARGETS)
    )
    if target_file.exists() and not class_file.exists():
        raise InputError(f"{stem}: this is a regression set, with {target_file.name} in place of classes.")
    owners = _numbered(owner_file, 1, "graphs", np.inf)[0][:, 0]
    edges, lines = _numbered(edge_file, 2, "vertices", len(owners))
    for row in np.flatnonzero(owners[edges[:, 0]] != owners[edges[:, 1]])[:1]:
        tail, head = owners[edges[row]] + 1
        raise InputError(f"{edge_file}, line {lines[row]}: this edge joins graph {tail} to graph {head}.")
    classes = _labels(read_table(class_file))
    may_be_titled = classes.dtype.kind == "U" and classes[0] not in classes[1:]
    if len(classes) <= owners.max() or (len(classes) > owners.max() + 1 and may_be_titled):
        raise InputError(f"{class_file}: it has {len(classes):,} labels, but there are {owners.max() + 1:,} graphs.")
    order, sizes = np.argsort(owners, kind="stable"), np.bincount(owners, minlength=len(classes))
    carried = _carried(stem, settings, len(owners), len(edges))
    carried |= {name: carried[name][order] for name in OF_VERTICES if name in carried}
    carried |= as_weights(carried.pop("edge_attributes", None))
    try:
        graphs = Graphs.from_edges(sizes[sizes > 0], np.argsort(order)[edges], **carried)
    except ConflictError as conflict:
        ending, setting = CARRIED_FILES.get(conflict.name, CARRIED_FILES["edge_attributes"])
        tail, head = order[list(conflict.ends)] + 1
        cause = f"the edge {tail}, {head} has two different values, but edges are undirected and single."
        raise InputError(f"{stem}{ending}: {cause}{_without(setting)}") from None
    return graphs, classes[sizes > 0], sizes > 0


def _carried(stem: Path, settings: TuSettings, vertices: int, edges: int) -> dict[str, Any]:
    carried = {}
    for name, (ending, setting) in CARRIED_FILES.items():
        if getattr(settings, setting) and (path := stem.with_name(stem.name + ending)).exists():
            read = _labels if name.endswith("labels") else _attributes
            carried[name] = values = read(read_table(path), _without(setting))
            count, things = (vertices, "vertices") if name in OF_VERTICES else (edges, f"rows in {stem.name}{EDGES}")
            if len(values) != count:
                what = name.removeprefix("edge_")
                raise InputError(
                    f"{path}: it has {len(values):,} {what}, but there are {count:,} {things}.{_without(setting)}"
                )
    return carried


def _without(setting: str) -> str:
    return f" Set dataset.{setting}=false to read the graphs without them."


def _attributes(table: TextTable, remedy: str) -> NDArray[np.float64]:
    try:
        frame = table.parse()
        values = table.numbers(frame, range(frame.shape[1]))
        for row, _ in np.argwhere(np.isnan(values))[:1]:
            raise table.error(frame.index[row], "an attribute is missing.")
    except InputError as error:
        raise InputError(f"{error}{remedy}") from None
    return values


def _numbered(path: Path, width: int, things: str, most: float) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Rows of `width` numbers from 1 to `most`, counted from 0 instead; and their lines."""
    table = read_table(path)
    frame = table.parse()
    if frame.shape[1] != width:
        raise table.error(frame.index[0], f"the row has {frame.shape[1]} cells, not {width}.")
    values, span = table.numbers(frame, range(width)), f" to {most}" if np.isfinite(most) else ""
    for row, column in np.argwhere(~((values >= 1) & (values <= min(most, 2**53)) & (values == np.floor(values))))[:1]:
        raise table.error(frame.index[row], f"{things} are numbered from 1{span}, but this is {values[row, column]:g}.")
    return values.astype(np.int64) - 1, frame.index.to_numpy()


def _labels(table: TextTable, remedy: str = "") -> NDArray:
    """Whole numbers, or else text. Several cells on a line make one label."""
    numeric = [len(row.numbers) == row.extent for row in table.layout.rows]
    if 2 * sum(numeric) <= len(numeric):
        rows = table.parse(None, ragged=True).to_numpy(object)
        return np.array([" ".join(cell.strip() for cell in row if isinstance(cell, str)) for row in rows])
    first = table.layout.rows[0]
    if other := next((row for row in table.layout.rows if row.extent != first.extent), None):
        raise table.error(
            other.line, f"the lines differ in length, as the temporal labels of a dynamic graph do.{remedy}"
        )
    frame = table.parse()
    values = table.numbers(frame, range(frame.shape[1]))
    for row, column in np.argwhere(~((np.abs(values) < 2**53) & (values == np.floor(values))))[:1]:
        raise table.error(frame.index[row], f"{values[row, column]:g} is no label, and regression is not supported.")
    whole = values.astype(np.int64)
    return whole[:, 0] if whole.shape[1] == 1 else np.unique(whole, axis=0, return_inverse=True)[1].ravel()
