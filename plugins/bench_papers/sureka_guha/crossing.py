"""Where the device's time crosses that of the best classical sampler, and what a signed encoding gains."""

from functools import partial
from typing import Any

import matplotlib.figure
import pandas as pd

from bench_core import Study, report
from bench_core.analysis import LEVEL, paired_tests, time_table
from bench_core.report import Field, Figure, Palette, Section, table_of
from bench_papers.sureka_guha.methods import ORBITS, list_methods

MATRIX = ("encoding", "shift", "displacement")
SIGNED, PLAIN = "signed", "non-negative"
PLACE = ["dataset", "size", "method"]


def crossing_section(study: Study) -> Section | None:
    """For a run of `gbs_orbit` with a signed matrix, and with the adjacency matrix under the same other settings."""
    if (frame := crossing_table(study)).empty:
        return None
    caption = (
        "How many times sooner the modelled device decides than our samplers do, at the same shots. The device is "
        "ahead above the dotted line. Closed walks sample a non-negative matrix, and the chain rule a signed one."
    )
    table = table_of(
        study,
        "device_crossing",
        "The numbers of that figure, with what the signed matrix gains over the non-negative one in a paired test.",
        frame,
        Field("squeezing_db", "Squeezing, dB", report.format_number),
        Field("matrix", "Matrix"),
        Field("budget", "Shots"),
        Field("seconds", "Measured", report.format_seconds),
        Field("seconds_device", "Modelled", report.format_seconds),
        Field("ratio", "Device sooner by", report.format_ratio),
        Field("accuracy", "Accuracy", report.format_percent),
        Field("difference", "Gain in points", report.format_points, ("low", "high")),
        Field("p_adjusted", "Corrected p", report.format_p),
    )
    shown = frame[frame["dataset"] == frame["dataset"].iloc[0]]
    figure = Figure("device_crossing", caption, partial(_draw, shown, study.size_label), (9.0, 3.4))
    return Section("The device against the best sampler", [" ".join(_sentences(frame)), figure, table])


def crossing_table(study: Study) -> pd.DataFrame:
    methods = list_methods(study)
    orbits = {name: methods.loc[name, "settings"] for name in ORBITS.among(methods)}
    signed = [name for name, each in orbits.items() if each.get("encoding") == "laplacian" or each.get("shift", 0) < 0]
    plain = [
        name for name, each in orbits.items() if not any(each.get(key) not in (None, 0, "adjacency") for key in MATRIX)
    ]
    twins = [(one, other) for one in signed for other in plain if _rest(orbits[one]) == _rest(orbits[other])]
    pairs = [pair for pair in twins if len({orbits[name]["squeezing_db"] for name in pair}) == 1]
    if not pairs:
        return pd.DataFrame()
    kinds = {name: kind for pair in twins for name, kind in zip(pair, (SIGNED, PLAIN), strict=True)}
    measured, modelled = (
        time_table(study, clock).query("final and not disturbed") for clock in ("measured", "modelled")
    )
    frame = measured.merge(modelled[[*PLACE, "host", "seconds"]], on=[*PLACE, "host"], suffixes=("", "_device"))
    frame = frame[frame["method"].isin(kinds)].drop(columns=["low", "high"])
    tests = paired_tests(study, pairs).rename(columns={"first": "method"})
    return (
        frame.assign(
            matrix=frame["method"].map(kinds),
            squeezing_db=[orbits[name]["squeezing_db"] for name in frame["method"]],
            ratio=frame["seconds"] / frame["seconds_device"],
        )
        .merge(tests, "left", PLACE)
        .sort_values(["dataset", "size", "squeezing_db", "matrix"])
    )


def _rest(settings: dict[str, object]) -> dict[str, object]:
    return {name: value for name, value in settings.items() if name not in (*MATRIX, "squeezing_db")}


def _sentences(frame: pd.DataFrame) -> list[str]:
    sentences = []
    for matrix, rows in frame.groupby("matrix"):
        ahead, span = rows[rows["ratio"] > 1], " to ".join(map(report.format_ratio, rows["ratio"].agg(["min", "max"])))
        where = f"in {len(ahead)} of {len(rows)} cases"
        if 0 < len(ahead) < len(rows):
            where += f", the dimmest at {ahead['squeezing_db'].min():g} dB"
        sentences.append(f"With the {matrix} matrix the modelled device is sooner than our sampler {where} ({span}).")
    tests = frame.dropna(subset="difference")
    gains, losses = (tests[(tests["p_adjusted"] < LEVEL) & (sign * tests["difference"] > 0)] for sign in (1, -1))
    sentences.append(
        f"At equal squeezing, signs are shown to gain accuracy in {len(gains)} of {len(tests)} cases, and to lose it "
        f"in {len(losses)}."
    )
    largest = frame[frame["size"] == frame["size"].max()]
    best = largest.groupby("matrix")["accuracy"].max().map(report.format_percent)
    listed = report.join_words(f"{score} with the {matrix} matrix" for matrix, score in best.items())
    sentences.append(f"At the largest size, the best over all squeezings is {listed}.")
    return sentences


def _draw(frame: pd.DataFrame, size_label: str, figure: matplotlib.figure.Figure, palette: Palette) -> None:
    sizes = sorted(frame["size"].unique())
    colours = matplotlib.colormaps["viridis"].resampled(len(sizes) + 1)
    for axes, matrix in zip(report.panels(figure, 2), (PLAIN, SIGNED), strict=True):
        for size, rows in frame[frame["matrix"] == matrix].groupby("size"):
            style: dict[str, Any] = {"color": colours(sizes.index(size)), "label": f"{size_label} = {size:g}"}
            axes.plot(rows["squeezing_db"], rows["ratio"], "o--", mfc="white", **style)
        axes.axhline(1, color="#555555", linestyle=":")
        axes.set(title=f"{matrix.capitalize()} matrix", xticks=frame["squeezing_db"].unique())
    report.log_axis(axes.yaxis)
    report.label_panels(figure, "Squeezing, dB", "Measured over modelled time")
    report.legend(figure)
