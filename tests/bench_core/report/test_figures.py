from itertools import combinations

import matplotlib.style
import numpy as np
import pytest

from bench_core import InputError
from bench_core.report import Figure, Palette, size_axis, time_axis
from bench_core.report.marks import marks_of
from bench_core.report.palette import COLOURS
from bench_core.report.rendering import STYLE, lay_out
from bench_core.report.sections import opening
from tests.bench_core.analysis.simulation import Method, simulate
from tests.bench_core.report.studies import crowd

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
DICHROMACIES = {
    "protan": [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
    "deutan": [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.011820, 0.042940, 0.968881]],
    "tritan": [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602], [0.004733, 0.691367, 0.303900]],
}


def closest_pair(colours, vision):
    """The least CIELAB distance between two of the colours."""
    rgb = matplotlib.colors.to_rgba_array(colours)[:, :3]
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    to_xyz = [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
    xyz = np.clip(linear @ np.transpose(vision), 0, 1) @ np.transpose(to_xyz) / [0.9505, 1, 1.089]
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    lab = np.column_stack([116 * y, 500 * (x - y), 200 * (y - z)])
    return min(np.linalg.norm(first - second) for first, second in combinations(lab, 2))


@pytest.mark.parametrize("vision", DICHROMACIES)
def test_colours_stay_apart_for_colour_blind_readers(vision):
    assert closest_pair(COLOURS, DICHROMACIES[vision]) > 10


def test_names_in_the_main_figure_overlap_nothing_with_fifteen_classifiers():
    study = crowd(sizes=(11, 12))
    palette = Palette.of([study])
    assert len(set(palette.colours.values())) == 15
    with matplotlib.style.context(["default", STYLE]):
        figure = lay_out(opening.answer(study).blocks[-1], palette)
        names = [text.get_window_extent() for text in figure.axes[0].texts]
        key = figure.legends[0].get_window_extent()
        assert len(names) >= 10 and not any(first.overlaps(second) for first, second in combinations(names, 2))
        for line in figure.axes[0].lines:
            corners = line.get_transform().transform(line.get_path().vertices)
            ink = np.linspace(corners[:-1], corners[1:], 400).reshape(-1, 2)
            assert not any(name.count_contains(ink) for name in names)
        assert key.x0 >= 0 and not any(key.overlaps(axes.get_tightbbox()) for axes in figure.axes)


def test_variants_differ_in_shade_and_marker():
    palette = Palette.of([simulate([Method(name, variant=each) for name in "abcdefghijklmnop" for each in "xyz"])])
    for name in palette.colours:
        looks = [palette.line(name, variant) for variant in "xyz"]
        assert closest_pair([look["color"] for look in looks], np.eye(3)) > 10
        assert len({look["marker"] for look in looks}) == 3


def test_a_figure_takes_the_callers_width_and_type():
    study = simulate([Method("a_b", 0.99), Method("c", 0.7, 1e-5)], sizes=(6, 7, 8))
    with matplotlib.rc_context({"font.size": 7, "font.family": "serif", "text.usetex": True}):
        figure = study.figure("time_to_target", width=3.3)
    label = figure.axes[0].yaxis.label
    assert (figure.get_figwidth(), label.get_fontsize(), label.get_fontfamily()) == (3.3, 7, ["serif"])
    assert min(axes.get_position().width for axes in figure.axes) * 3.3 > 1
    with pytest.raises(InputError, match="in inches"):
        study.figure("answer", width=240)


def test_a_plugins_marks_read_out_their_method_and_coordinates():
    def draw(figure, palette):
        axes = figure.subplots()
        axes.plot([4, 8], [0.0123, 2], **palette.line("mine", "big"))
        axes.set(xlabel="Size", ylabel="Fit")
        time_axis(axes.yaxis)
        size_axis(axes.xaxis, [4, 8])

    first, _ = marks_of(lay_out(Figure("f", "", draw), Palette.of([])))
    assert (first.method, first.reading) == ("mine (big)", "mine (big)\nSize: 4\nFit: 12.3 ms")


def test_a_plugins_log_axis_is_not_labelled_with_raw_mathtext():
    figure = lay_out(Figure("f", "", lambda figure, _: figure.subplots().semilogy([1, 1000])), Palette.of([]))
    assert "1,000" in [label.get_text() for label in figure.axes[0].get_yticklabels()]
