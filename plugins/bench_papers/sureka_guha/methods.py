"""Which of a study's methods are the paper's, told by the settings that they ran with and not by their names."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

import bench_graphs.minors.plugin
import bench_graphs.plugin
import bench_photonics.plugin
from bench_core import Study
from bench_core.analysis import method_name

_SPECS = {
    spec.name: spec
    for plugin in (bench_graphs.plugin, bench_graphs.minors.plugin, bench_photonics.plugin)
    for spec in plugin.register_classifiers()
}


@dataclass(frozen=True)
class Form:
    """A classifier, and the settings that make it one of the paper's methods."""

    classifier: str
    settings: dict[str, Any]

    def __post_init__(self) -> None:
        _SPECS[self.classifier].settings(**self.settings)  # A renamed classifier or setting fails here, on import.

    def having(self, **settings: Any) -> Form:
        return replace(self, settings=self.settings | settings)

    def among(self, methods: pd.DataFrame) -> list[str]:
        """The names of those `list_methods` that have this form."""
        own = methods.loc[methods["classifier"] == self.classifier, "settings"]
        return [name for name, settings in own.items() if self.settings.items() <= settings.items()]


_ONE_NUMBER = {"pair": "similarity", "kernel": "linear", "estimator": {}}
FOUR_METHODS = (
    Form("graphlet", _ONE_NUMBER),
    Form("shortest_path", _ONE_NUMBER | {"base_kernel": "linear"}),
    Form("wl", _ONE_NUMBER | {"normalise": False}),
    Form("adjacency_mlp", {}),
)
SPECTRAL = Form("spectral", {"pair": "joined", "kernel": "linear", "estimator": {}})
SPECTRAL_LC = Form("spectral_lc", {"kernel": "linear"})
GBS = Form("gbs", {"skip_empty": False, "sort_patterns": False, "pool_shots": 1, "detection": "number"})
ORBITS = Form("gbs_orbit", {})
EXACT = Form("exact", {})
LIMITED_SEARCHES = (Form("bounded_search", {}), Form("screened_search", {}))
ON_DEVICE = (GBS.classifier, ORBITS.classifier)


def list_methods(study: Study) -> pd.DataFrame:
    """The classifier, variant and settings of each method that finished a cell, by method name."""
    finished = study.finished.drop_duplicates(["classifier", "variant"])
    names = list(map(method_name, finished["classifier"], finished["variant"], strict=True))
    settings = [study.cell(key).settings for key in finished["cell"]]
    return finished[["classifier", "variant"]].assign(settings=settings).set_axis(names).sort_index()
