"""What the marks of a figure stand for, so that the page can highlight a method and read out a point."""

from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from bench_core.report.palette import METHOD_TAG

POINTS_PER_INCH = 72
_readings: WeakKeyDictionary[Line2D, Sequence[str]] = WeakKeyDictionary()


class Mark(NamedTuple):
    x: float
    y: float
    """In points, from the top left corner."""
    method: str
    reading: str


def read_as(lines: Sequence[Line2D], readings: Sequence[str]) -> None:
    """Say what each point of a plotted line is. Without this, a mark reads out its two coordinates."""
    _readings[lines[0]] = readings


def marks_of(figure: Figure) -> list[Mark]:
    """Every marker that a line of the figure shows."""
    marks, height = [], figure.get_size_inches()[1] * POINTS_PER_INCH
    for axes in figure.axes:
        room = axes.get_window_extent().padded(1)
        for line in axes.lines:
            tag, values = line.get_gid() or "", np.asarray(line.get_xydata())
            method = tag.removeprefix(METHOD_TAG) if tag.startswith(METHOD_TAG) else ""
            pixels = line.get_transform().transform(values)
            for index in _marked(line):
                if room.contains(*pixels[index]):
                    x, y = (pixels[index] * POINTS_PER_INCH / figure.dpi).tolist()
                    given = _readings.get(line)
                    reading = given[index] if given else _coordinates(axes, line, method, *values[index])
                    marks.append(Mark(round(x, 1), round(height - y, 1), method, reading))
    return marks


def _marked(line: Line2D) -> Sequence[int]:
    indices, every = range(len(np.asarray(line.get_xydata()))), line.get_markevery()
    is_labelled = line.get_gid() or not str(line.get_label()).startswith("_")
    if line.get_marker() in ("None", "none", "", " ") or not is_labelled:
        return ()
    if isinstance(every, int):
        return indices[::every]
    return every if isinstance(every, list) else indices


def _coordinates(axes: Axes, line: Line2D, method: str, x: float, y: float) -> str:
    label = str(line.get_label())
    # Of panels that share an axis, only the outer ones name it.
    x_name = max((other.get_xlabel() for other in axes.get_shared_x_axes().get_siblings(axes)), key=len)
    y_name = max((other.get_ylabel() for other in axes.get_shared_y_axes().get_siblings(axes)), key=len)
    lines = [method if label.startswith("_") else label, axes.get_title("left")]
    lines += [f"{x_name or 'x'}: {axes.format_xdata(x)}", f"{y_name or 'y'}: {axes.format_ydata(y)}"]
    return "\n".join(" ".join(text.split()) for text in lines if text)
