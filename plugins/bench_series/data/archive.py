"""A set of the UCR archive, by name: from Zenodo, where aeon gets it, or else from the archive's own site."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from filelock import FileLock

from bench_core import InputError, cache_folder, fetch_archive, fetch_file

RECORD_URL = "https://zenodo.org/api/records/{record}"
ARCHIVE_URL = "https://www.timeseriesclassification.com/aeon-toolkit/{name}.zip"
_REMEDY = "Download the set yourself, and pass its zip or folder as dataset.path="


def download(name: str, url: str | None) -> Path:
    """The folder that holds the set. With `url`, that is the only source."""
    if url:
        return _from_zip(url, name, _REMEDY)
    folder = cache_folder("ucr") / f"set-{quote(name, safe='')}"
    with FileLock(f"{folder}.lock"), TemporaryDirectory(dir=folder.parent) as scratch:
        if not folder.exists():
            _from_either(name, gathered := Path(scratch, "set"))
            gathered.rename(folder)
    return folder


def _from_either(name: str, folder: Path) -> None:
    from aeon.datasets.tsc_datasets import tsc_zenodo  # slow to import

    if name not in tsc_zenodo:
        remedy = f"aeon lists no such set, and names are case-sensitive. {_REMEDY}"
    else:
        try:
            return _from_record(tsc_zenodo[name], name, folder)
        except InputError as error:
            remedy = f"Nor from {error}\n{_REMEDY}"
    shutil.copytree(_from_zip(ARCHIVE_URL, name, remedy), folder)


def _from_record(record: int, name: str, folder: Path) -> None:
    url = RECORD_URL.format(record=record)
    links = _links(fetch_file(url, _links))
    wanted = [f"{name}_{part}.ts" for part in ("TRAIN", "TEST")]
    if not links.keys() >= set(wanted):
        raise InputError(f"{url}: the record lacks {' or '.join(wanted)}")
    files = {each: fetch_file(links[each]) for each in wanted}
    folder.mkdir()
    for file_name, path in files.items():
        shutil.copyfile(path, folder / file_name)


def _links(record: Path) -> dict[str, str]:
    try:
        return {file["key"]: file["links"]["self"] for file in json.loads(record.read_bytes())["files"]}
    except LookupError, TypeError, ValueError:
        raise InputError("the server did not send a Zenodo record") from None


def _from_zip(url: str, name: str, remedy: str) -> Path:
    return fetch_archive(url.replace("{name}", quote(name, safe="")), name, remedy)
