"""Fingerprints of the code that a module runs, found by reading imports and without running them."""

import ast
import hashlib
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from importlib.machinery import PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path

_FILE_NAME = re.compile(r"[\w~./][\w ./-]{0,200}\.[A-Za-z]\w{0,11}")
_PROSE = re.compile(r"[A-Za-z]{2}[.,:;]? | [A-Za-z]{2}")
"""A word beside a space. Separators and patterns have spaces too, but not beside words."""


@dataclass(frozen=True)
class Sources:
    """The files and the libraries behind some modules."""

    files: dict[str, Path]
    """Our own and the plugins' source files, by module name."""
    digests: dict[str, str]
    """The content hash of each of those files."""
    libraries: frozenset[str]
    """Top-level names of the installed libraries that those files import."""
    preloads: frozenset[str]
    """The dotted names in those libraries that are imported at module level."""
    file_names: frozenset[str]
    """Texts in those files, outside the core, that look like the name of a file."""

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(self.digests).encode()).hexdigest()


@dataclass(frozen=True)
class _Import:
    module: str
    name: str | None
    eager: bool


@dataclass(frozen=True)
class _Parsed:
    digest: str
    imports: tuple[_Import, ...]
    file_names: frozenset[str] = frozenset()


def trace(modules: Iterable[str], packages: Iterable[str] = (), folders: Iterable[str] = ()) -> Sources:
    """Follow imports from `modules`, looking in `folders` before the import path.

    Installed code is followed only inside `packages`; the rest are libraries.
    """
    followed = {"bench_core", *packages}
    files: dict[str, Path] = {}
    parsed: dict[str, _Parsed] = {}
    roots_of, parse = cache(partial(_roots, list(folders))), cache(_parse)
    libraries: set[str] = set()
    preloads: set[str] = set()
    pending = [_Import(module, None, True) for module in modules]
    seen: set[_Import] = set()
    while pending:
        item = pending.pop()
        top = item.module.partition(".")[0]
        if item in seen or not (roots := roots_of(top)):
            continue
        seen.add(item)
        if top not in followed and is_installed(roots[0]):
            libraries.add(top)
            if item.eager:
                preloads.add(f"{item.module}.{item.name}" if item.name else item.module)
            continue
        if "." in item.module:
            pending.append(_Import(item.module.rpartition(".")[0], None, item.eager))
        if item.name:
            pending.append(_Import(f"{item.module}.{item.name}", None, item.eager))
        if (path := _file(item.module, roots)) is None:
            continue
        files[item.module] = path
        parsed[item.module] = parse(path, item.module)
        found = list(parsed[item.module].imports)
        # A lazy package lists its names in a stub, and loads only those that are asked for.
        if item.name and (stub := path.with_suffix(".pyi")).exists():
            found += [each for each in parse(stub, item.module).imports if item.name in (each.name, "*")]
        pending += [_Import(each.module, each.name, each.eager and item.eager) for each in found]
    digests = {name: parsed[name].digest for name in sorted(files)}
    file_names = frozenset(name for each in parsed.values() for name in each.file_names)
    return Sources(files, digests, frozenset(libraries), frozenset(preloads), file_names)


def is_installed(path: Path) -> bool:
    return "site-packages" in path.parts or "dist-packages" in path.parts


def _roots(folders: list[str], top: str) -> list[Path]:
    """The folders of a top-level package, or the file of a top-level module; none for the standard library's."""
    try:
        spec = beside = PathFinder.find_spec(top, folders)
        if not (beside and beside.origin):  # A bare folder of that name yields to any real module.
            spec = None if top in sys.stdlib_module_names else find_spec(top) or beside
    except ImportError, ValueError:
        return []
    if spec is None:
        return []
    return [Path(place) for place in spec.submodule_search_locations or ([spec.origin] if spec.origin else [])]


def _file(module: str, roots: list[Path]) -> Path | None:
    parts = module.split(".")[1:]
    for root in roots:
        place = root.joinpath(*parts)
        for path in (place / "__init__.py", place.with_suffix(".py") if parts else place):
            if path.is_file():
                return path
    return None


def _parse(path: Path, module: str) -> _Parsed:
    package = module if path.stem == "__init__" else module.rpartition(".")[0]
    return _parse_source(path.read_bytes(), package)


@lru_cache(maxsize=1024)
def _parse_source(source: bytes, package: str) -> _Parsed:
    digest = hashlib.sha256(source).hexdigest()
    try:
        tree = ast.parse(source)
        imports = tuple(dict.fromkeys(_imports(tree, package)))
    except SyntaxError, ValueError, ImportError:
        return _Parsed(digest, ())  # Importing the module reports the fault, with its place.
    if package.partition(".")[0] == "bench_core":
        return _Parsed(hashlib.sha256(ast.dump(_WithoutProse().visit(tree)).encode()).hexdigest(), imports)
    texts = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str))
    return _Parsed(digest, imports, frozenset(filter(_FILE_NAME.fullmatch, texts)))


class _WithoutProse(ast.NodeTransformer):
    """Blanks prose. In the core that is messages and docstrings, which change no result."""

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return ast.Constant("") if isinstance(node.value, str) and _PROSE.search(node.value) else node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        is_prose = any(isinstance(part, ast.Constant) and _PROSE.search(str(part.value)) for part in node.values)
        return ast.Constant("") if is_prose else node


def _imports(tree: ast.Module, package: str) -> Iterator[_Import]:
    at_top = {id(node) for node in tree.body}
    bound: dict[str, _Import] = {}
    attributes: list[tuple[str, str]] = []
    for node in ast.walk(tree):
        eager = id(node) in at_top
        match node:
            case ast.Import(names=names):
                for alias in names:
                    top = alias.name.partition(".")[0]
                    bound[alias.asname or top] = _Import(alias.name if alias.asname else top, None, eager)
                    yield _Import(alias.name, None, eager)
            case ast.ImportFrom(module=module, names=names, level=level):
                absolute = resolve_name("." * level + (module or ""), package)
                yield from (_Import(absolute, alias.name, eager) for alias in names)
            case ast.Attribute(value=ast.Name(id=owner), attr=attribute):
                attributes.append((owner, attribute))
            case ast.Call(
                func=ast.Name(id="import_module") | ast.Attribute(attr="import_module"),
                args=[ast.Constant(value=str(name)), *_],
            ):
                yield _Import(resolve_name(name, package), None, False)
    yield from (_Import(bound[owner].module, name, bound[owner].eager) for owner, name in attributes if owner in bound)
