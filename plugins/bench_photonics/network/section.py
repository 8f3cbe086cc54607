"""The report's section on the optical form of a trained network."""

from collections.abc import Sequence
from functools import partial

import matplotlib.figure
import numpy as np
import pandas as pd

from bench_core import Study, report
from bench_core.analysis import method_name
from bench_core.report import Field, Figure, Notice, Palette, Section, Table, table_of
from bench_photonics.network.nonlinearity import TruncatedSoftplus
from bench_photonics.network.settings import RUNTIME

_PERFORMANCE = (
    Field("budget", "Samples", "{:,.0f}".format),
    Field("accuracy", "Softplus", report.format_percent),
    Field("truncated_accuracy", "Truncated", report.format_percent),
    Field("runaway_share", "Runaway inputs", report.format_percent),
    Field("decision_seconds", "Measured", report.format_seconds),
    Field("device_seconds", "Modelled", report.format_seconds),
)
_SQUEEZING = (
    Field("preparation_squeezing_db", "Preparation, dB", "{:.1f}".format),
    Field("layer_squeezing_db", "Layers, dB", "{:.1f}".format),
)
_COUNTS = ("modes", "rotations", "phases", "squeezers", "displacements", "nonlinear_gates", "depth")
_GATES = (*(Field(name, name.replace("_", " ").capitalize(), "{:,.0f}".format) for name in _COUNTS), *_SQUEEZING)


def section(study: Study) -> Section | None:
    scored = study.finished[study.finished["runtime"] == RUNTIME]
    if scored.empty:
        return None
    final = scored.sort_values("budget", kind="stable").drop_duplicates(["cell", "variant"], keep="last").sort_index()
    workloads = pd.DataFrame([study.cell(key).workloads[-1] for key in final["cell"]], index=final.index)
    cells = final.join(workloads).assign(
        method=list(map(method_name, final["classifier"], final["variant"], strict=True))
    )
    limits_db = np.atleast_1d(study.config["runtime"][RUNTIME]["max_squeezing_db"])
    figure_caption = (
        "Left: the softplus, and its Trotter product of order k with m steps. Right: the trained network's mean "
        "accuracy with each, on the same samples."
    )
    accuracy_caption = (
        "Accuracy with each non-linearity, and the time of a decision, as means over the seeds that finished. An "
        "input runs away, and counts as wrong, when the truncated flow takes one of its samples to infinity."
    )
    gates_caption = "Gates, depth and the strongest squeezing: the most over seeds."
    return Section(
        "The optical network",
        [
            *(_squeezing_verdict(cells, limit) for limit in limits_db),
            "A device cannot apply the softplus exactly. With the truncated non-linearity in its place, and no "
            f"retraining, mean accuracy goes from {report.format_percent(cells['accuracy'].mean())} to "
            f"{report.format_percent(cells['truncated_accuracy'].mean())}. Elsewhere in this report, the modelled "
            "time stands beside the accuracy with the exact softplus.",
            Figure("truncated_nonlinearity", figure_caption, partial(_draw, cells, study.size_label), (9, 3.4)),
            _table(study, "optical_accuracy", accuracy_caption, cells, _PERFORMANCE, "mean"),
            "The modelled time is our own extension of the boson sampler's model, for a lossless device with ideal "
            "gates. It adds a pulse for each sample, the light's transit and any reprogramming to the measured time of "
            "the Gaussian process and of compiling each distinct state preparation.",
            _table(study, "optical_gates", gates_caption, cells, _GATES, "max"),
        ],
    )


def _squeezing_verdict(cells: pd.DataFrame, limit_db: float) -> Notice | str:
    needed = cells[[each.source for each in _SQUEEZING]].max(axis=1)
    if needed.max() <= limit_db:
        return f"The networks need up to {needed.max():.1f} dB of squeezing, within the device's {limit_db:g} dB."
    return Notice(
        f"{(needed > limit_db).sum()} of {len(needed)} trained networks need squeezing beyond the device's limit of "
        f"{limit_db:g} dB, up to {needed.max():.1f} dB. The device could not run them, so their modelled times are "
        "hypothetical."
    )


def _table(study: Study, name: str, caption: str, cells: pd.DataFrame, fields: Sequence[Field], summary: str) -> Table:
    by_point = cells.groupby(["dataset", "method", "size"], sort=False)[[each.source for each in fields]]
    frame = by_point.agg(summary).reset_index()
    return table_of(study, name, caption, frame, Field("method", "Method"), *fields, folded=False)


def _draw(cells: pd.DataFrame, size_label: str, figure: matplotlib.figure.Figure, palette: Palette) -> None:
    shape, accuracy = report.panels(figure, 2, sharex=False, sharey=False)
    scaled = np.linspace(-4, 4, 161)
    shape.plot(scaled, np.logaddexp(0, scaled), color="black", label="Softplus")
    truncations = cells[["order", "trotter_steps"]].drop_duplicates().astype(int).to_numpy().tolist()
    for dash, (order, steps) in enumerate(truncations, 1):
        truncated, _ = TruncatedSoftplus(1.0, order, steps).flow(scaled)
        shape.plot(scaled, truncated, color="black", dashes=(dash**2, 2), label=f"Truncated, k={order}, m={steps}")
    shape.set(xlabel="βφ before", ylabel="βφ after", ylim=(-1.5, 4.5))
    for (dataset, classifier, variant), rows in cells.groupby(["dataset", "classifier", "variant"], sort=False):
        means = rows.groupby("size")[["accuracy", "truncated_accuracy"]].mean()
        style = palette.line(classifier, variant)
        label = style.pop("label") + (f" on {dataset}" if cells["dataset"].nunique() > 1 else "")
        accuracy.plot(means["accuracy"], label=f"{label}, softplus", **style)
        style.update(linestyle=":", marker="x")
        accuracy.plot(means["truncated_accuracy"], label=f"{label}, truncated", **style)
    accuracy.set(xlabel=size_label.capitalize(), ylabel="Accuracy")
    report.percent_axis(accuracy.yaxis)
    report.size_axis(accuracy.xaxis, cells["size"])
    report.legend(figure)
