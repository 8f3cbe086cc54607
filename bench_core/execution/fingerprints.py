"""What identifies the code behind a dataset or a cell: its source files and the versions of its libraries."""

import hashlib
import json
import platform
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import packages_distributions, version
from typing import Any

from bench_core.code.sources import Sources, trace
from bench_core.plugin.registry import Origin
from bench_core.plugin.specs import Target

_NUMERIC = ("numba", "numpy", "scikit-learn", "scipy")
"""These change results from behind other libraries too, so they always count."""
_DISTRIBUTED_AS = {"sklearn": "scikit-learn", "hydra": "hydra-core", "yaml": "PyYAML", "PIL": "pillow"}
_DISTRIBUTED_AS |= {"dateutil": "python-dateutil", "torchgen": "torch", "functorch": "torch"}
_PLUMBING = {
    "annotated_types",
    "cloudpickle",
    "filelock",
    "lazy_loader",
    "platformdirs",
    "pluggy",
    "psutil",
    "pydantic",
}


@dataclass(frozen=True)
class Code:
    """The code that a job runs, as the planner saw it."""

    roots: tuple[str, ...]
    packages: frozenset[str]
    files: dict[str, str]
    versions: dict[str, str]
    folders: tuple[str, ...]
    """Those of the one-file plugins, the job's own first."""
    preloads: tuple[str, ...]
    file_names: frozenset[str]
    """As in `Sources`."""

    def trace(self) -> Sources:
        """The same code, as it is in this process and now."""
        return trace(self.roots, self.packages, self.folders)

    def differences(self, sources: Sources) -> list[str]:
        """The modules and libraries that are not what the planner saw."""
        versions = {name: version_of(name) for name in self.versions}
        return changed(self.files, _shortened(sources.digests)) + [
            f"{name} {versions[name]} (planned: {self.versions[name]})" for name in changed(self.versions, versions)
        ]


def fingerprint(roots: Iterable[str], packages: frozenset[str], folders: tuple[str, ...] = ()) -> Code:
    modules = tuple(sorted(set(roots)))
    sources = trace(modules, packages, folders)
    versions = {name: version_of(name) for name in ("python", *_NUMERIC)} | versions_behind(sources.libraries)
    preloads = tuple(sorted(sources.preloads))
    return Code(modules, packages, _shortened(sources.digests), versions, folders, preloads, sources.file_names)


def versions_behind(libraries: Iterable[str]) -> dict[str, str]:
    """By distribution, from the libraries' top-level import names."""
    return {name: version_of(name) for each in sorted(set(libraries) - _PLUMBING) for name in _distributions(each)}


def forget_versions() -> None:
    """A library may be upgraded between two runs in one interpreter."""
    for each in (version_of, _distributions, _all_distributions):
        each.cache_clear()


def modules_behind(target: Target, settings: Any, origin: Origin) -> Iterator[str]:
    """The modules to start from, for something that a plugin registers."""
    if origin.given:
        yield from origin.given.modules
        yield from [target.partition(":")[0]] if isinstance(target, str) else []
    elif isinstance(target, str):
        yield from (type(settings).__module__, target.partition(":")[0])
    else:
        yield from (type(settings).__module__, origin.module, getattr(target, "__module__", origin.module))
    yield from _named_in(vars(settings))


def digest(content: Any) -> str:
    """A key for JSON content."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:24]


def changed(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    return sorted(name for name in before.keys() | after.keys() if before.get(name) != after.get(name))


def _named_in(value: Any) -> Iterator[str]:
    """Modules that settings name through Hydra's `_target_`."""
    if isinstance(value, Mapping):
        if isinstance(target := value.get("_target_"), str):
            yield target.rpartition(".")[0]
        value = list(value.values())
    if isinstance(value, list | tuple):
        for each in value:
            yield from _named_in(each)


def _shortened(digests: dict[str, str]) -> dict[str, str]:
    return {name: each[:16] for name, each in digests.items()}


@cache
def version_of(distribution: str) -> str:
    if distribution == "python":
        return ".".join(platform.python_version_tuple()[:2])
    try:
        return version(distribution)
    except ModuleNotFoundError:
        return "absent"


@cache
def _distributions(library: str) -> list[str]:
    # Most libraries are distributed under their own name, and listing the others takes most of a second.
    for name in (library, _DISTRIBUTED_AS.get(library)):
        if name and version_of(name) != "absent":
            return [name]
    return _all_distributions().get(library, [])


_all_distributions = cache(packages_distributions)
