"""Finding plugins and collecting what they register."""

import importlib
import inspect
import pickle
import sys
import traceback
from collections.abc import Iterable
from dataclasses import dataclass, field, is_dataclass
from importlib.metadata import entry_points
from importlib.util import find_spec
from itertools import chain
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from types import SimpleNamespace
from typing import Any, get_args

import pluggy

from bench_core.errors import InputError, unknown
from bench_core.plugin import helpers, hooks
from bench_core.plugin.declaration import DECLARED, declare
from bench_core.plugin.specs import ClassifierSpec, CommandSpec, DatasetSpec, KindSpec, RuntimeSpec, SectionSpec, Spec


@dataclass(frozen=True)
class Given:
    """Specs that a script or a notebook made, which travel as a pickle."""

    pickled: bytes = field(repr=False)
    digest: str
    """Of their code, and all that it refers to."""
    modules: tuple[str, ...]
    """The importable modules that they use."""


@dataclass(frozen=True)
class Origin:
    """Where a plugin comes from; enough for another process to load it."""

    name: str
    module: str
    folder: str | None = None
    """The folder of a one-file plugin, which goes on the import path."""
    attribute: str | None = None
    """Of an entry point of the form `module:object`."""
    given: Given | None = None

    def load(self) -> Any:
        """The module or object whose members are hooks and declared things."""
        if self.given:
            specs = pickle.loads(self.given.pickled)
            return SimpleNamespace(**{spec.name: declare(SimpleNamespace(), spec) for spec in specs})
        if self.folder:
            helpers.put_first(self.folder)
        if self.attribute is None:
            return importlib.import_module(self.module)
        thing = resolve_name(f"{self.module}:{self.attribute}")
        if inspect.isfunction(thing) or hasattr(thing, DECLARED):
            return SimpleNamespace(**{self.attribute.rpartition(".")[2]: thing})
        return thing


class Catalogue[T](dict[str, T]):
    """Registered things of one sort, by name."""

    def __init__(self, sort: str, broken: dict[str, str]) -> None:
        super().__init__()
        self.sort = sort
        self.origins: dict[str, Origin] = {}
        self._broken = broken

    def add(self, name: str, thing: T, origin: Origin) -> None:
        if name in self and self[name] is not thing:
            raise InputError(
                f"the {self.sort} '{name}' is registered twice, by the plugins '{self.origins[name].name}' and "
                f"'{origin.name}'.\nRename one of them."
            )
        self[name] = thing
        self.origins.setdefault(name, origin)

    def __missing__(self, name: str) -> T:
        causes = "".join(f"\nIt may be in the plugin '{plugin}', which failed to load." for plugin in self._broken)
        raise InputError(f"{unknown(self.sort, name, self)}{causes}")


