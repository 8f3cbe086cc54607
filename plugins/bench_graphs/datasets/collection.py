"""The dataset `tu`: a collection of labelled graphs under stratified cross-validation."""

from pathlib import Path
from urllib.parse import quote

import numpy as np

from bench_core import Data, InputError, fetch_archive
from bench_graphs.datasets import growth_models
from bench_graphs.datasets.tu import find_set, read_set
from bench_graphs.settings import TuSettings

MOST_CLASSES = 200


def build(settings: TuSettings, seed: int) -> Data:
    data = _load(settings, seed)
    if not 2 <= (classes := len(np.unique(data.labels))) <= MOST_CLASSES:
        raise InputError(f"{data.name} has {classes} distinct class labels; classification takes 2 to {MOST_CLASSES}.")
    return data


def _load(settings: TuSettings, seed: int) -> Data:
    if settings.path is not None:
        stem = find_set(Path(settings.path), settings.name)
        note = "Read from files in the TU format; the set's own README gives its authors."
    elif settings.name is not None:
        url = settings.url.replace("{name}", quote(settings.name, safe=""))
        stem = find_set(fetch_archive(url, settings.name, "Pass a local copy with dataset.path=FOLDER_OR_ZIP."), None)
        note = "From TUDataset (Morris et al. 2020); the set's own README gives its authors."
    else:
        return Data(*growth_models.generate(seed), name="growth_models", note=growth_models.NOTE)
    graphs, classes, kept = read_set(stem, settings.vertex_labels)
    sizes = f"Graphs of {graphs.vertex_counts.min():,} to {graphs.max_vertices:,} vertices"
    left_out = "" if kept.all() else f"; {np.sum(~kept):,} more have no vertex, and are left out"
    return Data(graphs, classes, name=stem.name, note=f"{sizes}{left_out}. {note}", ids=np.flatnonzero(kept) + 1)
