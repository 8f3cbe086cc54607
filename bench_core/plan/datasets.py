"""From the config's `dataset` to the settings of each of its points."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from bench_core.errors import unknown
from bench_core.files.sets import sets_in
from bench_core.plugin.data import Folding
from bench_core.plugin.settings import grid, names
from bench_core.plugin.specs import DatasetSpec


def datasets_of(spec: DatasetSpec, config: Mapping[str, Any]) -> Iterator[tuple[dict[str, Any], Any, Folding]]:
    """For each combination and each set in its folder: the swept values, the dataset's own settings, and its folds."""
    own = names(spec.settings)
    for name in config.keys() - {"source", *own, *names(Folding)}:
        raise unknown("setting", f"dataset.{name}", {f"dataset.{each}" for each in (*own, *names(Folding))})
    common = {name: value for name, value in config.items() if name in names(Folding) and name not in own}
    foldings = list(grid(Folding, common, "dataset"))
    for swept, settings in grid(spec.settings, {name: config[name] for name in own if name in config}, "dataset"):
        for picked, member in _members(spec, settings):
            yield from ((swept | picked | folds, member, folding) for folds, folding in foldings)


def _members(spec: DatasetSpec, settings: Any) -> list[tuple[dict[str, Any], Any]]:
    if not (spec.set_files and settings.path):
        return [({}, settings)]
    sets = sets_in(Path(settings.path).expanduser(), spec.set_files)
    if settings.name is not None:
        places = [place for name, place in sets.items() if name.casefold() == settings.name.casefold()]
        return [({}, replace(settings, path=str(places[0])) if places else settings)]
    members = [({"name": name}, replace(settings, path=str(place), name=name)) for name, place in sets.items()]
    return members if len(members) > 1 else [({}, members[0][1] if members else settings)]
