"""One colour for each classifier, and one marker for each of its variants, throughout a report."""

from collections.abc import Iterable
from dataclasses import dataclass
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


@dataclass(frozen=True)
class Palette:
    """The look of each method. Markers differ between classifiers too, so that colour is never the only cue."""

    colours: dict[str, str]
    markers: dict[tuple[str, str], str]

    @classmethod
    def of(cls, studies: Iterable[Study]) -> "Palette":
        """The palette of a report on these studies."""
        variants: dict[str, set[str]] = {}
        for study in studies:
            for classifier, variant in zip(study.results["classifier"], study.results["variant"], strict=True):
                variants.setdefault(classifier, set()).add(variant)
        ranked = list(enumerate(sorted(variants)))
        return cls(
            {name: COLOURS[rank % len(COLOURS)] for rank, name in ranked},
            {
                (name, variant): MARKERS[(rank + offset) % len(MARKERS)]
                for rank, name in ranked
                for offset, variant in enumerate(sorted(variants[name]))
            },
        )

    def colour(self, classifier: str) -> str:
        """The classifier's colour; grey for one that did not run."""
        return self.colours.get(classifier, GREY)

    def line(self, classifier: str, variant: str = "", modelled: bool = False) -> dict[str, Any]:
        """Keywords for `Axes.plot`. Modelled time is dashed, with hollow markers, and says so in its label."""
        colour = self.colour(classifier)
        label = fill(method_name(classifier, variant), 56) + MODELLED * modelled
        return {
            "color": colour,
            "marker": self.markers.get((classifier, variant), MARKERS[0]),
            "linestyle": "--" if modelled else "-",
            "markerfacecolor": "white" if modelled else colour,
            "label": f" {label}" if label.startswith("_") else label,  # legends skip a leading underscore
        }
