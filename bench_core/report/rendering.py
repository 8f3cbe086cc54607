"""Turning a `Figure` block into image files, in one style whatever the user's matplotlib settings are."""

import re
from io import BytesIO
from typing import Any

import matplotlib.figure
import matplotlib.style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.ticker import LogFormatterMathtext

from bench_core.report.axes import log_axis
from bench_core.report.blocks import Figure
from bench_core.report.marks import Mark, marks_of
from bench_core.report.palette import METHOD_TAG, Palette

STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # names are users' text, and a dollar sign is no formula
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "svg.fonttype": "none",  # text stays text, in whatever script
    "font.sans-serif": ["DejaVu Sans", "Verdana"],  # a browser without the first finds one of like widths
    "figure.dpi": 180,
    "font.size": 9,
    "figure.labelsize": 9,
    "axes.titlesize": 9.5,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,  # automatic placement measures every tick label, several times
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#555555",
    "axes.linewidth": 0.7,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e9e9e9",
    "grid.linewidth": 0.6,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "lines.linewidth": 1.3,
    "lines.markersize": 4.8,
    "lines.markeredgewidth": 0.9,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "legend.handlelength": 2.6,
    "legend.columnspacing": 1.4,
}


def render_figure(block: Figure, palette: Palette) -> dict[str, bytes]:
    """The figure as "png", "pdf" and "svg"."""
    return render_with_marks(block, palette)[0]


def render_with_marks(block: Figure, palette: Palette, salt: str = "") -> tuple[dict[str, bytes], list[Mark]]:
    """`salt` sets the ids within its SVG apart from those of the page's other figures."""
    with matplotlib.style.context(["default", STYLE, {"svg.hashsalt": salt}]):
        figure = lay_out(block, palette)
        png, pdf, svg = BytesIO(), BytesIO(), BytesIO()
        figure.savefig(png, format="png", pil_kwargs={"compress_level": 3})
        marks = marks_of(figure)
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
        figure.savefig(svg, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return {"png": png.getvalue(), "pdf": pdf.getvalue(), "svg": _tidied(svg.getvalue().decode()).encode()}, marks


def _tidied(svg: str) -> str:
    """As an element that a page can hold several of, at about half the size."""
    svg = svg[svg.index("<svg") :].replace(f'<g id="{METHOD_TAG}', '<g data-method="')
    svg = re.sub(r'<g id="[\w.]+_\d+">', "<g>", svg)
    svg = re.sub(r' (?:d|x|y)="[^"]*"', lambda place: re.sub(r"(\.\d\d)\d+", r"\1", place[0]), svg)
    return re.sub(r"\s*\n\s*", " ", svg).replace("> <", "><")


def lay_out(
    block: Figure, palette: Palette, sort: type[matplotlib.figure.Figure] = matplotlib.figure.Figure
) -> matplotlib.figure.Figure:
    """Draw the figure and fix its layout, so that each file format does not work it out again."""
    figure = sort(figsize=block.inches, layout="constrained")
    FigureCanvasAgg(figure)
    block.draw(figure, palette)
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            if axis.get_scale() == "log" and isinstance(axis.get_major_formatter(), LogFormatterMathtext):
                log_axis(axis)  # the stock labels are mathtext, which is off
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)
    return figure
