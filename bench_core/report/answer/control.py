"""The shortcut check: how each method stands to the suite's control."""

from collections.abc import Iterator

from bench_core.analysis.comparison import Comparison, Standing, control_comparisons
from bench_core.analysis.evidence import grouped
from bench_core.report.formats import format_points, format_size, join_words
from bench_core.report.views import View
from bench_core.store.study import Study

MOST_NAMES = 6


def sentences(study: Study, view: View) -> Iterator[str]:
    if not (control := study.config.get("control")):
        return
    tests = [row for row in control_comparisons(study) if row.dataset == view.dataset]
    if not tests:
        if any(row.key.classifier != control for row in view.scores):
            yield f"There is no shortcut check, as the control {control} has no result to compare with."
        return
    size = max(row.size for row in tests)
    names = named_by_standing([row for row in tests if row.size == size], MOST_NAMES)
    opening = f"Shortcut check at size {format_size(size)}"
    if Standing.BEATS in names:
        yield f"{opening}: the control {control} is clearly beaten by {names[Standing.BEATS]}."
    else:
        clearly = "clearly " if Standing.NARROWLY in names else ""
        yield f"{opening}: no method is {clearly}shown to beat the control {control}."
    for standing, words in (
        (Standing.NARROWLY, "Beating it, but close"),
        (Standing.CLOSE, "Too close to call"),
        (Standing.NOT_SHOWN, "Not shown to beat it"),
        (Standing.WORSE, "Worse than it"),
    ):
        if standing in names:
            yield f"{words}: {names[standing]}."
    beaters = {row.first for row in tests if row.beats and row.size == size}
    elsewhere = grouped((row for row in tests if row.beats and row.first not in beaters), lambda row: row.first)
    if elsewhere:
        yield f"At other sizes it is also beaten by {join_words(elsewhere, MOST_NAMES)}."


def named_by_standing(tests: list[Comparison], most: int) -> dict[Standing, str]:
    """The methods of one size, the best first. An open case comes with the lead that the data could still hide."""
    ranked = sorted(tests, key=lambda row: -row.difference if row.different else -row.high)
    return {
        standing: join_words(map(_named, rows), most)
        for standing, rows in grouped(ranked, lambda row: row.standing).items()
    }


def _named(row: Comparison) -> str:
    if row.different:
        return row.first
    return (
        f"{row.first} (a lead of up to {format_points(row.high)} points)" if row.high > 0 else f"{row.first} (no lead)"
    )
