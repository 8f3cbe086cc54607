"""`python -m bench_core list [NAME...]`"""

import argparse
import json
from collections.abc import Iterator
from typing import Any, Literal, get_args, get_origin, get_type_hints

import yaml

from bench_core.errors import unknown
from bench_core.plugin.data import Folding
from bench_core.plugin.registry import Registry
from bench_core.plugin.settings import as_json, defaults
from bench_core.plugin.tuning import flattened


def main(arguments: list[str], registry: Registry) -> int:
    parser = argparse.ArgumentParser("python -m bench_core list", description="Show what the plugins register.")
    parser.add_argument("names", nargs="*", metavar="NAME", help="show the settings of these, with their defaults")
    names = parser.parse_args(arguments).names
    print("\n".join([line for name in names for line in _details(registry, name)] if names else _overview(registry)))
    return 0


def _overview(registry: Registry) -> Iterator[str]:
    tables = {
        "suites": {name: _description(path.read_bytes()) for name, path in registry.suites.items()},
        "datasets": {name: f"[{each.kind}] {each.summary}" for name, each in registry.datasets.items()},
        "classifiers": {
            name: f"[{', '.join(each.kinds) or 'any'}] {each.summary}" for name, each in registry.classifiers.items()
        },
        "runtime models": {name: each.summary for name, each in registry.runtimes.items()},
        "plugins": {
            each.name: f"FAILED: {registry.broken[each.name]}" if each.name in registry.broken else each.module
            for each in registry.origins
        },
    }
    for title, table in tables.items():
        yield f"{title}:"
        yield from (f"  {name:<23} {text}".rstrip() for name, text in sorted(table.items()))
        yield ""
    yield "For settings and their defaults: python -m bench_core list NAME"


def _description(suite: bytes) -> str:
    try:
        return " ".join(str(dict(yaml.safe_load(suite)).get("description", "")).split()).partition(". ")[0]
    except yaml.YAMLError, TypeError, ValueError:
        return "FAILED: its file is not a YAML mapping"


def _details(registry: Registry, name: str) -> Iterator[str]:
    places: dict[str, Any] = {
        "dataset": registry.datasets,
        f"classifier.{name}": registry.classifiers,
        f"runtime.{name}": registry.runtimes,
    }
    known = [*registry.suites, *(each for catalogue in places.values() for each in catalogue)]
    if name not in known:
        raise unknown("name", name, known)
    if name in registry.suites:
        yield registry.suites[name].read_text("utf-8")
    for place, spec in ((place, catalogue[name]) for place, catalogue in places.items() if name in catalogue):
        yield f"{name}: {spec.summary}"
        values, hints = defaults(spec.settings), get_type_hints(spec.settings)
        if place == "dataset":
            hints = get_type_hints(Folding) | hints
            values |= {setting: default for setting, default in defaults(Folding).items() if setting not in values}
        values |= dict(flattened(as_json(getattr(spec, "tune", {})), "tune."))
        for setting, default in values.items():
            spelled = default if isinstance(default, str) else json.dumps(default, separators=(",", ":"), default=str)
            choices = get_args(hints[setting]) if get_origin(hints.get(setting)) is Literal else ()
            yield f"  {place}.{setting}={spelled}" + (f"    ({' | '.join(map(str, choices))})" if choices else "")
