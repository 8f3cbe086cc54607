"""Paired tests: of every two methods, and of each against the control."""

import pandas as pd

from bench_core.analysis.comparison import (
    MOST_METHODS_FOR_ALL_PAIRS,
    Comparison,
    Standing,
    all_comparisons,
    control_comparisons,
    control_tests,
    paired_tests,
)
from bench_core.analysis.evidence import grouped
from bench_core.analysis.sampling import LEVEL
from bench_core.metrics import METRIC_NAMES
from bench_core.report.answer.control import named_by_standing
from bench_core.report.blocks import Block, Finding, Matrix, Pairing, Section, Table
from bench_core.report.formats import format_p, format_points, format_size
from bench_core.report.tables import Field, table_of
from bench_core.store.study import Study

MOST_PAIRINGS = 6000
"""In the matrix, over all its places. The largest sizes come first."""
_FINDINGS = {"better": "better", "unsure": "not after correction", "level": "no difference shown"}


def pairs(study: Study) -> Section | None:
    if not (tests := all_comparisons(study)):
        return None
    metric, several = METRIC_NAMES[study.metric], study.results["dataset"].nunique() > 1
    places, room = {}, MOST_PAIRINGS
    for (dataset, size), rows in reversed(grouped(tests, lambda row: (row.dataset, row.size)).items()):
        if (room := room - len(rows)) >= 0:
            name = f"{study.size_label} = {format_size(size)}"
            places[f"{dataset}, {name}" if several else name] = [_pairing(row, metric) for row in rows]
    blocks: list[Block] = [
        "Every two methods are compared on the same test examples, each at its largest budget. Among many pairs, "
        "some differ by luck alone, so a lead counts only if it survives Holm's correction for all the pairs of its "
        f"size. Past {MOST_METHODS_FOR_ALL_PAIRS} methods, only the best is set against the rest.",
        Matrix(
            f"The lead of the row's method over the column's, in points of {metric}.", dict(reversed(places.items()))
        ),
    ]
    frame = paired_tests(study).assign(finding=[_FINDINGS[_finding(row)] for row in tests])
    frame = frame.sort_values(["dataset", "size"], ascending=[True, False], kind="stable")
    caption = "All the paired tests. The intervals and the first p are for one pair alone, without the correction."
    return Section(
        "Paired tests",
        [
            *blocks,
            _tests_table(
                study, "paired_tests", caption, frame, Field("finding", "Finding"), Field("different", "Different")
            ),
        ],
    )


def _finding(row: Comparison) -> Finding:
    if row.different:
        return "better"
    return "unsure" if row.p < LEVEL else "level"


def _pairing(row: Comparison, metric: str) -> Pairing:
    lead = f"{format_points(row.difference)} points ({format_points(row.low)} to {format_points(row.high)})"
    sentence = {
        "better": f"{row.first} has a higher {metric} than {row.second}: {lead}.",
        "unsure": f"{row.first} may be ahead of {row.second}, by {lead}. Among so many pairs, that could be luck.",
        "level": f"No difference is shown between {row.first} and {row.second}: {lead}.",
    }[_finding(row)]
    return Pairing(
        row.first,
        row.second,
        format_points(row.difference),
        _finding(row),
        f"{sentence} Corrected p: {format_p(row.p_adjusted)}.",
    )


def shortcut(study: Study) -> Section | None:
    if not len(tests := control_tests(study)):
        return None
    control = study.config["control"]
    blocks: list[Block] = [
        f"The control {control} uses only a shortcut. A method that does not beat it may have learnt nothing more. "
        "A small test set can also hide a real lead: the interval shows how large that could be."
    ]
    by_size = grouped(control_comparisons(study), lambda row: (row.dataset, row.size))
    lists = [
        {"dataset": dataset, "size": size} | named_by_standing(rows, 40) for (dataset, size), rows in by_size.items()
    ]
    summary = table_of(
        study,
        "shortcut_by_size",
        f"Which methods beat {control}. The two close kinds could well change places under another seed.",
        pd.DataFrame(lists),
        Field(Standing.BEATS, "Clearly beat it"),
        Field(Standing.NARROWLY, "Beat it, but close"),
        Field(Standing.CLOSE, "Too close to call"),
        Field(Standing.WORSE, "Worse"),
        folded=False,
    )
    caption = "Each method against the control, with Holm's correction over all methods and sizes."
    details = _tests_table(study, "shortcut_check", caption, tests, Field("standing", "Beats it"))
    if all(row.standing is Standing.NOT_SHOWN for row in control_comparisons(study)):
        return Section("Shortcut check", [*blocks, f"No method is shown to differ from {control}.", details])
    return Section("Shortcut check", [*blocks, summary, details])


def _tests_table(study: Study, name: str, caption: str, tests: pd.DataFrame, *verdicts: Field) -> Table:
    return table_of(
        study,
        name,
        caption,
        tests,
        Field("first", "Method"),
        Field("second", "Against"),
        Field("difference", "Lead in points", format_points, ("low", "high")),
        Field("p", "p", format_p),
        Field("p_adjusted", "Corrected p", format_p),
        *verdicts,
    )