class Registry:
    """Everything that some plugins register. A plugin that fails to import is kept in `broken`, with the cause."""

    def __init__(self, origins: Iterable[Origin], config_folders: Iterable[Path] | None = None) -> None:
        """Without `config_folders`, no suite is collected: a cell needs none, and a cluster worker gets none."""
        self._wants_suites = config_folders is not None
        self.origins = list(dict.fromkeys(origins))
        self.broken: dict[str, str] = {}
        self.datasets = Catalogue[DatasetSpec]("dataset", self.broken)
        self.classifiers = Catalogue[ClassifierSpec]("classifier", self.broken)
        self.runtimes = Catalogue[RuntimeSpec]("runtime model", self.broken)
        self.commands = Catalogue[CommandSpec]("command", self.broken)
        self.sections = Catalogue[SectionSpec]("report section", self.broken)
        self.kinds = Catalogue[KindSpec]("kind", self.broken)
        self.suites = Catalogue[Path]("suite", self.broken)
        catalogues: list[Catalogue] = [self.datasets, self.classifiers, self.runtimes, self.commands, self.sections]
        catalogues.append(self.kinds)
        self._by_spec = dict(zip(get_args(Spec), catalogues, strict=True))
        for folder in config_folders or ():
            self._add_suites(folder, Origin(str(folder), ""))
        for origin in self.origins:
            try:
                self._add_plugin(origin.load(), origin)
            except _ConflictError:
                raise
            except (Exception, SystemExit) as error:
                self.broken[origin.name] = describe(error)

    @property
    def packages(self) -> frozenset[str]:
        """The top-level packages that hold plugins."""
        return frozenset(origin.module.partition(".")[0] for origin in self.origins)

    def folders(self, *first: Origin) -> tuple[str, ...]:
        """Those of the one-file plugins, in the order in which the code of `first` looks in them."""
        return tuple(dict.fromkeys(origin.folder for origin in (*first, *self.origins) if origin.folder))

    def _add_plugin(self, module: Any, origin: Origin) -> None:
        if (version := getattr(module, "BENCH_API", hooks.API_VERSION)) != hooks.API_VERSION:
            raise _ConflictError(
                f"the plugin '{origin.name}' is written for API version {version!r}, but this bench-core has version "
                f"{hooks.API_VERSION}.\nUpgrade the one that is older, or remove the plugin."
            )
        manager = pluggy.PluginManager("bench_core")
        manager.add_hookspecs(hooks)
        manager.register(module, origin.name)
        manager.check_pending()
        given = {name: list(chain.from_iterable(hook())) for name, hook in vars(manager.hook).items()}
        folders = list(map(Path, given.pop("register_config_folders")))
        specs = list(chain.from_iterable(given.values()))
        members = getattr(module, "__dict__", {}).values()
        specs += [vars(each)[DECLARED] for each in members if DECLARED in getattr(each, "__dict__", ())]
        if origin.attribute and not (specs or folders):
            raise InputError(f"{origin.module}:{origin.attribute} is neither decorated nor a hook, and holds none.")
        for spec in specs:
            _check(spec)
        try:
            for spec in specs:
                self._by_spec[type(spec)].add(spec.name, spec, origin)
            if self._wants_suites:
                for folder in folders:
                    self._add_suites(folder, origin)
        except InputError as error:
            raise _ConflictError(str(error)) from None

    def _add_suites(self, folder: Path, origin: Origin) -> None:
        if not (folder / "suite").is_dir():
            raise InputError(f"the config folder {folder} has no folder 'suite' in it.")
        for path in sorted((folder.resolve() / "suite").glob("*.yaml")):
            if self.suites.get(path.stem) != path:
                self.suites.add(path.stem, path, origin)


class _ConflictError(InputError):
    """A fault in a plugin that stops every run."""


def _check(spec: object) -> None:
    if not isinstance(spec, Spec):
        raise InputError(f"a hook gave {spec!r}, which is not a spec.")
    if not is_dataclass(getattr(spec, "settings", Origin)):
        raise InputError(f"the settings of '{spec.name}' must be a dataclass.")


def discover(files: Iterable[str | PathLike[str]] = (), config_folders: Iterable[str | PathLike[str]] = ()) -> Registry:
    """The installed plugins, and the one-file plugins in `files`. It warns of any that fail to load."""
    entries = sorted(entry_points(group="bench_core"), key=lambda entry: entry.name)
    installed = [Origin(entry.name, entry.module, attribute=entry.attr) for entry in entries]
    folders = [
        Path(importlib.import_module("bench_conf").__path__[0]),
        *(Path(each).expanduser() for each in config_folders),
    ]
    kept = {"bench_core", "bench_conf", *(each.module.partition(".")[0] for each in installed)}
    helpers.forget_all(kept)
    local = [_local(Path(file).expanduser()) for file in files]
    helpers.forget_all(kept)  # This time for what the caller itself has imported from those folders.
    registry = Registry([*installed, *local], folders)
    for plugin, cause in registry.broken.items():
        print(f"warning: the plugin '{plugin}' failed to load: {cause}", file=sys.stderr)
    return registry


def _local(file: Path) -> Origin:
    if not (file.is_file() and file.suffix == ".py"):
        raise InputError(f"the plugin {file} is not a Python file." if file.exists() else f"no plugin file at {file}.")
    path = file.resolve()
    origin = Origin(file.name, path.stem, str(path.parent))
    if "." in path.stem:
        raise InputError(f"Python cannot import the plugin {file}, because of the dot in its name.\nRename the file.")
    if (other := find_spec(path.stem)) and other.origin and Path(other.origin).resolve() != path:
        raise InputError(f"the plugin {file} has the name of the module in {other.origin}.\nRename the file.")
    helpers.put_first(str(path.parent))
    return origin


def describe(error: BaseException) -> str:
    """An exception on one line, with the last place in it that is not inside a library."""
    if isinstance(error, InputError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    own = [each for each in frames if "site-packages" not in each.filename and not each.filename.startswith("<")]
    places = [] if isinstance(error, SyntaxError) else own or frames
    place = f" ({Path(places[-1].filename).name}, line {places[-1].lineno})" if places else ""
    return f"{type(error).__name__}: {error}{place}"
