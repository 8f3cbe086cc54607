"""Seeing which files a job opens. Its process, and every fork of that, notes them in a log for the worker."""

# The hook runs at every open, where pathlib's objects would cost more than the rest.
# ruff: noqa: PTH100, PTH109, PTH116

import json
import os
import sys
import sysconfig
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from importlib.util import source_from_cache
from stat import S_ISDIR, S_ISREG
from tempfile import TemporaryFile
from typing import Any

from bench_core.files.folders import cache_folder

Signature = list[int] | None
"""It changes whenever a file does. None means that there is no such file."""

_SYSTEM = ("/proc/", "/sys/", "/etc/")
_CACHES = (".nbi", ".nbc")
_WRITING = os.O_WRONLY | os.O_RDWR
_LIBRARY_FOLDERS = ("/site-packages/", "/dist-packages/")


class Access(StrEnum):
    READ = "read"
    WRITTEN = "written"
    NAMED = "named"
    """Perhaps read, by native code or another program, which Python's audit events do not cover."""
    LIBRARY = "library"


@dataclass
class Observed:
    """Paths are as the job gave them, so a relative one belongs to the working folder."""

    read: dict[str, Signature] = field(default_factory=dict)
    """As they were when first opened."""
    named: dict[str, Signature] = field(default_factory=dict)
    libraries: set[str] = field(default_factory=set)


def signature_of(path: str) -> Signature:
    try:
        status = os.stat(path)
    except OSError, ValueError:
        return None
    if S_ISDIR(status.st_mode):
        return []
    return [status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns] if S_ISREG(status.st_mode) else None


class Observer:
    """Made before the job's process is forked. `start` runs in that process, and `finish` back in the worker."""

    def __init__(self, packages: Iterable[str], folders: Iterable[str]) -> None:
        self._packages = set(packages)
        self._log = TemporaryFile("a+b", buffering=0)  # noqa: SIM115
        self._noted: set[tuple[Access, str]] = set()
        cache = f"{cache_folder('')}/"
        self._ignored = (*_SYSTEM, f"{sysconfig.get_path('stdlib')}/", cache)
        self._received = tuple(folder for folder in folders if f"{folder}/".startswith(cache))
        """On a cluster, plugins lie in the cache."""
        self._folder = os.getcwd()

    def start(self, named: Iterable[str]) -> None:
        for path in named:
            self._note(Access.NAMED, path)
        handlers = {
            "open": self._on_open,
            "os.listdir": self._on_listing,
            "os.scandir": self._on_listing,
            "os.rename": lambda _, target, *__: self._note(Access.WRITTEN, target),
            "os.mkdir": lambda path, *_: self._note(Access.WRITTEN, path),
            "import": lambda _, extension_file, *__: self._note(Access.READ, extension_file),
            "ctypes.dlopen": lambda path: self._note(Access.NAMED, path),
            "sqlite3.connect": lambda path: self._note(Access.NAMED, path),
            "subprocess.Popen": self._on_program,
        }

        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers:
                handlers[event](*arguments)  # type: ignore[operator]

        sys.addaudithook(hook)

    def finish(self) -> Observed:
        """A file that the job wrote before it read it is no input."""
        observed, own = Observed(), set()
        with self._log:
            self._log.seek(0)
            lines = self._log.read().split(b"\n")[:-1]
        for access, path, signature in map(json.loads, lines):
            if access == Access.LIBRARY:
                observed.libraries.add(path)
            elif access == Access.WRITTEN:
                own.add(os.path.abspath(path))
            elif access == Access.NAMED:
                observed.named.setdefault(path, signature)
            elif os.path.abspath(path) not in own:
                observed.read.setdefault(path, signature)

        def is_own(path: str) -> bool:
            return os.path.abspath(path) in own

        observed.read = {path: was for path, was in observed.read.items() if was or not is_own(path)}
        observed.named = {path: was for path, was in observed.named.items() if was != [] and not is_own(path)}
        return observed

    def _on_open(self, path: Any, _: object, flags: int) -> None:
        if not flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL | os.O_APPEND):
            self._note(Access.READ, path)
        if flags & _WRITING:
            self._note(Access.WRITTEN, path)

    def _on_listing(self, path: Any) -> None:
        caller = sys._getframe(2).f_code.co_filename
        if "importlib" not in caller and "pkgutil" not in caller and "site-packages" not in caller:
            self._note(Access.READ, "." if path is None else path)

    def _on_program(self, _: object, arguments: Any, *__: object) -> None:
        for argument in arguments if isinstance(arguments, list | tuple) else [arguments]:
            self._note(Access.NAMED, argument)

    def _note(self, access: Access, given: Any) -> None:
        if not isinstance(given, str | bytes | os.PathLike) or not 0 < len(path := os.fsdecode(given)) < 4096:
            return
        if ".dist-info" in path or ".egg-info" in path:  # Listing the entry points reads every library's.
            return
        if "__pycache__" in path:
            with suppress(ValueError):
                path = source_from_cache(path)
        if os.getcwd() != self._folder:
            path = os.path.abspath(path)
        if library := self._library_of(path):
            access, path = Access.LIBRARY, library
        elif library is None and path.startswith(self._ignored) and not path.startswith(self._received):
            return
        if (access, path) not in self._noted and "__pycache__" not in path and not path.endswith(_CACHES):
            self._noted.add((access, path))
            self._log.write(json.dumps([access, path, signature_of(path)]).encode() + b"\n")

    def _library_of(self, path: str) -> str | None:
        """The installed library that holds the file; "" for an installed plugin; None for a file that is neither."""
        for folder in _LIBRARY_FOLDERS:
            if folder in path:
                first = path.rpartition(folder)[2].partition("/")[0]
                return "" if first in self._packages else first.partition(".")[0]
        return None
