"""The three claims of Sureka and Guha (arXiv:2402.03524), each judged from a run."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from bench_core import Study
from bench_core.analysis import LEVEL, accuracy_table, holm, paired_test, time_table, time_to_target
from bench_core.report import format_percent, format_points, format_ratio, join_words
from bench_papers.sureka_guha.methods import FOUR_METHODS, GBS, SPECTRAL, SPECTRAL_LC, list_methods
from bench_papers.sureka_guha.speedups import LIBRARY, speedup_table
from bench_papers.verdicts import Verdict

PAPERS_ACCURACY = 0.97
PAPERS_LEAST_SPEEDUP = 100


class Finding(NamedTuple):
    dataset: str
    claim: str
    verdict: Verdict
    reason: str


def judge_claims(study: Study) -> list[Finding]:
    """Three findings for each dataset. Where several variants follow the paper, the best of them speaks for it."""
    methods, leads = list_methods(study), spectral_leads(study)
    finishes = time_to_target(study, [PAPERS_ACCURACY])
    accuracy = accuracy_table(study)
    speedups = speedup_table(study, GBS.among(methods), (PAPERS_ACCURACY,))
    device = time_table(study, "modelled")
    modelled = set(device.loc[device["method"].isin(GBS.among(methods)), "dataset"])
    findings = []
    for dataset in study.results["dataset"].unique():
        own_leads, own_finishes, own_accuracy, own_speedups = (
            each[each["dataset"] == dataset] for each in (leads, finishes, accuracy, speedups)
        )
        speed = _speed(methods, own_finishes, own_speedups, dataset in modelled)
        findings += [
            Finding(dataset, "Spectral beats the four other classical methods", *_spectral(own_leads)),
            Finding(dataset, "Voting reaches 97%", *_voting(methods, own_finishes, own_accuracy)),
            Finding(dataset, "The device is 100 to 1000 times as fast", *speed),
        ]
    return findings


def spectral_leads(study: Study) -> pd.DataFrame:
    """Paired tests of the paper's spectral method against each variant of the four others, over all shared sizes."""
    methods = list_methods(study)
    rows = []
    for dataset, cells in study.finished.groupby("dataset"):
        for spectral in SPECTRAL.among(methods)[:1]:
            ours = _cells_of(cells, methods.loc[spectral])
            for form in FOUR_METHODS:
                for rival in methods.index[methods["classifier"] == form.classifier]:
                    both = ours.merge(_cells_of(cells, methods.loc[rival]), on=["size", "seed", "point"])
                    if len(both):
                        literal = rival in form.among(methods)
                        rows.append((dataset, form.classifier, rival, literal, *_pooled_test(study, both)))
    columns = ["dataset", "classifier", "rival", "published", "spectral", "accuracy", "lead", "low", "high", "p"]
    table = pd.DataFrame(rows, columns=columns).astype({"published": bool, "p": float})
    return table.assign(p=table.groupby(["dataset", "published"])["p"].transform(holm))


def _cells_of(cells: pd.DataFrame, method: pd.Series) -> pd.DataFrame:
    own = (cells["classifier"] == method["classifier"]) & (cells["variant"] == method["variant"])
    return cells.loc[own, ["size", "seed", "point", "cell"]]


def _pooled_test(study: Study, both: pd.DataFrame) -> tuple[float, ...]:
    parts = []
    sizes, ranks = np.unique(both["size"], return_inverse=True)
    for row, rank in zip(both.itertuples(), ranks, strict=True):
        point = study.point(row.point)
        right = [study.cell(key).predictions[-1] == point.labels for key in (row.cell_x, row.cell_y)]
        parts.append([*right, point.groups.astype(np.int64) * len(sizes) + rank, np.full(len(point.labels), row.seed)])
    first, second, groups, seeds = map(np.concatenate, zip(*parts, strict=True))
    lead, p = paired_test(first, second, groups, seeds)
    return first.mean(), second.mean(), lead.value, lead.low, lead.high, p


