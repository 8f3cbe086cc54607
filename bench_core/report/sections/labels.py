"""Names beside the curves of accuracy against time, wherever they cover nothing."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from bench_core.analysis.evidence import grouped
from bench_core.analysis.times import Time
from bench_core.report.palette import Palette

GAP_POINTS = 5.5
SIDES = np.array([(-1, 0), (1, 0), (0, 1), (0, -1), (-1, 1), (1, -1), (1, 1), (-1, -1)])


def name_curves(axes: Axes, points: Sequence[Time], palette: Palette) -> None:
    """Call it last, as it needs the final layout. A name that finds no room is left to the legend."""
    figure = axes.get_figure(root=True)
    if figure is None or (engine := figure.get_layout_engine()) is None:
        return
    engine.execute(figure)
    gap, room = GAP_POINTS * figure.dpi / 72, axes.get_window_extent()
    paths = [line.get_transform().transform_path(line.get_path()) for line in axes.lines]
    strokes = [path for line, path in zip(axes.lines, paths, strict=True) if line.get_linestyle() != "None"]
    markers = np.concatenate([path.vertices for path in paths])
    taken: list[Bbox] = []

    def is_free(box: Bbox) -> bool:
        if not (room.contains(*box.p0) and room.contains(*box.p1)):
            return False
        if box.count_overlaps(taken) or box.padded(0.7 * gap).count_contains(markers):
            return False
        return not any(stroke.intersects_bbox(box.padded(0.4 * gap), filled=False) for stroke in strokes)

    curves = grouped((point for point in points if point.clock == "measured"), lambda point: point.key)
    on_front = {key for key, curve in curves.items() if any(point.pareto for point in curve)}
    for key in sorted(curves, key=lambda key: (key not in on_front, key)):
        style = palette.line(key.classifier, key.variant)
        label = axes.text(0, 0, key.method, ha="center", va="center", in_layout=False, zorder=2.5, gid=style["gid"])
        label.set(color=palette.colour(key.classifier), fontweight="bold" if key in on_front else "normal")
        label.set(fontsize="small", bbox={"facecolor": axes.get_facecolor(), "linewidth": 0, "pad": 0.5})
        half = np.divide(label.get_window_extent().size, 2)
        anchors = axes.transData.transform([(point.seconds, point.accuracy) for point in curves[key]])
        for anchor, side in product(anchors[::-1], SIDES):
            centre = anchor + side * (half + gap / np.hypot(*side) + 1)
            if is_free(box := Bbox([centre - half, centre + half])):
                label.set_position(tuple(axes.transData.inverted().transform(centre)))
                taken.append(box.padded(2))
                break
        else:
            label.remove()
