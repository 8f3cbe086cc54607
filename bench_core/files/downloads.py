"""Public data sets as zip archives, fetched and unpacked into the cache."""

import hashlib
import zipfile
import zlib
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from bench_core.errors import InputError
from bench_core.files.folders import cache_folder

MOST_UNPACKED_BYTES = 16 * 2**30


def fetch_archive(url: str, name: str, remedy: str) -> Path:
    """Download a zip once and return the folder of its content. `remedy` tells users how to pass a local copy."""
    import pooch

    def download(url: str, output_file: str, registry: object) -> None:
        # pooch keeps the file only if this returns, so a cut-off transfer or an error page is never cached.
        pooch.HTTPDownloader(timeout=30)(url, output_file, registry)
        if not zipfile.is_zipfile(output_file):
            raise OSError("the server did not send a complete zip archive")

    pooch.get_logger().setLevel("WARNING")
    file_name = hashlib.sha256(url.encode()).hexdigest()[:24] + ".zip"
    folder = cache_folder("downloads")
    try:
        return unpack_archive(pooch.retrieve(url, None, fname=file_name, path=folder, downloader=download))
    except (OSError, InputError) as error:
        (folder / file_name).unlink(missing_ok=True)
        raise InputError(f"could not download '{name}' from {url}: {error}\n{remedy}") from error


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