def _spectral(leads: pd.DataFrame) -> tuple[Verdict, str]:
    literal = leads[leads["published"]]
    if len(behind := literal[(literal["lead"] < 0) & (literal["p"] < LEVEL)]):
        return Verdict.NOT_HELD, f"Over all sizes, spectral is significantly behind {join_words(behind['rival'])}."
    if missing := sorted({form.classifier for form in FOUR_METHODS} - set(literal["classifier"])):
        return Verdict.NOT_RUN, f"It needs spectral beside {join_words(missing)}, in their published forms."
    if len(level := literal[literal["p"] >= LEVEL]):
        bounds = (f"{row.rival} (at most {format_points(row.high)} points)" for row in level.itertuples())
        return Verdict.UNDECIDED, f"Over all sizes, spectral is not shown to lead {join_words(bounds)}."
    return Verdict.HELD, "Over all sizes, spectral is significantly ahead of all four in their published forms."


def _voting(methods: pd.DataFrame, finishes: pd.DataFrame, accuracy: pd.DataFrame) -> tuple[Verdict, str]:
    sentences, missing = [], []
    is_refuted = is_open = False
    for form in (SPECTRAL_LC, GBS):
        classifier, names = form.classifier, form.among(methods)
        own = finishes[finishes["method"].isin(names)]
        by_size = own.groupby("size")["reached"].any()
        if by_size.empty:
            missing.append(classifier)
            continue
        scores = accuracy[accuracy["method"].isin(names) & accuracy["final"]]
        best = scores.loc[scores["accuracy"].idxmax()]
        is_refuted |= (own["certain"] & ~own["reached"]).groupby(own["size"]).all().any()
        is_open |= not (own["certain"] & own["reached"]).groupby(own["size"]).any().all()
        sentences.append(
            f"As published, {classifier} reaches it at {by_size.sum()} of {len(by_size)} sizes; "
            f"at a budget of {best['budget']:,} its best is {format_percent(best['accuracy'])}, "
            f"at size {best['size']:g}."
        )
    if is_refuted:
        return Verdict.NOT_HELD, " ".join(sentences)
    if missing:
        return Verdict.NOT_RUN, " ".join([*sentences, f"It needs {join_words(missing)} as published."])
    if is_open:
        return Verdict.UNDECIDED, " ".join([*sentences, "At some size, an interval includes 97%."])
    return Verdict.HELD, " ".join(sentences)


def _speed(
    methods: pd.DataFrame, finishes: pd.DataFrame, speedups: pd.DataFrame, is_modelled: bool
) -> tuple[Verdict, str]:
    if not (is_modelled and SPECTRAL_LC.having(engine="library").among(methods)):
        return Verdict.NOT_RUN, "It needs gbs as published, its runtime model, and spectral_lc with engine=library."
    reached = finishes[finishes["reached"]]
    gbs, rival = (set(reached.loc[reached["method"].isin(form.among(methods)), "size"]) for form in (GBS, SPECTRAL_LC))
    timed = speedups[speedups["rival"] == LIBRARY].dropna(subset="ratio")
    is_refuted = (timed["ratio"] < PAPERS_LEAST_SPEEDUP).any()
    if not is_refuted and (gbs & rival) - set(timed["size"]):
        return Verdict.UNDECIDED, "Where both sides reach 97%, a timing is disturbed or absent. Try rerun=true."
    if timed.empty:
        reason = "The paper compares the times in which gbs and spectral_lc reach 97%, and at no size do both reach it."
        return Verdict.NOT_TESTABLE, reason
    reason = (
        f"Both sides reach 97% at {len(gbs & rival)} of {finishes['size'].nunique()} sizes. There the library-speed "
        f"baseline, by extrapolation, takes {ratio_range(timed['ratio'])} the device's modelled time."
    )
    return Verdict.NOT_HELD if is_refuted else Verdict.HELD, reason


def ratio_range(ratios: Iterable[float]) -> str:
    """Such as "2× to 40×"."""
    ordered = sorted(ratios)
    return " to ".join(dict.fromkeys(map(format_ratio, (ordered[0], ordered[-1]))))
