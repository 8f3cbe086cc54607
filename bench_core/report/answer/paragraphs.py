"""The answer's paragraphs, and what to be wary of."""

from collections.abc import Iterator
from itertools import chain

from bench_core.analysis.names import method_name
from bench_core.analysis.times import curves
from bench_core.report.answer import control, device, soonest
from bench_core.report.answer.phrases import MOST_NAMES
from bench_core.report.answer.reading import leaning_on_order, what_is_read
from bench_core.report.formats import counted, join_words
from bench_core.report.views import drawn_views, views
from bench_core.store.study import Study


def paragraphs(study: Study) -> list[str]:
    """Who is soonest, and whether a device or a shortcut changes that, with all the figures."""
    found = []
    for view in views(study):
        parts = [
            soonest.in_batches(view),
            chain(soonest.alone(view), soonest.in_total(study, view)),
            soonest.across_sizes(study, view),
            device.sentences(study, view),
            control.sentences(study, view),
        ]
        texts = [text for part in parts if (text := " ".join(part))]
        found += texts if len(views(study)) == 1 else [" ".join(texts)]
    return [*found, *what_is_read(study)]


def cautions(study: Study) -> Iterator[str]:
    cells = study.results.drop_duplicates(["dataset", "size", "classifier", "variant", "seed"])
    if len(failed := study.failed):
        causes = ", ".join(f"{count:,} {status}" for status, count in failed["status"].value_counts().items())
        yield (
            f"{len(failed):,} of {counted(len(cells), 'cell')} failed ({causes}), of "
            f"{join_words(failed['classifier'].unique(), MOST_NAMES)}. They count toward no accuracy or time."
        )
    yield from leaning_on_order(study)
    for name, cause in study.provenance.get("left_out", {}).items():
        yield f"The suite's classifier {name} was left out, as {cause}"
    if len(hosts := {curve.host for curve in curves(study)}) > 1:
        shown = join_words(dict.fromkeys(view.host for view in views(study) if view.host))
        yield (
            f"Cells ran on {len(hosts):,} hosts, whose times are never pooled or compared. The answer covers only what "
            f"was timed on {shown}; the tables give every host."
        )
    if len(disturbed := study.results[study.results["disturbed"].fillna(False)]):
        yield (
            f"Other programs disturbed {len(disturbed):,} of {counted(len(study.finished), 'timing')}, of "
            f"{join_words(disturbed['classifier'].unique(), MOST_NAMES)}. They count toward no verdict. "
            "Take them again on a quieter machine, with rerun=true."
        )
    rows = study.finished[study.finished["decision_seconds"].isna()]
    if untimed := list(dict.fromkeys(map(method_name, rows["classifier"], rows["variant"], strict=True))):
        yield f"Done elsewhere, and so without a time and in no race: {join_words(untimed, MOST_NAMES)}."
    if len(drawn := drawn_views(study)) < len(views(study)):
        yield f"The first {len(drawn)} datasets have figures of their own. Sentences and tables cover all."
