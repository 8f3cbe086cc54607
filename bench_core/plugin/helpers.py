"""The import path of one-file plugins. Each finds the helper modules beside it before those of another plugin."""

import importlib
import sys
from collections.abc import Container
from importlib.machinery import PathFinder
from pathlib import Path

_folders: dict[str, bool] = {}
"""The plugins' folders in this process, each with whether the import path lacked it."""


def put_first(folder: str) -> None:
    """From now on, an import finds this folder's modules, even where another plugin has loaded a namesake."""
    sys.dont_write_bytecode = True  # Bytecode is checked by size and whole seconds, so it can outlive a quick edit.
    _folders.setdefault(folder, folder not in sys.path)
    sys.path[:] = [folder, *(each for each in sys.path if each != folder)]
    for other in _folders.keys() - {folder}:
        _unload({name for name in _loaded_from(other) if PathFinder.find_spec(name, [folder])})


def forget_all(kept: Container[str]) -> None:
    """Unload the plugins and their helpers, so that a later run in this interpreter sees the files as they then are."""
    for folder, was_added in _folders.items():
        _unload({name for name in _loaded_from(folder) if name not in kept})
        if was_added and folder in sys.path:
            sys.path.remove(folder)
    _folders.clear()
    importlib.invalidate_caches()


def path_without_plugins() -> list[str]:
    return [each or "." for each in sys.path if not _folders.get(each)]


def _loaded_from(folder: str) -> set[str]:
    """The top-level modules and packages that lie in the folder."""
    found = set()
    for name, module in list(sys.modules.items()):
        if "." in name or not (spec := getattr(module, "__dict__", {}).get("__spec__")):
            continue
        places = getattr(spec, "submodule_search_locations", None) or [getattr(spec, "origin", None) or ""]
        if name != "__main__" and any(str(Path(place).parent) == folder for place in places):
            found.add(name)
    return found


def _unload(tops: set[str]) -> None:
    for name in [name for name in sys.modules if name.partition(".")[0] in tops]:
        del sys.modules[name]
