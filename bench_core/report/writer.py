"""Writing a report: report.html, figures/ and tables/."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime
from functools import partial
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from bench_core.analysis.evidence import gather
from bench_core.analysis.names import method_name
from bench_core.files.atomic import write_atomically, write_together
from bench_core.plugin.specs import SectionSpec, resolve
from bench_core.report.blocks import Section
from bench_core.report.formats import join_words
from bench_core.report.page import LONG_LETTERS, Page
from bench_core.report.palette import Palette
from bench_core.report.sections import (
    accuracy,
    across,
    budgets,
    comparisons,
    costs,
    methods,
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

_BEFORE_PLUGINS = (
    opening.answer,
    across.across_datasets,
    record.failures,
    methods.described,
    opening.leaderboard,
    opening.in_detail,
)
_AFTER_PLUGINS = (
    speed.targets,
    pulse_rates.to_win,
    costs.total_cost,
    speed.trade_off,
    tails.slowest_inputs,
    accuracy.by_size,
    comparisons.pairs,
    comparisons.shortcut,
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
    page = Page(Palette.of(studies))
    labels = runs.labels(studies)
    if len(studies) > 1:
        page.add("comparison", partial(runs.comparison, studies))
    for study, label in zip(studies, labels, strict=True):
        for name, build in builders(study, sections):
            page.add(name, build, label if len(studies) > 1 else "")
    templates = Environment(loader=PackageLoader("bench_core.report"), autoescape=True, undefined=StrictUndefined)
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    html = templates.get_template("page.html.j2").render(
        title=join_words(labels) if len(studies) > 1 else studies[0].suite,
        description=" ".join(dict.fromkeys(study.config.get("description") or "" for study in studies)),
        date=_date(studies),
        methods={method_name(*method): shade for method, shade in page.palette.shades.items()},
        sections=page.sections,
        long_letters=LONG_LETTERS,
    )
    _replace_files(folder, page.files, html.encode(errors="replace"))


def builders(study: Study, specs: Sequence[SectionSpec]) -> Iterator[tuple[str, Callable[[], Section | None]]]:
    yield from ((build.__name__, partial(build, study)) for build in _BEFORE_PLUGINS)
    for spec in specs:
        if spec.suits(study.kind, study.metric):
            yield spec.name, partial(lambda spec: resolve(spec.target)(study), spec)
    yield from ((build.__name__, partial(build, study)) for build in _AFTER_PLUGINS)


def _date(studies: Sequence[Study]) -> str:
    """When the cells ran."""
    outcomes = (outcome for study in studies for method in gather(study) for outcome in method.outcomes)
    days = sorted({datetime.fromisoformat(outcome.finished).date() for outcome in outcomes if outcome.finished})
    first, *rest = (f"{day.day} {day:%B %Y}" for day in days or [date.today()])
    if not days:
        return f"Written on {first}"
    return f"Measured from {first} to {rest[-1]}" if rest else f"Measured on {first}"


def _replace_files(folder: Path, files: dict[str, bytes], html: bytes) -> None:
    earlier: set[str] = set()
    with suppress(FileNotFoundError, ValueError, TypeError):
        listed = json.loads((folder / MANIFEST).read_bytes())
        earlier = {name for name in listed if re.fullmatch(r"(figures|tables)/\w+\.(png|pdf|svg|csv|tex)", name)}
    # Listed before they are written, so that an interrupted report leaves nothing that the next cannot tidy.
    write_atomically(folder / MANIFEST, json.dumps(sorted(earlier | files.keys())).encode())
    write_together({folder / name: content for name, content in (files | {"report.html": html}).items()})
    for name in earlier - files.keys():
        (folder / name).unlink(missing_ok=True)
    write_atomically(folder / MANIFEST, json.dumps(sorted(files)).encode())
