"""Reading the TU format (Morris et al. 2020)."""

from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench_core import InputError, unknown, unpack_archive
from bench_graphs.containers import Graphs
from bench_graphs.datasets.rows import Rows

EDGES, OWNERS, CLASSES, VERTEX_LABELS = "_A.txt", "_graph_indicator.txt", "_graph_labels.txt", "_node_labels.txt"
FOLDER_LEVELS = 4


def read_tu(path: str | PathLike[str], name: str | None = None) -> tuple[Graphs, NDArray]:
    """The graphs, with vertex labels if there are any, and their classes, from a folder or a zip.

    `name` picks one of several sets. Edges are made undirected and simple. Edge labels and attributes are not read.
    """
    return read_set(find_set(Path(path), name))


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


def read_set(stem: Path) -> tuple[Graphs, NDArray]:
    edge_file, owner_file, class_file, label_file = (
        stem.with_name(stem.name + ending) for ending in (EDGES, OWNERS, CLASSES, VERTEX_LABELS)
    )
    owners = _read_owners(Rows(owner_file))
    classes = Rows(class_file).labels(int(owners.max()) + 1, f"graphs in {owner_file.name}")
    edges = _read_edges(Rows(edge_file), owners)
    labels = None
    if label_file.exists():
        labels = Rows(label_file).labels(len(owners), f"vertices in {owner_file.name}")
        labels = labels if labels.dtype == np.int64 else np.unique(labels, return_inverse=True)[1]
    if (np.diff(owners) < 0).any():
        order = np.argsort(owners, kind="stable")
        edges, labels = np.argsort(order)[edges], None if labels is None else labels[order]
    return Graphs.from_edges(np.bincount(owners), edges, labels), classes


def _read_owners(rows: Rows) -> NDArray[np.int64]:
    owners = rows.integers(1)[:, 0]
    if not len(owners):
        raise InputError(f"{rows.path}: it lists no vertex.")
    if owners.min() < 1:
        raise rows.error(int(owners.argmin()), f"graphs are numbered from 1, but this is {owners.min()}.")
    return owners - 1


def _read_edges(rows: Rows, owners: NDArray[np.int64]) -> NDArray[np.int64]:
    edges = rows.integers(2) - 1
    if not len(edges):
        raise InputError(f"{rows.path}: it lists no edge.")
    if edges.min() < 0 or edges.max() >= len(owners):
        row, end = np.argwhere((edges < 0) | (edges >= len(owners)))[0]
        raise rows.error(row, f"vertices are numbered from 1 to {len(owners)}, but this has {edges[row, end] + 1}.")
    tails, heads = owners[edges.T] + 1
    if (tails != heads).any():
        row = (tails != heads).argmax()
        raise rows.error(row, f"this edge joins graph {tails[row]} to graph {heads[row]}.")
    return edges
