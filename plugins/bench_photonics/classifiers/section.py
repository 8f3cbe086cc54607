"""The report's section on recorded shots."""

from functools import partial
from typing import Any

import matplotlib.figure
import numpy as np
import pandas as pd

from bench_core import Study
from bench_core.analysis import LEVEL, accuracy_table
from bench_core.report import (
    Field,
    Figure,
    Notice,
    Palette,
    Section,
    Table,
    format_p,
    format_percent,
    join_words,
    legend,
    log_axis,
    metric_heading,
    table_of,
)

MOST_FIGURES = 4


def recorded_section(study: Study) -> Section | None:
    rows = study.finished.drop_duplicates(["dataset", "size", "classifier", "variant"])
    rows = rows[(rows["classifier"] == "gbs_orbit") & rows["variant"].str.endswith("recorded")]
    if rows.empty:
        return None
    blocks: list[str | Table | Figure] = [_side_by_side(study)]
    tests = []
    for number, row in enumerate(rows.itertuples()):
        fit, name = study.cell(row.cell).details[0]["fit"], f"gbs_orbit ({row.variant})"
        blocks.append(_verdict(fit, f"The shots of {name} on {row.dataset}"))
        tests += [
            {"dataset": row.dataset, "size": row.size, "method": name, "test": test, "p": p}
            for test, p in fit["p"].items()
        ]
        if number < MOST_FIGURES:
            caption = (
                f"Photons in a shot, over all graphs of {row.dataset}: recorded, and simulated for the modelled device."
            )
            blocks.append(Figure(f"recorded_photons {row.dataset}", caption, partial(_draw, fit), (6.5, 3.0)))
    caption = (
        "Each graph's recorded shots against as many from the modelled device, with Holm's correction over the tests."
    )
    fields = Field("method", "Method"), Field("test", "Test of"), Field("p", "Corrected p", format_p)
    return Section(
        "Recorded shots",
        [*blocks, table_of(study, "recorded_fit", caption, pd.DataFrame(tests), *fields, folded=False)],
    )


def _side_by_side(study: Study) -> Table:
    scores = accuracy_table(study).query("classifier == 'gbs_orbit'")
    return table_of(
        study,
        "recorded_scores",
        "The same classifier on recorded and on simulated shots, at every budget that the recording allows.",
        scores.sort_values(["dataset", "size", "budget", "method"]),
        Field("budget", "Shots"),
        Field("method", "Method"),
        Field("accuracy", metric_heading(study), format_percent, ("low", "high")),
        folded=False,
    )


def _verdict(fit: dict[str, Any], subject: str) -> str:
    recorded, modelled = fit["means"]
    means = (
        f"Over {fit['shots']:,} shots they hold a mean of {recorded:.4g} photons, and the model's hold {modelled:.4g}."
    )
    if failed := [test for test, p in fit["p"].items() if p < LEVEL]:
        return Notice(f"{subject} do not fit the modelled device, in the {join_words(failed)}. {means}")
    return f"{subject} are not shown to differ from the modelled device's. {means}"


def _draw(fit: dict[str, Any], figure: matplotlib.figure.Figure, palette: Palette) -> None:
    axes = figure.subplots()
    recorded, modelled = (np.where(shares, shares, np.nan)[:-1] for shares in np.array(fit["totals"]))
    axes.plot(recorded, "o", color="black", label="Recorded")
    axes.plot(modelled, "o", color=palette.colour("gbs_orbit"), mfc="none", ms=9, label="Modelled")
    axes.set(xlabel="Photons in a shot", ylabel="Share of the shots")
    axes.locator_params(axis="x", integer=True)
    log_axis(axes.yaxis)
    legend(figure)
