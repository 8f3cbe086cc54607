"""What a job really used beyond its traced code, and whether all that is still the same.

A file is stored by a name that holds on another machine: relative to the working folder if it was opened so, and
otherwise from a plugin's folder, as "<NAME>/weights.npy", or from the home folder.
"""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypedDict

from bench_core.execution.fingerprints import version_of, versions_behind
from bench_core.execution.observation import Observed, signature_of
from bench_core.plugin.registry import Origin

ABSENT, UNKNOWN = "absent", "unknown"


class Usage(TypedDict):
    files: dict[str, str]
    """Content hashes. A folder's is that of the names in it."""
    versions: dict[str, str]


class Files:
    """Names and hashes of files, for some plugins. Each content is hashed once."""

    def __init__(self, origins: Iterable[Origin], hashes: dict[str, str] | None = None) -> None:
        self.anchors = {f"<{origin.name}>": folder for origin in origins if (folder := _folder_of(origin))}
        self._hashes = {} if hashes is None else hashes

    def name_of(self, path: str) -> str:
        for anchor, folder in (*self.anchors.items(), ("<~>", Path.home())):
            if Path(path).is_relative_to(folder):
                return str(anchor / Path(path).relative_to(folder))
        return path

    def path_of(self, name: str) -> str:
        anchor, _, rest = name.partition("/")
        folder = Path.home() if anchor == "<~>" else self.anchors.get(anchor)
        return str(folder / rest) if folder else name

    def hash_of(self, path: str) -> str:
        if (signature := signature_of(path)) is None:
            return ABSENT
        try:
            if not signature:
                names = sorted(each.name for each in Path(path).iterdir() if each.name != "__pycache__")
                return hashlib.sha256(repr(names).encode()).hexdigest()[:16]
            if (known := repr([path, signature])) not in self._hashes:
                with Path(path).open("rb") as file:
                    self._hashes[known] = hashlib.file_digest(file, "sha256").hexdigest()[:16]
        except OSError:
            return ABSENT
        return self._hashes[known]

    def candidates(self, texts: Iterable[str]) -> Iterator[str]:
        """The paths that some texts would name, from the working folder or from a plugin's."""
        for text in sorted(texts):
            yield from (str(folder / text) for folder in self.anchors.values())
            yield str(Path.home() / text[2:]) if text.startswith("~/") else text

    def usage(self, observed: Observed, traced: Iterable[Path]) -> tuple[Usage, list[str]]:
        """What to store, and the files that changed after the job had opened them."""
        hashes, changed, skipped = {}, [], set(map(str, traced))
        for path, signature in (observed.named | observed.read).items():
            if path in skipped:
                continue
            hashes[self.name_of(path)] = self.hash_of(path)
            if signature_of(path) != signature:
                hashes[self.name_of(path)] = UNKNOWN
                if path in observed.read:
                    changed.append(self.name_of(path))
        return Usage(files=hashes, versions=versions_behind(observed.libraries)), changed

    def changes(self, usage: Mapping[str, Any]) -> list[str]:
        """What is no longer as it was used."""
        files = [name for name, was in usage["files"].items() if self.hash_of(self.path_of(name)) != was]
        libraries = [name for name, was in usage["versions"].items() if version_of(name) != was]
        found = {"files": files, "versions": libraries}
        return [f"{sort} changed: {', '.join(sorted(names))}" for sort, names in found.items() if names]


def texts_in(value: Any) -> Iterator[str]:
    """The texts among some settings that have a dot or a slash, as most paths do."""
    if isinstance(value, str) and ("." in value or "/" in value):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for member in value.values() if isinstance(value, Mapping) else value:
            yield from texts_in(member)


def _folder_of(origin: Origin) -> Path | None:
    if origin.folder:
        return Path(origin.folder)
    spec = find_spec(origin.module.partition(".")[0])
    return Path(next(iter(spec.submodule_search_locations))) if spec and spec.submodule_search_locations else None
