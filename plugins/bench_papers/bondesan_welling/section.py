"""Table 1 of Bondesan and Welling's supplement beside our results, when the data is SyntheticControl."""

import math
from dataclasses import asdict
from functools import partial
from typing import Any

import matplotlib.figure
import pandas as pd

from bench_core import Study, report
from bench_core.report import Field, Figure, Palette, Section, Table, table_of
from bench_papers.bondesan_welling import claims
from bench_papers.verdicts import Verdict
from bench_series.sections.fractions import draw_method
from bench_series.sections.scores import by_masks, datasets, spread_table, summarised, with_mean
from bench_series.settings import BnnSettings, PnnSettings

FRACTIONS = (1.0, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1)
TABLE_1 = pd.DataFrame(
    {
        "bnn": (94, 84.66, 80.66, 77.33, 74.99, 68.33, 68.33, 66.33, 38.99, 28.33),
        "pnn": (94, 93.33, 91.00, 89.00, 82.33, 75.99, 72.66, 66.99, 42.33, 36.00),
        "spnn": (95, 93.00, 91.33, 86.66, 82.00, 74.33, 72.33, 66.66, 41.66, 40.33),
    },
    index=FRACTIONS,
)
TABLE_1_SPREAD = pd.DataFrame(
    {
        "bnn": (None, 0.47, 3.68, 6.02, 7.87, 6.85, 5.44, 5.25, 8.04, 8.18),
        "pnn": (None, 1.69, 2.82, 2.16, 5.31, 8.49, 3.68, 4.55, 5.25, 5.35),
        "spnn": (None, 2.82, 2.05, 1.25, 2.94, 11.12, 4.11, 5.44, 4.78, 8.05),
    },
    index=FRACTIONS,
)
_PAPERS_BNN = BnnSettings(input="packed")
_PROTOCOL = {name: value for name, value in asdict(PnnSettings()).items() if name not in ("budgets", "device")}


def section(study: Study) -> Section | None:
    blocks: list[str | Figure | Table] = []
    for _, suffix, all_rows in datasets(study):
        rows = all_rows[all_rows["size"].isin(FRACTIONS)]
        done = rows[rows["classifier"].isin(TABLE_1.columns)].dropna(subset="accuracy")
        if done.empty or not _is_synthetic_control(study, done["point"].iloc[0]):
            continue
        firsts = done.drop_duplicates("method")
        settings = {row.method: study.cell(row.cell).settings for row in firsts.itertuples()}
        # The first variant of each network stands for it, and the paper's BNN is the one on packed input.
        candidates = firsts[
            [settings[method].get("input", _PAPERS_BNN.input) == _PAPERS_BNN.input for method in firsts["method"]]
        ]
        networks = dict(candidates.drop_duplicates("classifier")[["classifier", "method"]].itertuples(index=False))
        if not networks:
            continue
        scores = by_masks(rows)
        blocks += _claim(study, scores, networks, suffix)
        blocks.append(_departures({method: settings[method] for method in networks.values()}))
        if rows["size"].nunique() > 1:
            caption = "Our accuracies, with bars that span the pairs of masks, over the paper's mean and spread."
            blocks.append(Figure(f"paper_table{suffix}", caption, partial(_draw, rows, networks), (9, 3.2)))
        blocks.append(_table(scores, networks, suffix))
    return Section("Bondesan and Welling's Table 1", blocks) if blocks else None


def _is_synthetic_control(study: Study, key: str) -> bool:
    point = study.point(key)
    named = point.name.lower().replace("_", "").startswith("syntheticcontrol")
    return named and (point.train_count, len(point.labels), point.facts.get("length")) == (300, 300, 60)


def _claim(study: Study, scores: pd.DataFrame, networks: dict[str, str], suffix: str) -> list[str | Table]:
    statement = (
        "The paper claims that PNN and SPNN are alike, and that both are above BNN once observations are missing."
    )
    if len(networks) < len(TABLE_1.columns):
        return [f"{statement} Testing that takes results for pnn, spnn and bnn on packed input."]
    bnn, pnn, spnn = (networks[name] for name in TABLE_1.columns)
    claimed = [claims.alike(scores, pnn, spnn), claims.above(scores, pnn, bnn), claims.above(scores, spnn, bnn)]
    rivals = [method for method in scores if method not in (bnn, pnn, spnn)]
    others = [claims.above(scores, pnn, rival) for rival in rivals]
    unbeaten = [rival for rival, finding in zip(rivals, others, strict=True) if finding.verdict != Verdict.HELD]
    frame = pd.DataFrame(claimed + others).assign(claimed=[True] * len(claimed) + [False] * len(others))
    caption = (
        "Mean paired differences with 95% intervals over the pairs of masks, for this one test set. Alike means "
        f"that the interval lies within ±{100 * claims.ALIKE_WITHIN:g} points, a margin of our choosing."
    )
    fields = [Field("statement", "Statement"), Field("claimed", "Claimed")]
    fields += [Field("lead", "Lead in points", report.format_points, ("low", "high")), Field("masks", "Pairs of masks")]
    return [
        f"{statement} In this run, the claim is: {claims.overall(claimed)}.",
        *([f"Beyond that claim, {pnn} is not shown to be above {report.join_words(unbeaten)}."] if unbeaten else []),
        table_of(study, f"paper_claim{suffix}", caption, frame, *fields, Field("verdict", "Verdict"), folded=False),
    ]


def _departures(settings: dict[str, dict[str, Any]]) -> str:
    changed = {
        method: [f"{name}={own[name]}" for name, value in _PROTOCOL.items() if own.get(name, value) != value]
        for method, own in settings.items()
    }
    listed = [f"{method} has {report.join_words(changes)}" for method, changes in changed.items() if changes]
    if not listed:
        return "The networks were trained with the paper's settings."
    return f"Training differs from the paper's: {'; '.join(listed)}."


def _table(scores: pd.DataFrame, networks: dict[str, str], suffix: str) -> Table:
    groups = with_mean(scores)
    fractions = list(scores.index.unique("size"))
    columns = {}
    for name, method in networks.items():
        means, spreads = TABLE_1.loc[fractions, name] / 100, TABLE_1_SPREAD.loc[fractions, name] / 100
        printed = {"mean": [*means, means.mean()], "spread": [*spreads, math.nan]}
        columns[f"{name.upper()}, paper"] = {part: values[: len(groups)] for part, values in printed.items()}
        columns[f"{method}, ours"] = summarised(groups, method)
    caption = "Accuracy in per cent, with its spread over masks. The paper's figures are quoted from its Table 1."
    return spread_table(f"paper_table{suffix}", caption, list(groups), columns)


def _draw(rows: pd.DataFrame, networks: dict[str, str], figure: matplotlib.figure.Figure, palette: Palette) -> None:
    for axes, (name, method) in zip(report.panels(figure, len(networks)), networks.items(), strict=True):
        mean, spread = TABLE_1[name] / 100, TABLE_1_SPREAD[name].fillna(0) / 100
        axes.fill_between(FRACTIONS, mean - spread, mean + spread, color="grey", alpha=0.2, linewidth=0)
        axes.plot(FRACTIONS, mean, color="grey", label="Table 1")
        draw_method(axes, rows[rows["method"] == method], palette)
        axes.set_title(name.upper())
        report.percent_axis(axes.yaxis)
    report.label_panels(figure, "Kept fraction", "Accuracy")
    report.legend(figure)
