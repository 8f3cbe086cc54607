"""Names beside the curves of accuracy against time, wherever they cover nothing."""

from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from bench_core.analysis.evidence import grouped
from bench_core.analysis.times import Time
from bench_core.report.palette import Palette

GAP_POINTS = 5.5
SIDES = ((-1, 0), (1, 0), (0, 1), (0, -1), (-1, 1), (1, -1), (1, 1), (-1, -1))


def name_curves(axes: Axes, points: Sequence[Time], palette: Palette, rule: float | None) -> None:
    """Call it last, as it needs the final layout. A name that finds no room is left to the legend.

    `rule` is the accuracy of a horizontal line to stay clear of.
    """
    figure = axes.get_figure(root=True)
    if figure is None or (engine := figure.get_layout_engine()) is None:
        return
    engine.execute(figure)
    curves = grouped(points, lambda point: (point.key, point.clock))
    pixels = {name: axes.transData.transform([(p.seconds, p.accuracy) for p in rows]) for name, rows in curves.items()}
    strokes = [np.linspace(start, end, 30) for curve in pixels.values() for start, end in pairwise(curve)]
    ink, gap = np.concatenate([*pixels.values(), *strokes]), GAP_POINTS * figure.dpi / 72
    room = axes.get_window_extent()
    heights = [] if rule is None else [axes.transData.transform((1, rule))[1]]
    taken = [Bbox.from_extents(room.x0, height, room.x1, height + 1) for height in heights]
    on_front = {point.key for point in points if point.pareto and point.clock == "measured"}
    for key in sorted({point.key for point in points}, key=lambda key: (key not in on_front, key)):
        label = axes.text(0, 0, key.method, fontsize=7.5, ha="center", va="center", in_layout=False, zorder=2.5)
        label.set(color=palette.colour(key.classifier), fontweight="bold" if key in on_front else "normal")
        half = np.divide(label.get_window_extent().size, 2)
        for anchor, side in product(pixels[key, "measured"][::-1], np.array(SIDES)):
            centre = anchor + side * (half + gap / np.hypot(*side) + 1)
            box = Bbox([centre - half, centre + half])
            inside = room.contains(*box.p0) and room.contains(*box.p1)
            if inside and not box.count_overlaps(taken) and not box.padded(0.7 * gap).count_contains(ink):
                label.set_position(tuple(axes.transData.inverted().transform(centre)))
                taken.append(box.padded(2))
                break
        else:
            label.remove()
