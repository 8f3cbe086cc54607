"""What each method is."""

import pandas as pd

from bench_core.analysis.evidence import gather, grouped
from bench_core.report.answer.reading import glossary
from bench_core.report.blocks import Section, Table
from bench_core.store.study import Study

TERMS = (
    "A method is a classifier with one choice of settings, whose name is in brackets. Its budget, if it has one, is "
    "how much work it may spend on a decision: more is slower, and usually more accurate."
)


def described(study: Study) -> Section | None:
    summaries, rows = study.provenance.get("summaries", {}).get("classifiers", {}), []
    for name, methods in grouped(gather(study), lambda method: method.key.classifier).items():
        budgets = [budget for method in methods for budget in method.budgets if budget]
        variants = dict.fromkeys(method.key.variant.partition(",")[0] for method in methods)
        rows.append(
            {
                "Classifier": name,
                "What it is": summaries.get(name) or None,
                "Variants": ", ".join(each for each in variants if each and "=" not in each) or None,
                "Least budget": min(budgets, default=None),
                "Most budget": max(budgets, default=None),
                "Unit": methods[0].unit or None,
            }
        )
    if not rows:
        return None
    frame = pd.DataFrame(rows).astype({"Least budget": "Int64", "Most budget": "Int64"})
    table = Table(
        "methods",
        "The classifiers of this run.",
        frame.dropna(axis="columns", how="all"),
        not_in_latex=["Variants", "Least budget", "Most budget", "Unit"],
    )
    return Section("The methods", [" ".join([TERMS, *glossary(study)]), table])
