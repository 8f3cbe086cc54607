"""The report's section on the draws that the solver could not label."""

import pandas as pd

from bench_core import Study
from bench_core.report import Field, Notice, Section, format_number, format_percent, table_of


def undecided_section(study: Study) -> Section | None:
    points = study.finished.drop_duplicates("point")
    facts = pd.DataFrame([study.point(key).facts for key in points["point"]], index=points.index)
    if "undecided" not in facts:
        return None
    counts = facts[["draws", "undecided", "decided_steps", "step_limit"]].assign(
        undecided_steps=facts["undecided"] * facts["step_limit"]
    )
    sums = dict.fromkeys(counts, "sum") | {"step_limit": "max"}
    table = counts.groupby([points["dataset"], points["size"]]).agg(sums).reset_index()
    table["share"] = table["undecided"] / table["draws"]
    table["factor"] = (1 + table["undecided_steps"] / table["decided_steps"]) * (1 - table["share"])
    worst = table.loc[table["share"].idxmax()]
    if not worst["undecided"]:
        return Section("Undecided draws", ["The solver decided every draw, so none was left out for being hard."])
    notice = Notice(
        f"At size {worst['size']:g}, {format_percent(worst['share'])} of the draws were undecided after "
        f"{worst['step_limit']:,.0f} steps. They have no label and are left out, which flatters the solver: with them, "
        f"a draw would take it at least {worst['factor']:.2g} times as many steps, and a limited search would have no "
        "answer for any of them."
    )
    caption = "The draws of all seeds, before balancing. The last column takes an undecided draw to end at the limit."
    fields = [
        Field("draws", "Draws", "{:,.0f}".format),
        Field("undecided", "Undecided", "{:,.0f}".format),
        Field("share", "Share", format_percent),
        Field("factor", "Mean steps with them over those without, at least", lambda factor: format_number(factor, 2)),
    ]
    return Section("Undecided draws", [notice, table_of(study, "undecided", caption, table, *fields, folded=False)])
