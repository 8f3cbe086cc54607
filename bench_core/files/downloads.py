"""Public data sets, fetched and unpacked into the cache."""

import hashlib
import zipfile
import zlib
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from bench_core.errors import InputError
from bench_core.files.folders import cache_folder

MOST_UNPACKED_BYTES = 16 * 2**30
_BUSY = (429, 500, 502, 503, 504)
_RETRIES = 4


def fetch_archive(url: str, name: str, remedy: str) -> Path:
    """Download a zip once and return the folder of its content. `remedy` tells users how to pass a local copy."""
    try:
        return unpack_archive(fetch_file(url, _check_archive))
    except InputError as error:
        raise InputError(f"could not download '{name}' from {error}\n{remedy}") from error


def fetch_file(url: str, check: Callable[[Path], object] = bool) -> Path:
    """Download a file once, however many processes want it. It is kept only if it is whole, and passes `check`."""
    from filelock import FileLock

    path = cache_folder("downloads") / hashlib.sha256(url.encode()).hexdigest()[:24]
    with FileLock(cache_folder("locks") / path.name), TemporaryDirectory(dir=path.parent) as scratch:
        if not path.exists():
            try:
                _download(url, partial := Path(scratch, "file"))
                check(partial)
            except (OSError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
                raise InputError(f"{url}: {_cause(error)}") from error
            partial.replace(path)
    return path


def _download(url: str, path: Path) -> None:
    import requests
    from requests.adapters import HTTPAdapter, Retry

    # A server that says it is busy is asked again, after the wait that it names. One that cannot be reached is not.
    retry = Retry(_RETRIES, connect=0, read=0, other=0, status_forcelist=_BUSY, backoff_factor=1, raise_on_status=False)
    with requests.Session() as session, path.open("wb") as file:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=retry))
        response = session.get(url, stream=True, timeout=30)
        if not response.ok:
            raise OSError(f"the server answered {response.status_code} {response.reason}")
        file.writelines(response.iter_content(2**20))


def _cause(error: BaseException) -> str:
    """The innermost error, without the layers that requests and urllib3 wrap around it."""
    while type(error).__module__.startswith(("requests", "urllib3")) and (
        inner := error.__cause__ or error.__context__
    ):
        error = inner
    return f"the transfer was cut short ({error})" if "IncompleteRead" in repr(error) else str(error)


def _check_archive(path: Path) -> None:
    if not zipfile.is_zipfile(path):
        raise OSError("the server did not send a complete zip archive")
    unpack_archive(path)


def unpack_archive(path: str | PathLike[str]) -> Path:
    """Unpack a zip into the cache, once for each content, and return the folder."""
    try:
        with Path(path).open("rb") as file:
            folder = cache_folder("archives") / hashlib.file_digest(file, "sha256").hexdigest()[:24]
        if not folder.exists():
            _extract(Path(path), folder)
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path}: cannot unpack the archive: {error}") from error
    return folder


def _extract(path: Path, folder: Path) -> None:
    with zipfile.ZipFile(path) as archive, TemporaryDirectory(dir=folder.parent) as scratch:
        content = Path(scratch, "content")
        content.mkdir()
        if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise InputError(f"{path}: it unpacks to more than {MOST_UNPACKED_BYTES >> 30} GiB, which is the limit.")
        for name in archive.namelist():
            if not (content / name).resolve().is_relative_to(content.resolve()):
                raise InputError(f"{path}: the member '{name}' points outside the archive.")
        archive.extractall(content, [name for name in archive.namelist() if not name.startswith("__MACOSX/")])
        try:
            content.rename(folder)
        except OSError:
            if not folder.exists():  # Otherwise another worker was first.
                raise
