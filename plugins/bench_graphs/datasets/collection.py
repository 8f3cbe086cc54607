"""The dataset `tu`: a collection of labelled graphs under stratified cross-validation."""

from pathlib import Path
from urllib.parse import quote

import numpy as np
from numpy.typing import NDArray

from bench_core import Data, InputError, Split, derive_seed, fetch_archive
from bench_core.learning import deal_folds
from bench_graphs.containers import Graphs
from bench_graphs.datasets import growth_models
from bench_graphs.datasets.tu import find_set, read_set
from bench_graphs.settings import TuSettings

MOST_CLASSES = 200


def build(settings: TuSettings, seed: int) -> Data:
    name, note, graphs, classes = _load(settings, seed)
    names, labels, sizes = np.unique(classes, return_inverse=True, return_counts=True)
    if not 2 <= len(names) <= MOST_CLASSES:
        raise InputError(f"{name} has {len(names)} distinct class labels; classification takes 2 to {MOST_CLASSES}.")
    if len(graphs) < settings.folds:
        raise InputError(f"{name} has {len(graphs)} graphs, too few for {settings.folds} folds. Lower dataset.folds.")
    if sizes.min() < settings.folds:
        note += f" The smallest class has {sizes.min()} graphs, so some folds test none of it."
    folds = deal_folds(labels, None, settings.folds, derive_seed(seed, "folds"))
    splits = [Split(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in range(settings.folds)]
    graphs = graphs if settings.vertex_labels else Graphs(*graphs.csr)
    facts = {"max_vertices": graphs.max_vertices, "vertex_labels": graphs.labels is not None}
    return Data(graphs, classes, splits, name=name, note=note, facts=facts)


def _load(settings: TuSettings, seed: int) -> tuple[str, str, Graphs, NDArray]:
    if settings.path is not None:
        stem = find_set(Path(settings.path), settings.name)
        note = "Read from files in the TU format; the set's own README gives its authors."
    elif settings.name is not None:
        url = settings.url.replace("{name}", quote(settings.name, safe=""))
        stem = find_set(fetch_archive(url, settings.name, "Pass a local copy with dataset.path=FOLDER_OR_ZIP."), None)
        note = "From TUDataset (Morris et al. 2020); the set's own README gives its authors."
    else:
        return "growth_models", growth_models.NOTE, *growth_models.generate(seed)
    graphs, classes, empty = read_set(stem, settings.vertex_labels)
    sizes = f"Graphs of {graphs.vertex_counts.min():,} to {graphs.max_vertices:,} vertices"
    left_out = f"; {empty:,} more have no vertex, and are left out" if empty else ""
    return stem.name, f"{sizes}{left_out}. {note}", graphs, classes
