"""What sets methods apart: their variants' names, how much of the data they see, and any leaning on its order."""

from collections.abc import Iterator

from bench_core.analysis.accuracy import scores
from bench_core.analysis.evidence import grouped
from bench_core.analysis.remarks import remarks
from bench_core.report.formats import format_percent, join_words
from bench_core.store.study import Study


def glossary(study: Study) -> Iterator[str]:
    """The suite's meanings of those names of variants that ran."""
    ran = {part for variant in study.results["variant"].unique() for part in variant.split(",")}
    for term, meaning in study.config.get("glossary", {}).items():
        if term in ran:
            yield f"“{term}”: {meaning.rstrip('.')}."


def what_is_read(study: Study) -> Iterator[str]:
    """Each classifier at its fullest, over the datasets."""
    rows = study.finished[study.finished["reads"] != ""]
    fullest = {name: max(own["reads"], key=len) for name, own in rows.groupby("classifier", sort=False)}
    if len(by_reading := grouped(fullest, fullest.get)) > 1:
        listed = "; ".join(f"{join_words(names, 12)}: {reads}" for reads, names in by_reading.items())
        yield f"The methods do not all read the same. {listed}."


def leaning_on_order(study: Study) -> Iterator[str]:
    """Results that fall below their own interval when the inputs are shuffled."""
    fallen = [
        f"{row.key.method} on {row.key.dataset} ({format_percent(row.accuracy)} to {format_percent(shuffled)})"
        for row in scores(study)
        if row.final and row.seeds and (shuffled := remarks(study)[row.key].shuffled) < row.low
    ]
    if fallen:
        yield (
            "These results lean on the order within an input, such as that of a graph's vertices, and fall when it is "
            f"shuffled: {join_words(fallen)}."
        )
