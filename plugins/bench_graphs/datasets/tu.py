"""Reading the TU format (Morris et al. 2020)."""

from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench_core import InputError, TextTable, read_table, unknown, unpack_archive
from bench_graphs.containers import Graphs

EDGES, OWNERS, CLASSES, VERTEX_LABELS = "_A.txt", "_graph_indicator.txt", "_graph_labels.txt", "_node_labels.txt"
TARGETS = "_graph_attributes.txt"
FOLDER_LEVELS = 4


def read_tu(path: str | PathLike[str], name: str | None = None) -> tuple[Graphs, NDArray]:
    """The graphs, with vertex labels if there are any, and their classes, from a folder or a zip.

    `name` picks one of several sets. Edges are made undirected and simple. Edge labels and attributes are not read.
    Graphs without a vertex are left out.
    """
    return read_set(find_set(Path(path), name))[:2]


def find_set(path: Path, name: str | None) -> Path:
    """The set's files less their endings, such as `data/MUTAG/MUTAG`. `path` may be one of the files, too."""
    path = path.expanduser()
    if not path.exists():
        raise InputError(f"{path}: no such folder or file. Give a TU folder, which holds NAME{EDGES}, or a zip of one.")
    folder = path
    if path.is_file():
        for ending in (EDGES, OWNERS, CLASSES, VERTEX_LABELS):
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


def read_set(stem: Path, vertex_labels: bool = True) -> tuple[Graphs, NDArray, NDArray[np.bool_]]:
    """The graphs, their classes, and which of those that the files list are kept, for having a vertex."""
    edge_file, owner_file, class_file, label_file, target_file = (
        stem.with_name(stem.name + ending) for ending in (EDGES, OWNERS, CLASSES, VERTEX_LABELS, TARGETS)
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
    labels = None
    if vertex_labels and label_file.exists():
        labels = _labels(read_table(label_file), " Set dataset.vertex_labels=false to read the graphs without them.")
        if len(labels) != len(owners):
            raise InputError(f"{label_file}: it has {len(labels):,} labels, but there are {len(owners):,} vertices.")
        labels = labels if labels.dtype == np.int64 else np.unique(labels, return_inverse=True)[1]
    if (np.diff(owners) < 0).any():
        order = np.argsort(owners, kind="stable")
        edges, labels = np.argsort(order)[edges], None if labels is None else labels[order]
    sizes = np.bincount(owners, minlength=len(classes))
    return Graphs.from_edges(sizes[sizes > 0], edges, labels), classes[sizes > 0], sizes > 0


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
