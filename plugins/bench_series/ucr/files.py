"""Finding the training and the test file of a set."""

import re
from pathlib import Path

from bench_core import InputError, plain_name, unknown, unpack_archive
from bench_series.settings import FILE_ENDING, SUFFIXES

PART = re.compile(rf"(?P<name>[^.].*)_(?P<part>train|test){FILE_ENDING}", re.IGNORECASE)


def find_files(path: Path, name: str | None = None) -> tuple[str, list[Path]]:
    """The set's name, and its training and test file; or one file alone, if `path` is a file without a partner."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder.")
    if path.is_file() and path.suffix.lower() != ".zip":
        if (match := PART.fullmatch(path.name)) is None:
            return plain_name(path).stem, [path]
        parts = _group(list(path.parent.iterdir()))[match["name"], path.parent, match["suffix"].lower()]
        return match["name"], [parts[part] for part in ("train", "test") if part in parts]
    return _search(path if path.is_dir() else unpack_archive(path), name, path)


def set_names(folder: Path) -> list[str]:
    return sorted({name for name, _, _ in _group(sorted(folder.rglob("*_*")))})


def _search(folder: Path, name: str | None, shown: Path) -> tuple[str, list[Path]]:
    groups = _group(sorted(folder.rglob("*_*")))
    names = sorted({found for found, _, _ in groups})
    if not names and shown.is_file() and len(files := [each for each in folder.rglob("*") if each.is_file()]) == 1:
        return files[0].stem, files
    if not names:
        raise InputError(f"{shown}: found no NAME_TRAIN and NAME_TEST files (.ts, .tsv, .csv, .txt, .arff or bare).")
    if name is None and len(names) > 1:
        raise InputError(f"{shown} holds several sets. Choose one with dataset.name=: {', '.join(names)}")
    name = name or names[0]
    if name not in names:
        raise unknown(f"set in {shown}:", name, names)
    spellings = [key for key in groups if key[0] == name]
    best = min(spellings, key=lambda key: (-len(groups[key]), len(key[1].parts), SUFFIXES.index(key[2])))
    if len(groups[best]) == 1:
        (alone,) = groups[best].values()
        raise InputError(f"{alone} lacks its TRAIN or TEST partner. To split it in two, pass the file as dataset.path=")
    if rivals := [place for _, place, _ in spellings if place != best[1] and len(place.parts) == len(best[1].parts)]:
        raise InputError(f"{name} is in both {best[1]} and {rivals[0]}. Pass one of them as dataset.path=")
    return name, [groups[best]["train"], groups[best]["test"]]


def _group(paths: list[Path]) -> dict[tuple[str, Path, str], dict[str, Path]]:
    """The parts that each name, folder and suffix has."""
    groups: dict[tuple[str, Path, str], dict[str, Path]] = {}
    for path in paths:
        if (match := PART.fullmatch(path.name)) and path.is_file():
            groups.setdefault((match["name"], path.parent, match["suffix"].lower()), {})[match["part"].lower()] = path
    return groups
