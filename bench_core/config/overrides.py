"""Command-line overrides, in Hydra's grammar."""

from collections.abc import Iterable
from itertools import product
from pathlib import Path

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, Quote, QuotedString
from hydra.errors import HydraException

from bench_core.errors import InputError
from bench_core.plugin.settings import PATHS


def parse(lines: Iterable[str], *, sweeps: bool = False) -> list[Override]:
    """Parse overrides. Paths and other text need no quotes, whatever spaces or accents they hold."""
    parser = OverridesParser.create()
    overrides = []
    for line in lines:
        key, equals, value = line.partition("=")
        if not equals and not line.startswith("~"):
            raise InputError(f"'{line}' is not of the form setting=value.\nSee python -m bench_core --help.")
        is_path = key.lstrip("+").rpartition(".")[2] in PATHS  # Taken as typed, whatever characters it holds.
        is_text = value != "null" and not value.startswith(
            ("[", "'", '"', "$") if is_path else ("[", "{", "'", '"', "$")
        )
        if is_text and is_path:
            paths = value.split(",") if sweeps and not Path(value).expanduser().exists() and "." in key else [value]
            line = f"{key}={','.join(map(quoted, paths))}"
        try:
            override = parser.parse_overrides([line])[0]
        except HydraException as error:
            if not (is_text and equals and key.replace(".", "").lstrip("+").isidentifier()) or "(" in value:
                raise InputError(
                    f"cannot read '{line}': {str(error).splitlines()[0]}.\n"
                    "Write a list as [a,b], and put quotes round text with special characters: \"name='a(b)'\"."
                ) from None
            override = parser.parse_overrides([f"{key}={quoted(value)}"])[0]
        if override.is_sweep_override() and not sweeps:
            raise InputError(
                f"'{line}' has several values.\nWrite '{key}=[{value}]' for one run over all of them, add -m for a "
                f"run each, or write \"{key}='{value}'\" if it is one text."
            )
        overrides.append(override)
    return overrides


def split_sweeps(lines: Iterable[str]) -> list[tuple[list[str], list[str]]]:
    """The jobs of a multirun: for each, all its overrides and those that set it apart."""
    axes, swept = [], []
    for override in parse(lines, sweeps=True):
        if not override.is_sweep_override():
            axes.append([override.input_line or ""])
        elif override.is_discrete_sweep():
            axes.append([f"{override.get_key_element()}={value}" for value in override.sweep_string_iterator()])
            swept += axes[-1]
        else:
            raise InputError(f"'{override.input_line}' has no list of values. Write them as A,B or as range(A,B).")
    return [(list(job), [line for line in job if line in swept]) for job in product(*axes)]


def quoted(text: str) -> str:
    return QuotedString(text, Quote.single).with_quotes()
