"""The report's section on the paper's claims."""

from functools import partial

import matplotlib.figure
import pandas as pd

from bench_core import Study, report
from bench_core.report import Field, Figure, Palette, Section, Table, table_of
from bench_papers.sureka_guha.claims import judge_claims, ratio_range, spectral_leads
from bench_papers.sureka_guha.methods import (
    EXACT,
    LIMITED_SEARCHES,
    ON_DEVICE,
    ORBITS,
    SPECTRAL,
    SPECTRAL_LC,
    list_methods,
)
from bench_papers.sureka_guha.speedups import COMPILED, LEARNER, LIBRARY, SAMPLER, SEARCH, SOLVER, speedup_table

MOST_PANELS = 6
RIVALS = {
    LIBRARY: (SPECTRAL_LC, "s"),
    COMPILED: (SPECTRAL_LC, "o"),
    LEARNER: (SPECTRAL, "D"),
    SAMPLER: (ORBITS, "^"),
    SEARCH: (LIMITED_SEARCHES[0], "P"),
    SOLVER: (EXACT, "v"),
}
"""Each with the method whose colour it takes, and a marker."""


def claims_section(study: Study) -> Section | None:
    """For a run with a GBS classifier, or with the paper's spectral method. The paper asks no labelled question."""
    if any(study.point(key).facts.get("labelled") for key in study.finished["point"].unique()):
        return None
    methods = list_methods(study)
    devices = [*methods.index[methods["classifier"].isin(ON_DEVICE)]]
    if not devices and not SPECTRAL.among(methods):
        return None
    findings = judge_claims(study)
    several = study.results["dataset"].nunique() > 1
    blocks: list[str | Table | Figure] = [
        "Sureka and Guha (arXiv:2402.03524) make three claims. Each is judged here from this run alone, with the "
        "methods as they published them. They give no graph distribution, and another one may change a verdict.",
        *(f"{f'On {each.dataset}: ' * several}{each.claim}: {each.verdict}. {each.reason}" for each in findings),
        Table("claims", "The verdicts.", pd.DataFrame(findings).rename(columns=str.capitalize), folded=True),
    ]
    if len(leads := spectral_leads(study)):
        blocks.append(_leads_table(study, leads))
    if len(speedups := speedup_table(study, devices)):
        blocks += _speedup_blocks(study, speedups)
    return Section("The paper's claims", blocks)


def _leads_table(study: Study, leads: pd.DataFrame) -> Table:
    return table_of(
        study,
        "claims_spectral",
        "Spectral against the four other methods, on the test pairs of all sizes together. The published kernels give "
        "one number a pair. The published forms and ours are each corrected by Holm's method.",
        leads.sort_values(["dataset", "published"], ascending=[True, False]),
        Field("rival", "Rival"),
        Field("published", "As published"),
        Field("accuracy", "Its accuracy", report.format_percent),
        Field("spectral", "Spectral's", report.format_percent),
        Field("lead", "Spectral's lead, points", report.format_points, ("low", "high")),
        Field("p", "Adjusted p", report.format_p),
        folded=False,
    )


def _speedup_blocks(study: Study, speedups: pd.DataFrame) -> list[str | Table | Figure]:
    raced = speedups.dropna(subset="ratio")
    if raced.empty:
        return ["At no size do a GBS classifier and a rival both beat chance, with undisturbed times to compare."]
    ranges = [
        f"{ratio_range(ratios)} for {rival}"
        for rival in RIVALS
        if len(ratios := raced.loc[raced["rival"] == rival, "ratio"])
    ]
    peaks = [*map(report.format_ratio, raced.groupby("rival")["best_ratio"].max().reindex([*RIVALS]).dropna())]
    return [
        "Now the device runs whichever GBS classifier serves it best, and meets each rival at the best accuracy that "
        f"both reach. The rival's time over the device's modelled time is {report.join_words(ranges)}. "
        "Below 1×, the rival is sooner. Taking instead the size and the accuracy that flatter the device most gives "
        f"{report.join_words(peaks)}, in the same order.",
        Figure(
            "claims_speedup",
            "The modelled device's lead at the best accuracy that both sides reach. A size is missing where one side "
            "does not beat chance.",
            partial(_draw, raced, study.size_label),
            inches=(9, 3.6),
        ),
        table_of(
            study,
            "claims_speedup",
            "The times behind the figure. Budgets are chosen without the labels that score them. The library's time "
            "is extrapolated along a line, from a few measured trials. All times are per input in a batch.",
            speedups,
            Field("rival", "Rival"),
            Field("target", "Accuracy", report.format_percent),
            Field("device_method", "Device's method"),
            Field("shots", "Shots"),
            Field("device_seconds", "Device, modelled", report.format_seconds),
            Field("rival_method", "Rival's method"),
            Field("rival_seconds", "Rival's time", report.format_seconds),
            Field("rival_basis", "Which is"),
            Field("ratio", "Ratio", report.format_ratio),
            Field("best_ratio", "At any accuracy", report.format_ratio),
        ),
    ]


def _draw(raced: pd.DataFrame, size_label: str, figure: matplotlib.figure.Figure, palette: Palette) -> None:
    places = list(raced.groupby(["dataset", "host"]))[:MOST_PANELS]
    for axes, (place, rows) in zip(report.panels(figure, len(places), columns=3), places, strict=True):
        axes.axhspan(100, 1000, color="#DDDDDD", linewidth=0, label="the paper's claim")
        axes.axhline(1, color="black", linewidth=0.8)
        for rival, (form, marker) in RIVALS.items():
            if len(own := rows[rows["rival"] == rival]):
                look = palette.line(form.classifier, modelled=True)
                look.update(marker=marker, label=rival, gid=None)
                axes.plot(own["size"], own["ratio"], **look)
        report.log_axis(axes.yaxis)
        report.size_axis(axes.xaxis, raced["size"])
        if len(places) > 1:
            axes.set_title(", ".join(place) if raced["host"].nunique() > 1 else place[0])
    report.label_panels(figure, size_label, "rival's time / device's modelled time")
    report.legend(figure)
