"""The report's section on squeezing and loss, after Figures 3 and 7 of Sureka and Guha (arXiv:2402.03524)."""

import math
from collections.abc import Callable
from dataclasses import fields
from functools import partial

import matplotlib.figure
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize

from bench_core import Study, report
from bench_core.analysis import accuracy_table, time_to_target, voting_table
from bench_core.report import Field, Figure, Palette, Section, Table, table_of
from bench_papers.sureka_guha.methods import ON_DEVICE, SPECTRAL_LC, list_methods
from bench_photonics.settings import Optics

PER_PAIR_CONFIDENCE = 0.98
PAPERS_LOSS_DB = 1.2
AXES = ("squeezing_db", "coupling_efficiency", "detector_efficiency", "chip_loss_db_per_cm")
MOST_PANELS = 4
POINT = ["dataset", "size", "method"]
GRID = ["family", "squeezing_db", "loss_db"]


def device_section(study: Study) -> Section | None:
    """For a run that sweeps squeezing or loss."""
    devices = device_table(study)
    settings = devices[GRID].drop_duplicates()
    if not settings["family"].duplicated().any():
        return None
    dataset = devices["dataset"].iloc[0]
    losses = settings.groupby("family", sort=False)["loss_db"].nunique()
    families = losses.index[losses == losses.max()][:MOST_PANELS]  # The others would leave holes in the grids.
    shown = devices[(devices["dataset"] == dataset) & devices["family"].isin(families)]
    largest = shown[shown["size"] == shown["size"].max()]
    where = f"{dataset} at size {largest['size'].iloc[0]:g}"
    best, worst = (largest.loc[each] for each in (largest["accuracy"].idxmax(), largest["accuracy"].idxmin()))
    blocks: list[str | Table | Figure] = [
        f"On {where}, accuracy runs from {_describe(worst)}, to {_describe(best)}.",
        _grid_figure("device_accuracy", f"Accuracy at the largest budget, on {where}.", largest, _accuracy_cell),
    ]
    finishes = time_to_target(study).drop_duplicates([*POINT, "target"])
    blocks += _budget_figures(finishes.merge(largest[[*POINT, *GRID]]), where)
    if len(voters := largest.dropna(subset="never")):
        caption = (
            f"The paper's Figure 3, over all test pairs of {where}: the shots with which a pair's own vote is right "
            f"{PER_PAIR_CONFIDENCE:.0%} of the time, as a median over the pairs whose vote leans the right way. "
            "For the others, marked never, no number of shots helps. A classifier that always gives one answer "
            "needs few shots, and is never right on half of the pairs."
        )
        blocks.append(_grid_figure("device_shots", caption, voters, _shots_cell))
    if len(modelled := _finishes(study, shown)):
        blocks.append(_time_figure(study, modelled))
    else:
        blocks.append(
            "At the loss nearest to the paper's, no modelled device reaches a target in an undisturbed timing, so "
            "there is no time to show against size."
        )
    return Section("Squeezing and loss", [*blocks, _table(study, devices)])


def device_table(study: Study) -> pd.DataFrame:
    """Accuracy and per-pair shots of each GBS method and size. A `family` differs only in squeezing and loss."""
    methods = list_methods(study)
    methods = methods[methods["classifier"].isin(ON_DEVICE)]
    scores = accuracy_table(study)
    table = scores[scores["final"] & scores["method"].isin(methods.index)].dropna(subset="accuracy")
    names = [each.name for each in fields(Optics)]
    given = [methods.loc[each, "settings"] for each in table["method"]]
    optics = [Optics(**{name: settings[name] for name in names if name in settings}) for settings in given]
    # The chip's loss grows with the modes, so each method is placed by its loss on the largest graphs.
    modes = int(table["size"].max()) if len(table) else 0
    table = table.assign(
        family=list(map(_family, table["classifier"], table["variant"], strict=True)),
        squeezing_db=[each.squeezing_db for each in optics],
        loss_db=[round(10 * math.log10(1 / max(each.transmissivity(modes), 1e-300)), 2) for each in optics],
    )
    votes = voting_table(study, PER_PAIR_CONFIDENCE)[[*POINT, "example_mean", "example_median", "never"]]
    return table.merge(votes, how="left", on=POINT).sort_values(["dataset", "size", *GRID])


def _family(classifier: str, variant: str) -> str:
    rest = [part.strip() for part in variant.split(",") if part and part.strip().partition("=")[0] not in AXES]
    return f"{classifier} ({', '.join(rest)})" if rest else classifier


def _describe(row: pd.Series) -> str:
    return (
        f"{report.format_percent(row['accuracy'])} for {row['family']} with {row['squeezing_db']:g} dB of squeezing "
        f"and {row['loss_db']:g} dB of loss"
    )


Cell = Callable[[pd.Series], tuple[float, str]]
"""A grid cell's darkness, from 0 to 1, and its text."""


def _accuracy_cell(row: pd.Series) -> tuple[float, str]:
    return Normalize(0.5, 1, clip=True)(row["accuracy"]), report.format_percent(row["accuracy"])


def _shots_cell(row: pd.Series) -> tuple[float, str]:
    shots = row["example_median"]
    return _darkness(shots), f"{report.format_number(shots, 2)}\n{row['never']:.0%} never"


def _budget_cell(row: pd.Series) -> tuple[float, str]:
    return (_darkness(row["budget"]), f"{row['budget']:,}") if row["reached"] else (0.0, "not\nreached")


def _darkness(shots: float) -> float:
    return LogNorm(1, 1e6, clip=True)(shots) if shots > 0 else 0.0


