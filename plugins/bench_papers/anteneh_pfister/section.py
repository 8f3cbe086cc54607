"""Their accuracies beside ours, ours on shuffled vertices, and the control's."""

from typing import NamedTuple

import pandas as pd

from bench_core import Study
from bench_core.analysis import accuracy_table, method_name
from bench_core.report import Section, Table, join_words
from bench_photonics.settings import ClickSettings


class Published(NamedTuple):
    graphs: int
    mu: float
    nu: float


PUBLISHED = {
    "AIDS": Published(1723, 0.995, 0.987),
    "BZR_MD": Published(257, 0.588, 0.617),
    "COX2_MD": Published(118, 0.513, 0.502),
    "ENZYMES": Published(204, 0.198, 0.418),
    "ER_MD": Published(357, 0.688, 0.692),
    "Fingerprint": Published(1080, 0.636, 0.655),
    "IMDB-BINARY": Published(806, 0.673, 0.614),
    "MUTAG": Published(179, 0.814, 0.859),
    "NCI1": Published(1853, 0.591, 0.570),
    "PROTEINS": Published(515, 0.631, 0.634),
    "PTC_FM": Published(284, 0.592, 0.575),
}
"""From the authors' public logs."""
FORMS = {"mu": ClickSettings(features="mu", budgets=(6000,)), "nu": ClickSettings(features="nu", budgets=(15000,))}
SAME_SET = 0.02
"""By how much the number of graphs may differ from theirs."""


def section(study: Study) -> Section | None:
    """For a run of their feature maps, as published, on their choice of graphs."""
    clicks = study.finished[study.finished["classifier"] == "gbs_clicks"]
    scores = accuracy_table(study).query("final").set_index(["dataset", "method"])
    rows: dict[str, dict[str, object]] = {}
    apart = []
    for (dataset, variant), cells in clicks.groupby(["dataset", "variant"], sort=False):
        settings, size = study.cell(cells["cell"].iloc[0]).settings, int(cells["size"].iloc[0])
        form, settings["budgets"] = settings["features"], tuple(settings["budgets"])
        is_theirs = dataset in PUBLISHED and abs(size / PUBLISHED[dataset].graphs - 1) < SAME_SET
        if not is_theirs or ClickSettings(**settings) != FORMS[form]:
            continue
        ours, theirs = scores.loc[dataset, method_name("gbs_clicks", variant)], getattr(PUBLISHED[dataset], form)
        row = rows.setdefault(dataset, {"Dataset": dataset, "Graphs": size})
        row |= {
            f"{form}, published": theirs,
            f"{form}, ours": ours["accuracy"],
            f"{form}, shuffled": cells["shuffled"].mean(),
        }
        if not ours["low"] <= theirs <= ours["high"]:
            apart.append(f"{form} on {dataset}")
    if not rows:
        return None
    frame, control = pd.DataFrame(rows.values()), study.config.get("control")
    frame[f"Control, {control}"] = [scores["accuracy"].get((dataset, control)) for dataset in rows]
    frame = frame.dropna(axis="columns", how="all")
    caption = (
        "Accuracy in per cent. 'Published' is reported by Anteneh and Pfister; 'shuffled' is ours with the vertices in "
        "a random order."
    )
    verdict = (
        f"The published figure lies outside our 95% interval for {join_words(apart)}."
        if apart
        else "Every published figure lies within our 95% interval."
    )
    table = Table("gbs_kernels", caption, frame, dict.fromkeys(frame.columns[2:], lambda share: f"{100 * share:.1f}"))
    return Section("The published GBS kernels", [verdict, table])
