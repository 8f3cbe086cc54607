"""What identifies the code behind a dataset or a cell: its source files and the versions of its libraries."""

import hashlib
import json
import platform
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import packages_distributions, version
from typing import Any

from bench_core.code.sources import trace
from bench_core.plugin.registry import Origin
from bench_core.plugin.specs import Target

_NUMERIC = ("numba", "numpy", "scikit-learn", "scipy")
"""These change results from behind other libraries too, so they always count."""
_DISTRIBUTED_AS = {"sklearn": "scikit-learn", "hydra": "hydra-core", "yaml": "PyYAML", "PIL": "pillow"}
_PLUMBING = {"annotated_types", "filelock", "lazy_loader", "platformdirs", "pluggy", "pooch", "psutil", "pydantic"}


@dataclass(frozen=True)
class Code:
    """The code that a job runs, as the planner saw it."""

    roots: tuple[str, ...]
    packages: frozenset[str]
    files: dict[str, str]
    versions: dict[str, str]

    def differences(self) -> list[str]:
        """The modules and libraries that are not, in this process and now, what the planner saw."""
        versions = {name: _version(name) for name in self.versions}
        files = _shortened(trace(self.roots, self.packages).digests)
        return changed(self.files, files) + [
            f"{name} {versions[name]} (planned: {self.versions[name]})" for name in changed(self.versions, versions)
        ]


def fingerprint(roots: Iterable[str], packages: frozenset[str]) -> Code:
    modules = tuple(sorted(set(roots)))
    sources = trace(modules, packages)
    libraries = {name for library in sources.libraries - _PLUMBING for name in _distributions(library)}
    versions = {name: _version(name) for name in sorted({"python", *_NUMERIC, *libraries})}
    return Code(modules, packages, _shortened(sources.digests), versions)


def modules_behind(target: Target, settings: Any, origin: Origin) -> Iterator[str]:
    """The modules to start from, for something that a plugin registers."""
    yield type(settings).__module__
    if isinstance(target, str):
        yield target.partition(":")[0]
    else:
        yield from (origin.module, getattr(target, "__module__", origin.module))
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
def _version(distribution: str) -> str:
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
        if name and _version(name) != "absent":
            return [name]
    return _all_distributions().get(library, [])


_all_distributions = cache(packages_distributions)
