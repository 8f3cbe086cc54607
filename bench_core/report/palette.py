"""One colour for each classifier, and a shade and a marker for each of its variants, throughout a report."""

import colorsys
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import cycle
from textwrap import fill
from typing import Any

from bench_core.analysis.names import method_name
from bench_core.store.study import Study

COLOURS = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#773322"),
    *("#442299", "#88CC66", "#8877EE", "#997744", "#553366", "#880044", "#005555", "#AA2299"),
)
"""Seven of Okabe and Ito's colours, then nine that stay furthest from the rest under the three kinds of dichromacy."""
MARKERS = "os^DvP<X>*d"
GREY = "#999999"
MODELLED = ", modelled"
METHOD_TAG = "method:"
"""Starts the gid of whatever a figure draws for one method."""
LIGHTNESSES = (0.6, 0.22, 0.42, 0.72)
"""Of a classifier's further variants."""


@dataclass(frozen=True)
class Palette:
    """The look of each method. Markers differ between classifiers too, so that colour is never the only cue."""

    colours: dict[str, str]
    markers: dict[tuple[str, str], str]
    shades: dict[tuple[str, str], str]

    @classmethod
    def of(cls, studies: Iterable[Study]) -> Palette:
        """The palette of a report on these studies."""
        variants: dict[str, set[str]] = {}
        for study in studies:
            for classifier, variant in zip(study.results["classifier"], study.results["variant"], strict=True):
                variants.setdefault(classifier, set()).add(variant)
        palette = cls({}, {}, {})
        for rank, name in enumerate(sorted(variants)):
            palette.colours[name] = colour = COLOURS[rank % len(COLOURS)]
            for offset, (variant, shade) in enumerate(zip(sorted(variants[name]), cycle(_shades(colour)))):
                palette.markers[name, variant] = MARKERS[(rank + offset) % len(MARKERS)]
                palette.shades[name, variant] = shade
        return palette

    def colour(self, classifier: str) -> str:
        """The classifier's colour; grey for one that did not run."""
        return self.colours.get(classifier, GREY)

    def line(self, classifier: str, variant: str = "", modelled: bool = False) -> dict[str, Any]:
        """Keywords for `Axes.plot`. Modelled time is dashed, with hollow markers, and says so in its label."""
        colour = self.shades.get((classifier, variant), self.colour(classifier))
        label = fill(method_name(classifier, variant), 56) + MODELLED * modelled
        return {
            "gid": METHOD_TAG + method_name(classifier, variant),
            "color": colour,
            "marker": self.markers.get((classifier, variant), MARKERS[0]),
            "linestyle": "--" if modelled else "-",
            "markerfacecolor": "white" if modelled else colour,
            "label": f" {label}" if label.startswith("_") else label,  # legends skip a leading underscore
        }


def _shades(colour: str) -> list[str]:
    """The colour, and then its hue at those lightnesses that differ clearly from its own."""
    hue, own, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in bytes.fromhex(colour[1:])))
    shades = [colour]
    for lightness in LIGHTNESSES:
        if abs(lightness - own) > 0.14:
            channels = colorsys.hls_to_rgb(hue, lightness, min(saturation, 0.55))
            shades.append("#" + bytes(round(255 * channel) for channel in channels).hex())
    return shades
