"""Axes, panels and legends in the report's style."""

import math
from collections.abc import Callable, Iterable

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedLocator, FuncFormatter, Locator, MaxNLocator, NullLocator

from bench_core.report.formats import format_number, format_percent, format_seconds, format_size, format_target
from bench_core.report.palette import MODELLED

LEAST_PANEL_INCHES = 1.45


def panels(figure: Figure, count: int, columns: int = 4, sharex: bool = True, sharey: bool = True) -> list[Axes]:
    """`count` axes in rows. Shared ticks are labelled at the left, and wherever no panel lies below.

    A figure that is too narrow for `columns` gets fewer, and grows taller.
    """
    width, height = figure.get_size_inches()
    rows = math.ceil(count / columns)
    columns = min(columns, count, max(1, int(width / LEAST_PANEL_INCHES)))
    figure.set_size_inches(width, height * (math.ceil(count / columns) / rows) ** 0.85)
    grid = figure.add_gridspec(math.ceil(count / columns), columns)
    made: list[Axes] = []
    for index in range(count):
        first = made[0] if made else None
        axes = figure.add_subplot(grid[index], sharex=first if sharex else None, sharey=first if sharey else None)
        axes.tick_params(
            labelleft=not sharey or index % columns == 0, labelbottom=not sharex or index + columns >= count
        )
        made.append(axes)
    return made


def label_panels(figure: Figure, x: str, y: str) -> None:
    """Name the axes of `panels` wherever their ticks are labelled."""
    for axes in figure.axes:
        if axes.xaxis.get_tick_params()["labelbottom"]:
            axes.set_xlabel(x)
        if axes.yaxis.get_tick_params()["labelleft"]:
            axes.set_ylabel(y)


def legend(figure: Figure) -> None:
    """Put one legend below the figure for all its labelled artists, and make the figure taller to hold it."""
    entries = {
        label: handle for axes in figure.axes for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    if twins := [label for label in entries if label.endswith(MODELLED) and label.removesuffix(MODELLED) in entries]:
        entries = {label: handle for label, handle in entries.items() if label not in twins}
        entries["Modelled device time"] = Line2D([], [], color="#444444", linestyle="--", marker="o", mfc="white")
    if not entries:
        return
    width, height = figure.get_size_inches()
    for columns in range(min(len(entries), 6), 0, -1):
        made = figure.legend(entries.values(), entries, loc="outside lower center", ncols=columns)
        extent = made.get_window_extent()
        if extent.width <= 0.98 * width * figure.dpi or columns == 1:
            break
        made.remove()
    for original, handle, text in zip(entries.values(), made.legend_handles, made.texts, strict=True):
        if isinstance(original, Artist) and handle:
            handle.set_gid(original.get_gid())
            text.set_gid(original.get_gid())
    figure.set_size_inches(width, height + extent.height / figure.dpi)


def log_axis(axis: Axis) -> None:
    """Make an axis logarithmic, with plain numbers."""
    (axis.axes.set_xscale if isinstance(axis, XAxis) else axis.axes.set_yscale)("log")
    axis.set_major_locator(_RoundLogLocator())
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(_Formatter(format_number))


def time_axis(axis: Axis) -> None:
    """Make an axis of seconds logarithmic, with ticks such as "10 µs"."""
    log_axis(axis)
    axis.set_major_formatter(_Formatter(format_seconds))


def percent_axis(axis: Axis) -> None:
    """Label an axis of shares in per cent."""
    axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
    axis.set_major_formatter(
        _Formatter(lambda value: format_target(round(value, 6) + 0.0) if value < 1.0001 else "", format_percent)
    )


def size_axis(axis: Axis, sizes: Iterable[float]) -> None:
    """Tick an axis at the sizes that ran, on a logarithmic scale if they span a factor of 30 or more."""
    ticks = np.unique(list(sizes))
    if ticks[0] > 0 and ticks[-1] >= 30 * ticks[0]:
        log_axis(axis)
        return
    crowded = len(ticks) > 1 and np.diff(ticks).min() < np.ptp(ticks) / 8
    whole = bool(np.all(ticks == ticks.round()))
    axis.set_major_locator(MaxNLocator(5, integer=whole) if crowded else FixedLocator(ticks.tolist()))
    axis.set_major_formatter(_Formatter(format_size))


class _Formatter(FuncFormatter):
    """Labels ticks, and reads out a point, perhaps with more digits."""

    def __init__(self, tick: Callable[[float], str], point: Callable[[float], str] | None = None) -> None:
        super().__init__(lambda value, _: tick(value))
        self._point = point or tick

    def format_data_short(self, value: float) -> str:
        return self._point(value)


class _RoundLogLocator(Locator):
    """The finest round ticks that fit the axis. matplotlib's own may leave a short range with a single tick."""

    def __call__(self) -> list[float]:
        assert isinstance(self.axis, Axis)
        low, high = sorted(self.axis.get_view_interval())
        room = max(3, min(8, self.axis.get_tick_space() * (2 if isinstance(self.axis, XAxis) else 3) // 3))
        decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        ladders = [(range(1, 10), 1), ((1, 2, 5), 1), ((1, 3), 1), *(((1,), stride) for stride in (1, 2, 3, 6, 12))]
        for steps, stride in ladders:
            rungs = (step * 10.0**decade for decade in decades if decade % stride == 0 for step in steps)
            ticks = [tick for tick in rungs if low <= tick <= high]
            if len(ticks) <= (min(room, 4) if len(steps) > 3 else room):
                break
        return ticks if len(ticks) > 1 else list(MaxNLocator(3).tick_values(low, high)[1:-1])
