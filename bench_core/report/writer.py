"""Writing a report: report.html, figures/ and tables/."""

import json
import re
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from bench_core.analysis.evidence import gather
from bench_core.files.atomic import write_atomically, write_together
from bench_core.files.writing import to_csv
from bench_core.plugin.specs import SectionSpec, resolve
from bench_core.report.blocks import Block, Figure, Notice, Section, Table
from bench_core.report.exports import caption_of, columns_of, to_latex
from bench_core.report.formats import join_words
from bench_core.report.palette import Palette
from bench_core.report.rendering import render_figure
from bench_core.report.sections import (
    accuracy,
    across,
    budgets,
    costs,
    models,
    opening,
    pulse_rates,
    record,
    runs,
    scaling,
    speed,
    tails,
)
from bench_core.store.study import Study

MANIFEST = ".report-files.json"
"""Lists the figures and tables that the last report wrote, which are the only files that the next one may remove."""

_BEFORE_PLUGINS = (across.across_datasets, opening.answer, record.failures, opening.leaderboard)
_AFTER_PLUGINS = (
    speed.targets,
    pulse_rates.to_win,
    costs.total_cost,
    speed.trade_off,
    tails.slowest_inputs,
    accuracy.by_size,
    accuracy.shortcut,
    models.tuning,
    models.confusions,
    budgets.by_budget,
    scaling.growth,
    record.provenance,
)


def write_report(studies: Sequence[Study], sections: Sequence[SectionSpec], folder: Path) -> None:
    """Write the report of one study, or of several with a comparison in front. It replaces the last only when whole."""
    for study in studies:
        gather(study)  # A missing or damaged cell stops the report here, and leaves the last one as it is.
    page = _Page(Palette.of(studies))
    labels = runs.labels(studies)
    if len(studies) > 1:
        page.add("comparison", partial(runs.comparison, studies))
    for study, label in zip(studies, labels, strict=True):
        for name, build in builders(study, sections):
            page.add(name, build, label if len(studies) > 1 else "")
    templates = Environment(loader=PackageLoader("bench_core.report"), autoescape=True, undefined=StrictUndefined)
    html = templates.get_template("page.html.j2").render(
        title=join_words(labels) if len(studies) > 1 else studies[0].suite,
        description=" ".join(dict.fromkeys(study.config.get("description") or "" for study in studies)),
        sections=page.sections,
    )
    _replace_files(folder, page.files, html.encode(errors="replace"))


def file_stem(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")[:80] or "unnamed"


def builders(study: Study, specs: Sequence[SectionSpec]) -> Iterator[tuple[str, Callable[[], Section | None]]]:
    yield from ((build.__name__, partial(build, study)) for build in _BEFORE_PLUGINS)
    for spec in specs:
        if spec.suits(study.kind, study.metric):
            yield spec.name, partial(lambda spec: resolve(spec.target)(study), spec)
    yield from ((build.__name__, partial(build, study)) for build in _AFTER_PLUGINS)


@dataclass
class _Page:
    """Sections as the template takes them, and the files that go with them."""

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
            return {"sort": "notice" if isinstance(block, Notice) else "paragraph", "text": block}
        if isinstance(block, Figure):
            images = render_figure(block, self.palette)
            links = self._keep("figures", f"{run} {block.name}", images)
            png = b64encode(images["png"]).decode()
            return {"sort": "figure", "caption": block.caption, "png": png, "inches": block.inches[0], "links": links}
        if isinstance(block, Table):
            columns = columns_of(block)
            exports = {"csv": to_csv(block.frame), "tex": to_latex(block, columns)}
            links = self._keep("tables", f"{run} {block.name}", exports)
            rows = list(zip(*(column.entries for column in columns), strict=True))
            shown = {"caption": caption_of(block), "columns": columns, "rows": rows, "folded": block.folded}
            return {"sort": "table", "links": links, **shown}
        raise TypeError("a block is a string, a Table or a Figure")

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


def _replace_files(folder: Path, files: dict[str, bytes], html: bytes) -> None:
    earlier: set[str] = set()
    with suppress(FileNotFoundError, ValueError, TypeError):
        listed = json.loads((folder / MANIFEST).read_bytes())
        earlier = {name for name in listed if re.fullmatch(r"(figures|tables)/\w+\.(png|pdf|csv|tex)", name)}
    # Listed before they are written, so that an interrupted report leaves nothing that the next cannot tidy.
    write_atomically(folder / MANIFEST, json.dumps(sorted(earlier | files.keys())).encode())
    write_together({folder / name: content for name, content in (files | {"report.html": html}).items()})
    for name in earlier - files.keys():
        (folder / name).unlink(missing_ok=True)
    write_atomically(folder / MANIFEST, json.dumps(sorted(files)).encode())
