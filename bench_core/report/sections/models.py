"""What the fitted models chose, and which classes they confuse."""

import math
from collections import Counter
from typing import Any

import pandas as pd

from bench_core.analysis.evidence import Evidence, gather, grouped
from bench_core.report.blocks import Section, Table
from bench_core.report.formats import format_number
from bench_core.report.tables import Field, table_of
from bench_core.report.views import View, views
from bench_core.store.study import Study

MOST_CHOICES = 3
MOST_CLASS_COLUMNS = 12


def tuning(study: Study) -> Section | None:
    rows = [_tuning_row(method) for method in _at_largest_size(study)]
    if not any(row["chosen"] for row in rows):
        return None
    caption = (
        "How many combinations of settings each fit tried, within its training data and as part of its time; and the "
        "values that the fits chose most often, with their counts."
    )
    fields = Field("method", "Method"), Field("tried", "Tried"), Field("chosen", "Chosen")
    return Section("Tuning", [table_of(study, "tuning", caption, pd.DataFrame(rows), *fields, folded=len(rows) > 40)])


def confusions(study: Study) -> Section | None:
    methods = grouped(_at_largest_size(study), lambda method: method.key.dataset)
    tables = [_confusion_table(study, view, methods[view.dataset]) for view in views(study)]
    return Section("Confusions", tables) if tables else None


def _at_largest_size(study: Study) -> list[Evidence]:
    by_point = grouped(gather(study), lambda method: method.key[:2])
    return [method for view in views(study) for method in by_point[view.dataset, view.size]]


def _tuning_row(method: Evidence) -> dict[str, Any]:
    fits = [details for outcome in method.outcomes for details in outcome.details]
    searches = [details["tried"] for details in fits if isinstance(details.get("tried"), dict)]
    chosen = []
    for name in dict.fromkeys(name for search in searches for name in search):
        values = Counter(_spelt(details[name]) for details in fits if name in details).most_common()
        listed = [f"{value} ({count})" if len(fits) > 1 else value for value, count in values[:MOST_CHOICES]]
        chosen.append(f"{name} = {', '.join(listed)}{', ...' if len(values) > MOST_CHOICES else ''}")
    tried = max((math.prod(search.values()) for search in searches), default=1)
    return method.key._asdict() | {"tried": tried, "chosen": "; ".join(chosen) or None}


def _spelt(value: Any) -> str:
    return format_number(value) if isinstance(value, float) else str(value)


def _confusion_table(study: Study, view: View, methods: list[Evidence]) -> Table:
    rows = []
    for method in methods:
        counts: Counter[tuple[str, str]] = sum((outcome.confusions for outcome in method.outcomes), Counter())
        rows += [(method.key.method, *pair, count) for pair, count in sorted(counts.items())]
    frame, classes = pd.DataFrame(rows), study.point(methods[0].outcomes[0].point).classes
    frame.columns = ["Method", "Class", "Answer", "Count"]
    if len(classes) <= MOST_CLASS_COLUMNS:
        wide = frame.pivot_table("Count", ["Method", "Class"], "Answer", "sum", fill_value=0)
        frame = wide.reindex(columns=classes, fill_value=0).add_prefix("Answered ").reset_index()
    caption = f"Each method's answers for each class of {view.dataset} at {view.at(view.size)}, summed over seeds."
    return Table(f"confusions{view.suffix}", caption, frame, folded=True)