def _budget_figures(finishes: pd.DataFrame, where: str) -> list[Figure]:
    """For the target that tells the most cells apart: the highest of those that come nearest to half of them."""
    shares = finishes.groupby("target")["reached"].mean()[::-1]
    if not shares.any():
        return []
    target = (shares[shares > 0] - 0.5).abs().idxmin()
    caption = f"The smallest budget, in shots, that reaches {report.format_target(target)} on {where}."
    return [_grid_figure("device_budget", caption, finishes[finishes["target"] == target], _budget_cell)]


def _grid_figure(name: str, caption: str, rows: pd.DataFrame, cell: Cell) -> Figure:
    height = 1.2 + 0.55 * rows["loss_db"].nunique()
    return Figure(name, caption, partial(_draw_grids, rows, cell), inches=(9, min(height, 12)))


def _draw_grids(rows: pd.DataFrame, cell: Cell, figure: matplotlib.figure.Figure, palette: Palette) -> None:
    squeezings, losses = (sorted(rows[name].unique()) for name in ("squeezing_db", "loss_db"))
    families = list(rows.groupby("family"))
    for axes, (family, own) in zip(report.panels(figure, len(families)), families, strict=True):
        shades = np.full((len(losses), len(squeezings)), np.nan)
        for _, row in own.drop_duplicates(["squeezing_db", "loss_db"]).iterrows():
            x, y = squeezings.index(row["squeezing_db"]), losses.index(row["loss_db"])
            shades[y, x], text = cell(row)
            axes.text(x, y, text, ha="center", va="center", color="white" if shades[y, x] > 0.6 else "black")
        axes.imshow(shades, cmap="Blues", vmin=0, vmax=1, origin="lower", aspect="auto")
        axes.set_xticks(range(len(squeezings)), [f"{each:g}" for each in squeezings])
        axes.set_yticks(range(len(losses)), [f"{each:g}" for each in losses])
        axes.set_title(family)
        axes.grid(False)
    report.label_panels(figure, "squeezing, dB", "loss, dB")


def _finishes(study: Study, devices: pd.DataFrame) -> pd.DataFrame:
    """The reached targets of the devices whose loss is nearest to the paper's, on the host that ran most of them."""
    nearest = min(devices["loss_db"].unique(), key=lambda loss: abs(loss - PAPERS_LOSS_DB))
    chosen = devices.loc[devices["loss_db"] == nearest, [*POINT, *GRID]]
    finishes = time_to_target(study, clock="modelled").merge(chosen, on=POINT)
    return finishes[finishes["reached"] & ~finishes["disturbed"] & finishes["host"].isin(finishes["host"].mode()[:1])]


def _time_figure(study: Study, finishes: pd.DataFrame) -> Figure:
    classical = time_to_target(study).merge(finishes[["dataset", "host"]].drop_duplicates())
    classical = classical.query("reached and not disturbed")
    classical = classical[classical["method"].isin(SPECTRAL_LC.among(list_methods(study)))]
    targets = sorted(finishes["target"].unique())[-MOST_PANELS:]
    sizes = study.results["size"].dropna()

    def draw(figure: matplotlib.figure.Figure, palette: Palette) -> None:
        squeezings = sorted(finishes["squeezing_db"].unique())
        for axes, target in zip(report.panels(figure, len(targets)), targets, strict=True):
            soonest = finishes[finishes["target"] == target].sort_values("seconds")
            for squeezing, own in soonest.drop_duplicates(["squeezing_db", "size"]).groupby("squeezing_db"):
                rank = squeezings.index(squeezing)
                look = palette.line(own["classifier"].iloc[0], modelled=True) | {"marker": "ov^sDP"[rank % 6]}
                shade = matplotlib.colormaps["Blues"](0.5 + 0.5 * rank / max(1, len(squeezings) - 1))
                _plot(axes, own, look | {"gid": None, "color": shade, "label": f"device at {squeezing:g} dB, modelled"})
            for (classifier, variant), own in classical[classical["target"] == target].groupby(
                ["classifier", "variant"]
            ):
                _plot(axes, own, palette.line(classifier, variant))
            axes.set_title(f"to reach {report.format_target(target)}")
            report.time_axis(axes.yaxis)
            report.size_axis(axes.xaxis, sizes)
        report.label_panels(figure, study.size_label, "time per decision")
        report.legend(figure)

    caption = (
        f"The paper's Figure 7, at a loss of {finishes['loss_db'].iloc[0]:g} dB: the modelled time of the soonest GBS "
        "classifier at each squeezing, beside the measured time of the paper's classical method. A missing point is a "
        "target not reached."
    )
    return Figure("device_time", caption, draw, inches=(9, 3.2))


def _plot(axes: Axes, finishes: pd.DataFrame, look: dict) -> None:
    ordered = finishes.sort_values("size")
    axes.plot(ordered["size"], ordered["seconds"], **look)


def _table(study: Study, devices: pd.DataFrame) -> Table:
    return table_of(
        study,
        "device",
        "Every size, squeezing and loss. The mean of the pairs' own shots is the paper's statistic; a few pairs whose "
        "vote is nearly tied dominate it.",
        devices,
        Field("family", "Method"),
        Field("squeezing_db", "Squeezing, dB"),
        Field("loss_db", "Loss, dB"),
        Field("budget", "Shots"),
        Field("accuracy", "Accuracy", report.format_percent, ("low", "high")),
        Field("example_mean", "Mean shots a pair", report.format_number),
        Field("example_median", "Median", report.format_number),
        Field("never", "Never", report.format_percent),
    )
