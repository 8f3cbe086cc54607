"""The report's section on the optical form of a trained network."""

from functools import partial

import matplotlib.figure
import numpy as np
import pandas as pd

from bench_core import Study
from bench_core.analysis import method_name
from bench_core.report import (
    Figure,
    Notice,
    Palette,
    Section,
    Table,
    format_percent,
    format_seconds,
    legend,
    panels,
    percent_axis,
    size_axis,
)
from bench_photonics.network.nonlinearity import TruncatedSoftplus
from bench_photonics.network.settings import RUNTIME

_PERFORMANCE = {
    "budget": ("Samples", "{:,.0f}".format),
    "accuracy": ("Softplus", format_percent),
    "truncated_accuracy": ("Truncated", format_percent),
    "runaway_share": ("Runaway inputs", format_percent),
    "decision_seconds": ("Measured", format_seconds),
    "device_seconds": ("Modelled", format_seconds),
}
_COUNTS = {
    "modes": "Modes",
    "rotations": "Rotations",
    "phases": "Phases",
    "squeezers": "Squeezers",
    "displacements": "Displacements",
    "nonlinear_gates": "Non-linear gates",
    "depth": "Depth",
}
_SQUEEZING = {"preparation_squeezing_db": "Preparation, dB", "layer_squeezing_db": "Layers, dB"}


def section(study: Study) -> Section | None:
    results = study.results
    scored = results[(results["runtime"] == RUNTIME) & (results["status"] == "ok")]
    if scored.empty:
        return None
    final = scored.sort_values("budget", kind="stable").drop_duplicates(["cell", "variant"], keep="last").sort_index()
    workloads = pd.DataFrame([study.cell(key).workloads[-1] for key in final["cell"]], index=final.index)
    cells = final.join(workloads).assign(method=list(map(method_name, final["classifier"], final["variant"])))
    limits_db = np.atleast_1d(study.config["runtime"][RUNTIME]["max_squeezing_db"])
    figure_caption = (
        "Left: the softplus, and its Trotter product of order k with m steps. Right: the trained network's mean "
        "accuracy with each, on the same samples."
    )
    return Section(
        "The optical network",
        [
            *(_squeezing_verdict(cells, limit) for limit in limits_db),
            "A device cannot apply the softplus exactly. With the truncated non-linearity in its place, and no "
            f"retraining, mean accuracy goes from {format_percent(cells['accuracy'].mean())} to "
            f"{format_percent(cells['truncated_accuracy'].mean())}. Elsewhere in this report, the modelled time stands "
            "beside the accuracy with the exact softplus.",
            Figure("truncated_nonlinearity", figure_caption, partial(_draw, cells, study.size_label), (9, 3.4)),
            _performance_table(cells, study.size_label),
            "The modelled time is our own extension of the boson sampler's model, for a lossless device with ideal "
            "gates. It adds a pulse for each sample, the light's transit and any reprogramming to the measured time of "
            "the Gaussian process and of compiling each distinct state preparation.",
            _gate_table(cells, study.size_label),
        ],
    )


def _squeezing_verdict(cells: pd.DataFrame, limit_db: float) -> Notice | str:
    needed = cells[list(_SQUEEZING)].max(axis=1)
    if needed.max() <= limit_db:
        return f"The networks need up to {needed.max():.1f} dB of squeezing, within the device's {limit_db:g} dB."
    return Notice(
        f"{(needed > limit_db).sum()} of {len(needed)} trained networks need squeezing beyond the device's limit of "
        f"{limit_db:g} dB, up to {needed.max():.1f} dB. The device could not run them, so their modelled times are "
        "hypothetical."
    )


def _by_point(cells: pd.DataFrame, size_label: str) -> "pd.api.typing.DataFrameGroupBy":
    keys = {"dataset": "Dataset", "method": "Method", "size": size_label.capitalize()}
    shown = [heading for key, heading in keys.items() if key == "size" or cells[key].nunique() > 1]
    return cells.rename(columns=keys).groupby(shown, sort=False)


def _performance_table(cells: pd.DataFrame, size_label: str) -> Table:
    means = _by_point(cells, size_label)[list(_PERFORMANCE)].mean()
    caption = (
        "Accuracy with each non-linearity, and the time of a decision, as means over the seeds that finished. An "
        "input runs away, and counts as wrong, when the truncated flow takes one of its samples to infinity."
    )
    frame = means.set_axis([heading for heading, _ in _PERFORMANCE.values()], axis=1).reset_index()
    return Table("optical_accuracy", caption, frame, dict(_PERFORMANCE.values()))


def _gate_table(cells: pd.DataFrame, size_label: str) -> Table:
    headings = _COUNTS | _SQUEEZING
    frame = _by_point(cells, size_label)[list(headings)].max().rename(columns=headings).reset_index()
    formats = dict.fromkeys(_COUNTS.values(), "{:,.0f}".format) | dict.fromkeys(_SQUEEZING.values(), "{:.1f}".format)
    return Table("optical_gates", "Gates, depth and the strongest squeezing: the most over seeds.", frame, formats)


def _draw(cells: pd.DataFrame, size_label: str, figure: matplotlib.figure.Figure, palette: Palette) -> None:
    shape, accuracy = panels(figure, 2, sharex=False, sharey=False)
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
    percent_axis(accuracy.yaxis)
    size_axis(accuracy.xaxis, cells["size"])
    legend(figure)
