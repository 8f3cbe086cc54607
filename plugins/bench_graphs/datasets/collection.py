"""The dataset `tu`: a collection of labelled graphs, from TU files or a table of SMILES."""

from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

import numpy as np

from bench_core import Data, InputError, fetch_archive, plain_name, unknown
from bench_graphs.datasets.molecules import read_smiles
from bench_graphs.datasets.tu import CARRIED_FILES, ENDINGS, find_set, read_set
from bench_graphs.reads import CARRIED
from bench_graphs.settings import TuSettings

MOST_CLASSES = 200
TABLES = (".csv", ".tsv", ".txt", ".smi")


def build(settings: TuSettings, seed: int) -> Data:
    data = _chosen(_load(settings, seed), settings)
    if not 2 <= (classes := len(np.unique(data.labels))) <= MOST_CLASSES:
        raise InputError(f"{data.name} has {classes} distinct class labels; classification takes 2 to {MOST_CLASSES}.")
    unused = (name for name, (_, setting) in CARRIED_FILES.items() if not getattr(settings, setting))
    graphs = data.inputs.without(*unused)
    carried = ", ".join(CARRIED[name] for name in graphs.carried()) or "no labels or attributes"
    sizes = f"Graphs of {graphs.vertex_counts.min():,} to {graphs.max_vertices:,} vertices, with {carried}."
    return replace(data, inputs=graphs, note=f"{sizes} {data.note}")


def _load(settings: TuSettings, seed: int) -> Data:
    if settings.path is not None:
        path = Path(settings.path)
        if plain_name(path).suffix.lower() in TABLES and not path.name.endswith(ENDINGS):
            return read_smiles(path, settings.label, settings.smiles, settings.id)
        stem = find_set(path, settings.name)
        note = "Read from files in the TU format; the set's own README gives its authors."
    elif settings.name is not None:
        url = settings.url.replace("{name}", quote(settings.name, safe=""))
        stem = find_set(fetch_archive(url, settings.name, "Pass a local copy with dataset.path=FOLDER_OR_ZIP."), None)
        note = "From TUDataset (Morris et al. 2020); the set's own README gives its authors."
    else:
        from bench_graphs.datasets import growth_models  # It alone needs networkx.

        return Data(*growth_models.generate(seed), name="growth_models", note=growth_models.NOTE)
    graphs, classes, kept = read_set(stem, settings)
    left_out = "" if kept.all() else f" {np.sum(~kept):,} more have no vertex, and are left out."
    return Data(graphs, classes, name=stem.name, note=note + left_out, ids=np.flatnonzero(kept) + 1)


def _chosen(data: Data, settings: TuSettings) -> Data:
    """The graphs of the wanted sizes and classes, with their ids."""
    sizes = data.inputs.vertex_counts
    kept = (sizes >= settings.min_vertices) & (sizes <= (settings.max_vertices or sizes.max()))
    by_set = {name.casefold(): classes for name, classes in settings.classes.items()}
    if wanted := by_set.get((data.name or "").casefold()):
        classes = data.labels.astype(np.str_)
        for name in set(wanted) - set(classes):
            raise unknown(f"class of {data.name}", name, set(classes))
        kept &= np.isin(classes, wanted)
    if kept.all():
        return data
    ids = np.arange(1, len(kept) + 1) if data.ids is None else data.ids
    note = f"{data.note} Their size or class leaves {np.sum(~kept):,} out."
    return replace(data, inputs=data.inputs[kept], labels=data.labels[kept], ids=ids[kept], note=note)
