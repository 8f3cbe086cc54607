"""Sections as the page's template takes them, and the files that go with them."""

import gzip
import re
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple

from bench_core.files.writing import to_csv
from bench_core.report.blocks import Block, Figure, Matrix, Notice, Section, Table, Verdict
from bench_core.report.columns import Column, caption_of, columns_of
from bench_core.report.formats import spaced
from bench_core.report.latex import to_latex
from bench_core.report.palette import Palette
from bench_core.report.rendering import render_with_marks

LONG_LETTERS = 44
"""A longer text wraps in its cell."""
_PARAGRAPHS = {Notice: "notice", Verdict: "verdict"}


class Export(NamedTuple):
    title: str
    path: str
    packed: str
    """The file, in gzip and base64, so that the page can travel alone. Empty where the page can make it itself."""


def file_stem(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")[:80] or "unnamed"


@dataclass
class Page:
    palette: Palette
    sections: list[dict[str, Any]] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)

    def add(self, name: str, build: Callable[[], Section | None], run: str = "") -> None:
        """Add a section. If it or one of its blocks fails, the page says so in its place."""
        try:
            if (section := build()) is None:
                return
            title, blocks = section.title, [self._guarded(block, run) for block in section.blocks]
        except (Exception, SystemExit) as error:
            title, blocks = name, [_failure(f"The section '{name}'", error)]
        self.sections.append({"run": run, "title": title, "blocks": blocks})

    def _guarded(self, block: Block, run: str) -> dict[str, Any]:
        try:
            return self._render(block, run)
        except Exception as error:
            return _failure(f"The {type(block).__name__.lower()} '{getattr(block, 'name', '')}'", error)

    def _render(self, block: Block, run: str) -> dict[str, Any]:
        if isinstance(block, str):
            return {"sort": _PARAGRAPHS.get(type(block), "paragraph"), "text": block}
        if isinstance(block, Figure):
            return self._figure(block, run)
        if isinstance(block, Table):
            return self._table(block, run)
        if isinstance(block, Matrix):
            return {"sort": "matrix", "caption": block.caption, "places": list(block.places.items())}
        raise TypeError("a block is a string, a Table or a Figure")

    def _figure(self, block: Figure, run: str) -> dict[str, Any]:
        images, marks = render_with_marks(block, self.palette, salt=str(len(self.files)))
        paths = self._keep("figures", f"{run} {block.name}", images)
        exports = [Export(form.upper(), paths[form], _packed(images[form]) if form == "pdf" else "") for form in paths]
        shown = {"caption": block.caption, "svg": images["svg"].decode(), "inches": block.inches[0], "marks": marks}
        return {"sort": "figure", "exports": exports, **shown}

    def _table(self, block: Table, run: str) -> dict[str, Any]:
        columns = columns_of(block)
        csv, latex = to_csv(block.frame), to_latex(block, columns)
        paths = self._keep("tables", f"{run} {block.name}", {"csv": csv, "tex": latex.text})
        return {
            "sort": "table",
            "caption": caption_of(block),
            "folded": block.folded,
            "columns": columns,
            "rows": list(zip(*(column.entries for column in columns), strict=True)),
            "ems": sum(map(_least_ems, columns)),
            "exports": [
                Export("CSV", paths["csv"], _packed(csv)),
                Export("LaTeX" if latex.is_main else "LaTeX, appendix", paths["tex"], _packed(latex.text)),
            ],
        }

    def _keep(self, subfolder: str, name: str, contents: dict[str, bytes]) -> dict[str, str]:
        """Keep the forms of one block under a safe name that no other block has, and return their paths."""
        stem = file_stem(name)
        for number in count(1):
            paths = {suffix: f"{subfolder}/{stem}{f'_{number}' * (number > 1)}.{suffix}" for suffix in contents}
            if self.files.keys().isdisjoint(paths.values()):
                break
        self.files |= {paths[suffix]: content for suffix, content in contents.items()}
        return paths


def _failure(what: str, error: BaseException) -> dict[str, Any]:
    return {"sort": "broken", "text": f"{what} failed with {type(error).__name__}: {error}"}


def _packed(content: bytes) -> str:
    return b64encode(gzip.compress(content, compresslevel=6, mtime=0)).decode()


def _least_ems(column: Column) -> int:
    """How narrow print can make the column. The page sets its type so that all columns fit."""
    words = column.heading.split()
    for entry in set(column.entries):
        words += [entry.text] if column.numeric else spaced(entry.text).split()
        words.append(entry.aside[: round(0.85 * len(entry.aside))])  # It is in smaller type.
    return round(0.66 * min(max(map(len, words), default=1), LONG_LETTERS) + 1)
